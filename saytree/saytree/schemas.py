"""JSON Schemas of the files that users write, for their editors: `python -m saytree.schemas FOLDER` writes them."""

import ast
import inspect
import json
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from saytree_behavior_lib.contract import conjoined
from saytree_behavior_lib.documents import Schema, listed
from saytree_behavior_lib.formula_parser import rejoined
from saytree_behavior_lib.library import BehaviorEntry, LibraryFile
from saytree_behavior_lib.world import WorldFile
from saytree_construction.profile import ProfileRecord, separated
from saytree_construction.rooms import RoomRecord
from saytree_construction.site import SiteFile
from saytree_robot_bridges.config import RobotConfig, Topic


class Library(LibraryFile):
    behaviors: dict[str, BehaviorEntry]  # type: ignore[assignment]


SHAPES: dict[str, Any] = {
    "library": Library,
    "world": WorldFile,
    "robot": RobotConfig,
    "site": SiteFile,
    "painting_locations": list[RoomRecord] | RoomRecord,
    "robot_profile": ProfileRecord,
}


class _ForEditors(GenerateJsonSchema):
    """Adds the shorthands that the readers accept, and takes each key's description from its docstring."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        plain, function = super().function_before_schema(schema), schema["function"]["function"]
        if function in (listed, rejoined, separated):
            scalar = {"type": ["string", "number", "boolean"]}
            return {"anyOf": [plain | {"items": scalar} if plain["items"] == {"type": "string"} else plain, scalar]}
        return {"anyOf": [plain, {"type": ["array", "boolean"]}]} if function is conjoined else plain

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        """An editor reads `version: 1` as a number."""
        return {"enum": [*(int(word) for word in schema["expected"] if word.isdecimal()), *schema["expected"]]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        result, model = super().model_schema(schema), schema["cls"]
        for name, described in zip(model.model_fields, result["properties"].values(), strict=True):
            described.pop("default", None)
            described |= {"description": text} if (text := _docstrings(model).get(name)) else {}
        if model is BehaviorEntry:
            result["anyOf"] = [{"required": result.pop("required")}, {"required": ["class"]}]
        return {"anyOf": [{"type": "string"}, result]} if model is Topic else result


def _docstrings(model: type[Schema]) -> dict[str, str]:
    found = {}
    for owner in reversed([each for each in model.__mro__ if issubclass(each, Schema)]):
        match ast.parse(inspect.getsource(owner)).body:
            case [ast.ClassDef(body=statements)]:
                for pair in pairwise(statements):
                    match pair:
                        case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                            found[name] = text
    return found


def schema_files() -> dict[str, str]:
    schemas = {name: TypeAdapter(shape).json_schema(schema_generator=_ForEditors) for name, shape in SHAPES.items()}
    dialect = {"$schema": GenerateJsonSchema.schema_dialect}
    return {f"{name}.json": json.dumps(dialect | schema, indent=1) + "\n" for name, schema in schemas.items()}


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for file, text in schema_files().items():
        (folder / file).write_text(text, "utf-8")
