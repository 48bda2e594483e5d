"""A job's text and JSON files, read so that every error names its file and place."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from saytree_behavior_lib.documents import MAX_VALUES, Schema, YamlFile, first_problem, read_bytes
from saytree_behavior_lib.errors import InputError


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a number, not true or false")
    return value


Number = Annotated[float, BeforeValidator(_not_a_truth_value)]
WholeNumber = Annotated[int, BeforeValidator(_not_a_truth_value)]


class Exported(Schema):
    """A record from a BIM tool's export, which may carry parameters that a painter has no use for."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, str_strip_whitespace=True)


@dataclass(frozen=True)
class JsonFile:
    path: Path
    text: str
    data: Any

    def parse[Parsed](self, shape: TypeAdapter[Parsed]) -> Parsed:
        try:
            return shape.validate_python(self.data)
        except ValidationError as error:
            message, location = first_problem(error)
            raise InputError(message, self.where(*location)) from error

    def where(self, *location: str | int) -> str:
        """`file:line` of a value. The json module keeps no positions, but nearly all JSON is YAML too."""
        with suppress(InputError):
            return YamlFile(self.path, self.text.encode()).where(*location)
        return str(self.path)


def read_text(path: Path) -> str:
    try:
        text = normalize("NFC", read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("not UTF-8 text; save it as UTF-8", f"{path}:{line}") from error
    if "\0" in text:
        raise InputError("holds zero bytes, so it is damaged or not UTF-8 text; save it as UTF-8", str(path))
    return "\n".join(text.splitlines()) + ("\n" if text.endswith(("\n", "\r")) else "")


def read_json(path: Path) -> JsonFile:
    text = read_text(path)
    if text.count(",") > MAX_VALUES:
        raise InputError(f"past the limit of {MAX_VALUES:,} values", str(path))
    try:
        return JsonFile(path, text, json.loads(text, object_pairs_hook=_without_repeats))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {_cause(error)}", f"{path}:{error.lineno}") from error
    except RecursionError as error:
        raise InputError("not valid JSON: nested too deeply", str(path)) from error
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}", str(path)) from error


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not after or error.msg.startswith("Unterminated"):
        return "it ends too early, as if cut off"
    if before.endswith(",") and after[0] in "]}":
        return f"a comma after the last item, before {after[0]!r}"
    return f"{error.msg.lower()} at column {error.colno}, found {after[:40].splitlines()[0]!r}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"{key!r} is given twice in one object, as {mapping[key]!r:.40} and {value!r:.40}")
        mapping[key] = value
    return mapping
