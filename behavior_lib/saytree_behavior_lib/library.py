"""A library: the kinds of fact that a robot knows, and its behaviors with their contracts and code."""

import pkgutil
import runpy
import sys
import traceback
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeGuard

from pydantic import Field, ValidationError, model_validator

from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract, FactType
from saytree_behavior_lib.documents import BadValue, Schema, YamlFile, by_name, first_problem
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import IN_XML, Name, Tag, by_folded_name, fold
from saytree_behavior_lib.painting import PAINTING_BEHAVIORS, PAINTING_FACTS
from saytree_behavior_lib.ros_call import STANCE_PARTS, CallsRos, RosCall
from saytree_behavior_lib.stock import STOCK_BEHAVIORS, STOCK_FACTS

MAX_BEHAVIORS = 1_000
MAX_FACT_TYPES = 10_000


class BehaviorEntry(Contract):
    """A behavior's contract and, for a robot, its code."""

    code: str | None = Field(default=None, alias="class")
    """`package.module:Class`, or `file.py:Class` beside the library. Keys given here override its own contract."""
    ros: RosCall | None = None

    @model_validator(mode="after")
    def _callable(self) -> Self:
        if self.code and self.ros:
            raise BadValue("give either class or ros", "ros")
        for port, part in self.ros.slots() if self.ros else ():
            if port not in self.ports:
                raise BadValue(unknown("port", port, self.ports), "ros")
            if part not in ("", *STANCE_PARTS):
                raise BadValue(unknown("part", part, STANCE_PARTS), "ros")
        return self


class LibraryFile(Schema):
    version: Literal["1"] = "1"
    stock: bool = False
    """Whether to keep the stock facts and behaviors beside these."""
    facts: Annotated[dict[Tag, FactType], by_name(MAX_FACT_TYPES)] = Field(default_factory=dict)
    behaviors: Annotated[
        dict[Annotated[Name, IN_XML], dict[str, Any] | None], Field(min_length=1), by_name(MAX_BEHAVIORS)
    ]
    """By name. A behavior's class supplies the keys that it leaves out."""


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
    stock, classes = by_folded_name(library.contracts), _Classes(path.parent)
    for name, entry in document.behaviors.items():
        try:
            if fold(name) == "holds":
                raise BadValue("that name is taken by the node that checks a formula")
            if stock.get(fold(name), name) != name:
                raise BadValue(f"differs only in letter case from the stock behavior {stock[fold(name)]}")
            _declare(library, name, entry or {}, classes)
        except BadValue as error:
            raise InputError(f"{name}: {error}", file.where("behaviors", name, *error.location)) from error
        except ValidationError as error:
            message, location = first_problem(error)
            where = file.where("behaviors", name, *location)
            raise InputError(name + ("." if location else ": ") + message, where) from error
    return library


def _declare(library: Library, name: str, entry: dict[str, Any], classes: "_Classes") -> None:
    library.code.pop(name, None)
    if reference := next((value for key, value in entry.items() if fold(key) == "class"), None):
        code = library.code[name] = classes.load(str(reference), name)
        own = code.contract.model_dump() if hasattr(code, "contract") else {}
        given = {*map(fold, entry)}
        entry = {key: value for key, value in own.items() if key not in given} | entry
    declared = BehaviorEntry.model_validate(entry)
    if declared.ros and declared.ros.drives and "base" not in declared.occupies:
        declared = declared.model_copy(update={"occupies": (*declared.occupies, "base")})
    library.contracts[name] = Contract.model_construct(**{key: getattr(declared, key) for key in Contract.model_fields})
    if declared.ros:
        library.calls[name], library.code[name] = declared.ros, CallsRos


class _Classes:
    """Loads `package.module:Class`, or `file.py:Class` from beside the library. Each file is run once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, dict[str, Any]] = {}

    def load(self, reference: str, behavior: str) -> type[Behavior]:
        module, _, name = (f"{reference}:{behavior}" if reference.endswith(".py") else reference).rpartition(":")
        # As for a script, the modules beside it can be imported.
        if (folder := str(self._folder.joinpath(module or name).parent.absolute())) not in sys.path:
            sys.path.append(folder)
        try:
            found = self._run(module).get(name) if module.endswith(".py") else pkgutil.resolve_name(reference)
        except (Exception, SystemExit) as error:  # the user's module may raise anything
            cause = (
                first_problem(error)[0] if isinstance(error, ValidationError) else f"{type(error).__name__}: {error}"
            )
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == str(self._folder / module)]
            raise BadValue(f"cannot load {reference}: {''.join(lines[-1:])}{cause}", "class") from error
        if found is None and module in self._files:
            known = (key for key, value in self._files[module].items() if _is_behavior(value) and value is not Behavior)
            raise BadValue(f"{module} has {unknown('behavior', name, known)}", "class")
        if not _is_behavior(found):
            raise BadValue(f"{reference} is not a subclass of Behavior", "class")
        return found

    def _run(self, file: str) -> dict[str, Any]:
        if file not in self._files:
            self._files[file] = runpy.run_path(str(self._folder / file))
        return self._files[file]


def _is_behavior(value: object) -> TypeGuard[type[Behavior]]:
    return isinstance(value, type) and issubclass(value, Behavior)
