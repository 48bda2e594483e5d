"""Reading the files that users write, so that every error can name its file and line."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin
from unicodedata import normalize

import yaml
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import fold

MAX_FILE_BYTES = 16 * 2**20
MAX_YAML_DEPTH = 32
MAX_VALUES = 1_000_000
"""With every alias written out. Long text counts as one more for each 64 characters."""
_BLOCK = 2**16

Location = tuple[str | int, ...]
_Item = TypeVar("_Item")


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Items = Annotated[tuple[_Item, ...], Field(fail_fast=True)]
"""A list that is checked only as far as its first error, since a million errors would fill the memory."""
Many = Annotated[Items[_Item], BeforeValidator(listed)]
"""A list, in which a lone item may stand without its brackets."""


class BadValue(ValueError):
    """A validator's complaint about something below the value that it was given."""

    def __init__(self, message: str, *location: str | int) -> None:
        super().__init__(message)
        self.location = location


def by_name(most: int, *, distinct: bool = True) -> BeforeValidator:
    """For a mapping whose keys are names: no more than `most` and, if `distinct`, no two that are one name."""

    def check(given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if len(given) > most:
            raise ValueError(f"{len(given):,} entries are past the limit of {most:,}")
        seen: dict[str, str] = {}
        for name in given if distinct else ():
            if seen.setdefault(fold(name), name) != name:
                raise BadValue(f"{seen[fold(name)]!r} and {name!r} differ only in letter case or separators", name)
        return given

    return BeforeValidator(check)


class Schema(BaseModel):
    """A mapping in a user's file. Keys and keywords match in any letter case, and a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        keys, matched, strangers = _keys_of(cls), dict[str, Any](), []
        for word, value in given.items():
            if (key := keys.get(fold(word))) is None:
                strangers.append(word)
            elif key.name in matched and matched[key.name] != value:
                raise BadValue(f"{word!r} is given twice", word)
            else:
                matched[key.name] = key.words.get(fold(value), value) if key.words and isinstance(value, str) else value
        for word in strangers:
            # Where other keys are allowed, one that resembles a key that is absent is still taken for a slip.
            if cls.model_config["extra"] == "forbid" or _resembled(cls, word) - matched.keys():
                cut = "; within { }, put quotes round a value that has a comma" * (word.count(")") > word.count("("))
                raise BadValue(unknown("key", word, dict.fromkeys(key.name for key in keys.values())) + cut, word)
        return {name: value for name, value in matched.items() if value is not None}


class _Key(NamedTuple):
    name: str
    words: dict[str, str]
    """The keywords that it takes, if it takes only those."""


@cache
def _keys_of(schema: type[Schema]) -> dict[str, _Key]:
    keys: dict[str, _Key] = {}
    for name, field in schema.model_fields.items():
        alias = field.validation_alias or name
        spellings = [*map(str, alias.choices if isinstance(alias, AliasChoices) else [alias])]
        words = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        key = _Key(spellings[0], {fold(str(word)): word for word in words})
        keys |= dict.fromkeys([*map(fold, spellings), *map(_bare, spellings)], key)
    return keys


@lru_cache(maxsize=1_024)
def _resembled(schema: type[Schema], word: str) -> set[str]:
    keys = _keys_of(schema)
    return {keys[spelling].name for spelling in get_close_matches(_bare(word), keys, n=1, cutoff=0.8)}


def _bare(key: str) -> str:
    return fold(key).replace("_", "")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = b"".join(islice(iter(lambda: file.read(_BLOCK), b""), MAX_FILE_BYTES // _BLOCK + 1))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES // 2**20} MiB", str(path))
    return content


def first_problem(error: ValidationError) -> tuple[str, Location]:
    """The first thing wrong with a document, in words, and where in the document it is."""
    problem = error.errors(include_url=False, include_input=False)[0]
    context = problem.get("ctx", {})
    cause = context.get("error")
    location = (*(part for part in problem["loc"] if part != "[key]"), *getattr(cause, "location", ()))
    message = {
        **dict.fromkeys(("model_type", "dict_type"), "expected a mapping of keys to values"),
        **dict.fromkeys(("tuple_type", "list_type"), "expected a list"),
        "too_long": f"past the limit of {context.get('max_length', 0):,} entries",
    }.get(problem["type"], str(cause or problem["msg"].lower()))
    return f"{'.'.join(str(part)[:80] for part in location)}: {message}" if location else message, location


class YamlFile:
    """A YAML file whose scalars stay text until a schema gives them a type, so that `on` and `no` are names."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self.path = path
        self.content = read_bytes(path) if content is None else content
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0
        events = self._events()
        try:
            starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
            self._data = self._value(next(events), events, 0) if next(starts, None) else None
            for second in starts:
                if self._value(next(events), events, 0) is not None:
                    raise self._error_at(second, "a second YAML document; keep one to a file")
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            begun = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
            # Quoting the line shows up a tab, which an editor hides.
            quoted = b"".join(self.content.splitlines()[line - 1 : line])[:80].decode(errors="replace")
            raise InputError(f"not valid YAML: {error.problem}{begun}, at {quoted!r}", f"{path}:{line}") from error
        except yaml.reader.ReaderError as error:
            raise InputError(f"not UTF-8 text: {error.reason} at byte {error.position}", str(path)) from error

    def parse[Model: Schema](self, schema: type[Model]) -> Model:
        # A failed copy must not pass for a robot with no stops, or a site with no zones. Comments show intent.
        if not self.content.removeprefix(BOM_UTF8).strip():
            raise InputError("is empty", str(self.path))
        try:
            return schema.model_validate(self._data)
        except ValidationError as error:
            message, location = first_problem(error)
            raise InputError(message, self.where(*location)) from error

    def where(self, *location: str | int) -> str:
        """`file:line` of a value, or of the nearest one around it. This reads the file again."""
        events, line = self._events(), 1
        value = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        for part in location:
            is_mapping = isinstance(value, yaml.MappingStartEvent)
            for index, start in enumerate(_children(events) if isinstance(value, yaml.CollectionStartEvent) else ()):
                value = next(events) if is_mapping else start
                if _bare(start.value if is_mapping else str(index)) == _bare(str(part)):
                    line = start.start_mark.line + 1
                    break
                _skip(value, events)
            else:
                break
        return f"{self.path}:{line}"

    def _events(self) -> Iterator[Any]:
        """Text that was copied from a web page has no-break spaces, which YAML would take for letters."""
        return iter(yaml.CBaseLoader(self.content.replace("\N{NO-BREAK SPACE}".encode(), b" ")).get_event, None)

    def _value(self, event: Any, events: Iterator[Any], depth: int) -> Any:
        before = self._values
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else normalize("NFC", event.value)
            self._values += 1 + len(event.value) // 64
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error_at(event, f"no anchor {event.anchor!r} before this alias")
            value, size = self._anchors[event.anchor]
            self._values += size
        elif depth > MAX_YAML_DEPTH:
            raise self._error_at(event, f"past the limit of {MAX_YAML_DEPTH} levels")
        else:
            self._values += 1
            if isinstance(event, yaml.MappingStartEvent):
                value = self._mapping(events, depth + 1)
            else:
                value = [self._value(item, events, depth + 1) for item in _children(events)]
        if self._values > MAX_VALUES:
            raise self._error_at(event, f"past the limit of {MAX_VALUES:,} values, counting those behind aliases")
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - before)
        return value

    def _mapping(self, events: Iterator[Any], depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key in _children(events):
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error_at(key, "a key must be plain text; put quotes round a value that starts with {")
            if key.value in mapping:
                raise self._error_at(key, f"{key.value!r:.80} is given twice")
            self._values += len(key.value) // 64
            mapping[key.value] = self._value(next(events), events, depth)
        if "<<" in mapping:
            bases = mapping["<<"] if isinstance(mapping["<<"], list) else [mapping["<<"]]
            if all(isinstance(base, dict) for base in bases):
                del mapping["<<"]
                return {key: value for base in (*reversed(bases), mapping) for key, value in base.items()}
        return mapping

    def _error_at(self, event: Any, message: str) -> InputError:
        return InputError(message, f"{self.path}:{event.start_mark.line + 1}")


def _children(events: Iterator[Any]) -> Iterator[Any]:
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        yield event


def _skip(value: Any, events: Iterator[Any]) -> None:
    for child in _children(events) if isinstance(value, yaml.CollectionStartEvent) else ():
        _skip(child, events)
