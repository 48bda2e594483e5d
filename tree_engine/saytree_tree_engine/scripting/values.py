"""What a script's operators do to whole numbers, reals and text. Whatever they cannot do is a ValueError."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any

MAX_TEXT = 10_000
TOLERANCE = 2.0**-23
"""Reals this close are equal: it is the precision of a C++ float."""

_LEADING_REAL = re.compile(r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_LEADING_WHOLE = re.compile(r"-?[0-9]{1,10}")
_ORDERINGS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def number(value: Any) -> float:
    if not isinstance(value, int | float):
        raise ValueError(f"{value!r} is not a number")
    return float(value)


def whole(value: Any) -> int:
    if not number(value).is_integer() or abs(value) >= 2**63:
        raise ValueError(f"{value!r} is not a whole number of 64 bits")
    return int(value)


def truth(value: Any) -> bool:
    if not isinstance(value, int | float) or value < 0:
        raise ValueError(f"{value!r} is neither true nor false")
    return bool(value)


def text(value: Any) -> str:
    """Numbers are spelled as C++ spells them: a real has six decimals."""
    if isinstance(value, str):
        return value
    return str(int(value)) if isinstance(value, int) else f"{number(value):f}"


def as_number(value: Any, enums: Mapping[str, int]) -> float:
    """Text counts as the truth value, the enum or the number that it starts with."""
    if not isinstance(value, str):
        return number(value)
    if value in ("true", "false"):
        return float(value == "true")
    if value in enums:
        return float(enums[value])
    return number(float(found[0]) if (found := _LEADING_REAL.match(value)) else value)


def compare(left: Any, sign: str, right: Any, enums: Mapping[str, int]) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        is_same = left == right
    else:
        left, right = as_number(left, enums), as_number(right, enums)
        is_same = abs(left - right) <= TOLERANCE
    return bool(_ORDERINGS[sign](left, right)) if sign in _ORDERINGS else is_same == (sign == "==")


def is_same_case(left: str, right: str, enums: Mapping[str, int]) -> bool:
    """A Switch's test: the same text, or the same enum or leading number."""

    def readings(case: str) -> tuple[float, float]:
        whole_part, real = _LEADING_WHOLE.match(case), _LEADING_REAL.match(case)
        return enums.get(case, int(whole_part[0]) if whole_part else math.nan), float(real[0]) if real else math.nan

    return left == right or any(abs(a - b) <= TOLERANCE for a, b in zip(readings(left), readings(right), strict=True))


def assigned(old: Any, new: Any, enums: Mapping[str, int]) -> Any:
    """What an entry holds after an assignment, which keeps its type."""
    if old is None or type(old) is type(new):
        return new
    if not isinstance(old, int | float):
        raise ValueError(f"an entry that holds {old!r} cannot take {new!r}")
    return as_number(new, enums) if isinstance(new, str) or isinstance(old, float) else whole(new)


def _add(left: Any, right: Any) -> Any:
    return _join(left, right) if isinstance(left, str) and isinstance(right, str) else number(left) + number(right)


def _divide(left: Any, right: Any) -> float:
    if number(right):
        return number(left) / number(right)
    return number(left) * math.copysign(math.inf, right)


def _join(left: Any, right: Any) -> str:
    if not (isinstance(left, str) or isinstance(right, str)):
        raise ValueError(f".. joins text, and neither {left!r} nor {right!r} is text")
    if len(joined := text(left) + text(right)) > MAX_TEXT:
        raise ValueError(f"the text is longer than the limit of {MAX_TEXT:,} characters")
    return joined


UNARY: dict[str, Callable[[Any], Any]] = {
    "-": lambda value: -number(value),
    "~": lambda value: float(~whole(number(value) - math.fmod(number(value), 1))),
    "!": lambda value: float(not number(value)),
}
# Both sides of && and || are always evaluated, as they are in BehaviorTree.CPP.
BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": _add,
    "-": lambda left, right: number(left) - number(right),
    "*": lambda left, right: number(left) * number(right),
    "/": _divide,
    "..": _join,
    "&": lambda left, right: float(whole(left) & whole(right)),
    "|": lambda left, right: float(whole(left) | whole(right)),
    "^": lambda left, right: float(whole(left) ^ whole(right)),
    "&&": lambda left, right: float(truth(left) & truth(right)),
    "||": lambda left, right: float(truth(left) | truth(right)),
}
