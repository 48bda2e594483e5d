"""Text to formulas. `not` binds tighter than `and`, and `and` tighter than `or`."""

import re
from functools import lru_cache
from typing import NoReturn

from saytree_behavior_lib.formula import FALSE, TRUE, Atom, Formula, all_of, any_of, negate

MAX_NESTING = 50
_QUOTED_LENGTH = 120
_KEYWORDS = ("and", "or", "not")


@lru_cache(maxsize=4096)
def parse_formula(text: str) -> Formula:
    """Parse `text`, or raise a ValueError that gives the column."""
    parser = _Parser(text)
    formula = parser.disjunction(0)
    if parser.word:
        parser.fail("'and', 'or' or the end")
    return formula


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = re.finditer(r"\w+(?:-\w+)*|\S|\Z", text)
        self._token = next(self._tokens)

    @property
    def word(self) -> str:
        return self._token.group()

    def fail(self, expected: str) -> NoReturn:
        found = repr(self.word[:_QUOTED_LENGTH]) if self.word else "the end"
        quoted = self._text[:_QUOTED_LENGTH]
        raise ValueError(f"expected {expected} at column {self._token.start() + 1} of {quoted!r}, found {found}")

    def disjunction(self, depth: int) -> Formula:
        parts = [self._conjunction(depth)]
        while self._accept("or"):
            parts.append(self._conjunction(depth))
        return any_of(parts)

    def _conjunction(self, depth: int) -> Formula:
        parts = [self._operand(depth)]
        while self._accept("and"):
            parts.append(self._operand(depth))
        return all_of(parts)

    def _operand(self, depth: int) -> Formula:
        if depth > MAX_NESTING:
            self.fail(f"at most {MAX_NESTING} levels of nesting")
        if self._accept("not"):
            return negate(self._operand(depth + 1))
        if self._accept("true"):
            return TRUE
        if self._accept("false"):
            return FALSE
        if self._accept("("):
            inner = self.disjunction(depth + 1)
            self._close("')'")
            return inner
        return Atom(self._name("a fact"), self._arguments())

    def _arguments(self) -> tuple[str, ...]:
        if not self._accept("(") or self._accept(")"):
            return ()
        args = [self._name("a name")]
        while self._accept(","):
            args.append(self._name("a name"))
        self._close("',' or ')'")
        return tuple(args)

    def _name(self, expected: str) -> str:
        name = self.word
        if not re.match(r"\w", name) or name.lower() in _KEYWORDS:
            self.fail(expected)
        self._token = next(self._tokens)
        return name

    def _close(self, expected: str) -> None:
        if not self._accept(")"):
            self.fail(expected)

    def _accept(self, word: str) -> bool:
        if self.word.lower() != word:
            return False
        self._token = next(self._tokens)
        return True
