"""The types of ports, and how an attribute's text or an entry's value becomes one of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, Self

from saytree_tree_engine.scripting import values
from saytree_tree_engine.scripting.parser import parse_script
from saytree_tree_engine.status import NodeState

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True, slots=True)
class Port:
    type_name: str
    """As C++ names it, for Groot2."""
    convert: Callable[[Any], Any]
    """Takes text or an entry's value. Raises ValueError if it does not fit."""
    default: str | None = None
    direction: Literal["input", "output", "inout"] = "input"
    is_required: bool = True

    def defaulting(self, text: str | None) -> Self:
        return replace(self, default=text, is_required=False)

    def as_output(self) -> Self:
        return replace(self, direction="output", is_required=False)


@lru_cache(maxsize=4096)
def key_in(text: str, port: str) -> str | None:
    """The blackboard key that `{key}` names. `{=}` is the port's own name."""
    text = text.strip()
    if text == "{=}":
        return port
    return text[1:-1] if len(text) > 2 and text[0] == "{" and text[-1] == "}" else None


def literal_value(text: str) -> int | float | str:
    """What a SubTree's attribute puts in its blackboard."""
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", text) else text


def _real(value: Any) -> float:
    return values.number(literal_value(value.strip()) if isinstance(value, str) else value)


def _whole(value: Any) -> int:
    return values.whole(value if isinstance(value, int) else _real(value))


def _unsigned(value: Any) -> int:
    if (number := _whole(value)) < 0:
        raise ValueError(f"{value!r} is negative")
    return number


def _truth(value: Any) -> bool:
    return values.truth(_TRUTHS.get(value.strip().lower(), value) if isinstance(value, str) else value)


def _state(value: Any) -> NodeState:
    if (name := str(getattr(value, "name", value)).strip().upper()) not in NodeState.__members__ or name == "IDLE":
        raise ValueError(f"{value!r} is none of SUCCESS, FAILURE, SKIPPED and RUNNING")
    return NodeState[name]


ANY = Port("BT::AnyTypeAllowed", lambda value: value)
TEXT = Port("std::string", values.text)
WHOLE = Port("int", _whole)
UNSIGNED = Port("unsigned int", _unsigned)
REAL = Port("double", _real)
TRUTH = Port("bool", _truth)
STATE = Port("BT::NodeStatus", _state)
SCRIPT = Port("std::string", lambda value: parse_script(values.text(value)))
