"""Reading the files that users write, so that every error can name its file and line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import fold

MAX_FILE_BYTES = 16 * 2**20
MAX_YAML_DEPTH = 32
MAX_YAML_VALUES = 1_000_000

Location = tuple[str | int, ...]
_Item = TypeVar("_Item")

Many = Annotated[tuple[_Item, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
"""A list, in which a lone item may stand without its brackets."""


class BadValue(ValueError):
    """A validator's complaint about something below the value that it was given."""

    def __init__(self, message: str, *location: str | int) -> None:
        super().__init__(message)
        self.location = location


class Schema(BaseModel):
    """A mapping in a user's file. Keys match in any letter case, and a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        matched = {}
        for key, value in given.items():
            if fold(key) in matched:
                raise BadValue(f"{key!r} is given twice", key)
            if fold(key) not in keys and cls.model_config["extra"] == "forbid":
                raise BadValue(unknown("key", key, keys), key)
            matched[fold(key)] = value
        return {key: value for key, value in matched.items() if value is not None}


_Model = TypeVar("_Model", bound=Schema)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES // 2**20} MiB", str(path))
    return content


def first_problem(error: ValidationError) -> tuple[str, Location]:
    """The first thing wrong with a document, in words, and where in the document it is."""
    problem = error.errors()[0]
    cause = problem.get("ctx", {}).get("error")
    location = (*(part for part in problem["loc"] if part != "[key]"), *getattr(cause, "location", ()))
    mapping_wanted = problem["type"] in ("model_type", "dict_type")
    message = str(cause or ("expected a mapping of keys to values" if mapping_wanted else problem["msg"].lower()))
    return f"{'.'.join(map(str, location))}: {message}" if location else message, location


class YamlFile:
    """A YAML file whose scalars stay text until a schema gives them a type, so that `on` and `no` are names."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        self.content = read_bytes(path) if content is None else content
        self._lines: dict[tuple[str, ...], int] = {(): 1}
        self._anchors: dict[str | None, tuple[Any, int]] = {}
        self._values = 0
        self._events: Iterator[Any] = yaml.parse(self.content, Loader=yaml.CBaseLoader)
        try:
            starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
            self._data = self._value(next(self._events), ()) if next(starts, None) else None
            if second := next(starts, None):
                raise self._error_at(second, "a second YAML document; keep one to a file")
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            begun = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
            # Quoting the line shows up a tab or a no-break space, which an editor hides.
            quoted = b"".join(self.content.splitlines()[line - 1 : line])[:80].decode(errors="replace")
            raise InputError(f"not valid YAML: {error.problem}{begun}, at {quoted!r}", f"{path}:{line}") from error
        except yaml.reader.ReaderError as error:
            raise InputError(f"not UTF-8 text: {error.reason} at byte {error.position}", str(path)) from error

    def parse(self, schema: type[_Model]) -> _Model:
        try:
            return schema.model_validate(self._data)
        except ValidationError as error:
            message, location = first_problem(error)
            raise InputError(message, self.where(*location)) from error

    def where(self, *location: str | int) -> str:
        """`file:line` of a value, or of the nearest one around it."""
        key = tuple(fold(str(part)) for part in location)
        while key not in self._lines:
            key = key[:-1]
        return f"{self.path}:{self._lines[key]}"

    def _value(self, event: Any, location: tuple[str, ...]) -> Any:
        before = self._values
        if isinstance(event, yaml.AliasEvent) and event.anchor not in self._anchors:
            raise self._error_at(event, f"no anchor {event.anchor!r} before this alias")
        value, size = self._anchors[event.anchor] if isinstance(event, yaml.AliasEvent) else (None, 1)
        self._values += size
        if len(location) > MAX_YAML_DEPTH or self._values > MAX_YAML_VALUES:
            raise self._error_at(event, f"past the limit of {MAX_YAML_DEPTH} levels or {MAX_YAML_VALUES:,} values")
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._entry(item, item, (*location, str(index))) for index, item in enumerate(self._children())]
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(location)
        self._anchors[event.anchor] = (value, self._values - before)
        return value

    def _mapping(self, location: tuple[str, ...]) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error_at(key, "a key must be plain text; put quotes round a value that starts with {")
            if key.value in mapping:
                raise self._error_at(key, f"{key.value!r} is given twice")
            mapping[key.value] = self._entry(key, next(self._events), (*location, fold(key.value)))
        return mapping.pop("<<") | mapping if isinstance(mapping.get("<<"), dict) else mapping

    def _entry(self, start: Any, event: Any, location: tuple[str, ...]) -> Any:
        self._lines[location] = start.start_mark.line + 1
        return self._value(event, location)

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _error_at(self, event: Any, message: str) -> InputError:
        return InputError(message, f"{self.path}:{event.start_mark.line + 1}")
