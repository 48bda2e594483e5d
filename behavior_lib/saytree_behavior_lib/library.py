"""A library: the kinds of fact that a robot knows, and its behaviors with their contracts and code."""

import pkgutil
import runpy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError

from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract, FactType
from saytree_behavior_lib.documents import Schema, YamlFile, first_problem
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import Name, Tag, by_folded_name, fold
from saytree_behavior_lib.painting import PAINTING_BEHAVIORS, PAINTING_FACTS
from saytree_behavior_lib.ros_call import STANCE_PARTS, CallsRos, RosCall
from saytree_behavior_lib.stock import STOCK_BEHAVIORS, STOCK_FACTS

MAX_BEHAVIORS = 1_000

_Model = TypeVar("_Model", bound=Schema)


class LibraryFile(Schema):
    version: Literal["1"] = "1"
    stock: bool = False
    facts: dict[Tag, FactType] = Field(default_factory=dict)
    behaviors: dict[Name, dict[str, Any]] = Field(min_length=1, max_length=MAX_BEHAVIORS)


@dataclass
class Library:
    facts: dict[str, FactType] = field(default_factory=dict)
    contracts: dict[str, Contract] = field(default_factory=dict)
    code: dict[str, type[Behavior]] = field(default_factory=dict)
    """The class of each behavior that has one. The others run only in a dry run."""
    calls: dict[str, RosCall] = field(default_factory=dict)
    """What each behavior that is declared as a ROS call sends, and where."""
    file: YamlFile | None = None

    def add(self, behavior: type[Behavior]) -> None:
        self.contracts[behavior.__name__] = behavior.contract
        self.code[behavior.__name__] = behavior

    def where(self, *location: str) -> str:
        return self.file.where(*location) if self.file else "the library"


def stock_library() -> Library:
    return _library_of(STOCK_FACTS, STOCK_BEHAVIORS)


def painting_library() -> Library:
    return _library_of(PAINTING_FACTS, PAINTING_BEHAVIORS)


def _library_of(facts: dict[str, FactType], behaviors: tuple[type[Behavior], ...]) -> Library:
    library = Library(facts=dict(facts))
    for behavior in behaviors:
        library.add(behavior)
    return library


def load_library(path: Path) -> Library:
    file = YamlFile(path)
    document = file.parse(LibraryFile)
    library = stock_library() if document.stock else Library()
    library.file = file
    library.facts |= document.facts
    for name, entry in document.behaviors.items():
        declared = {fold(key): value for key, value in entry.items()}
        library.code.pop(name, None)
        if reference := declared.pop("class", None):
            code = library.code[name] = _import_class(str(reference), path, file.where("behaviors", name, "class"))
            declared = (code.contract.model_dump() if hasattr(code, "contract") else {}) | declared
        call = declared.pop("ros", None)
        library.contracts[name] = _validated(Contract, declared, file, name)
        if call is not None:
            if reference:
                raise InputError(f"{name}: give either class or ros", file.where("behaviors", name, "ros"))
            library.calls[name], library.code[name] = _ros_call(call, library.contracts[name], file, name), CallsRos
    try:
        by_folded_name(library.contracts)
    except ValueError as error:
        raise InputError(str(error), file.where("behaviors")) from error
    return library


def _validated(schema: type[_Model], declared: Any, file: YamlFile, *place: str) -> _Model:
    try:
        return schema.model_validate(declared)
    except ValidationError as error:
        message, location = first_problem(error)
        text = ".".join(place) + ("." if location else ": ") + message
        raise InputError(text, file.where("behaviors", *place, *location)) from error


def _ros_call(declared: Any, contract: Contract, file: YamlFile, name: str) -> RosCall:
    call = _validated(RosCall, declared, file, name, "ros")
    for port, part in call.slots():
        if port not in contract.ports or part not in ("", *STANCE_PARTS):
            problem = (
                unknown("part", part, STANCE_PARTS) if port in contract.ports else unknown("port", port, contract.ports)
            )
            raise InputError(f"{name}.ros: {problem}", file.where("behaviors", name, "ros"))
    return call


def _import_class(reference: str, library_path: Path, where: str) -> type[Behavior]:
    """Load `package.module:Class`, or `file.py:Class` from beside the library."""
    module, _, name = reference.rpartition(":")
    try:
        if module.endswith(".py"):
            found = runpy.run_path(str(library_path.parent / module)).get(name)
        else:
            found = pkgutil.resolve_name(reference)
    except Exception as error:  # the user's module may raise anything
        raise InputError(f"cannot load {reference}: {type(error).__name__}: {error}", where) from error
    if not (isinstance(found, type) and issubclass(found, Behavior)):
        raise InputError(f"{reference} is not a subclass of Behavior", where)
    return found
