"""Text to formulas. `not` binds tighter than `and`, and `and` tighter than `or`."""

import re
from itertools import islice
from typing import Any, NoReturn
from unicodedata import normalize

from saytree_behavior_lib.errors import QUOTED_LENGTH
from saytree_behavior_lib.formula import FALSE, TRUE, Atom, Formula, all_of, any_of, negate
from saytree_behavior_lib.names import LETTER

MAX_NESTING = 50
MAX_LENGTH = 2_000_000
_KEYWORDS = ("and", "or", "not")
_WORD = re.compile(rf"{LETTER}+(?:-{LETTER}+)*")
_TOKEN = re.compile(rf"{_WORD.pattern}|\S")


def parse_formula(text: str) -> Formula:
    """Parse `text`, or raise a ValueError that gives the column."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a formula of {len(text):,} characters is past the limit of {MAX_LENGTH:,}")
    parser = _Parser(normalize("NFC", text))
    formula = parser.disjunction(0)
    if parser.words[parser.at]:
        parser.fail("'and', 'or' or the end")
    return formula


def rejoined(items: Any) -> Any:
    """A list of formulas as it was meant: YAML cuts `[at(cup, tray)]` in two at the comma."""
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        return [items] if isinstance(items, str) else items
    pieces: list[list[str]] = []
    depth = 0
    for item in items:
        # A new fact after an unclosed one is a slip, to be reported where it is.
        if depth <= 0 or "(" in item.partition(")")[0]:
            pieces.append([])
            depth = 0
        pieces[-1].append(item)
        depth += item.count("(") - item.count(")")
    return [*map(", ".join, pieces)]


class _Parser:
    def __init__(self, text: str) -> None:
        self.words: list[str] = [*_TOKEN.findall(text), ""]
        self.at = 0
        self._text = text

    def fail(self, expected: str) -> NoReturn:
        token = next(islice(_TOKEN.finditer(self._text), self.at, None), None)
        found, column = (repr(token[0][:QUOTED_LENGTH]), token.start()) if token else ("the end", len(self._text))
        start = max(0, column - QUOTED_LENGTH + 20)
        quoted = "..." * (start > 0) + self._text[start : start + QUOTED_LENGTH]
        raise ValueError(f"expected {expected} at column {column + 1} of {quoted!r}, found {found}")

    def disjunction(self, depth: int) -> Formula:
        parts = [self._conjunction(depth)]
        while self._accept("or"):
            parts.append(self._conjunction(depth))
        return any_of(parts) if len(parts) > 1 else parts[0]

    def _conjunction(self, depth: int) -> Formula:
        parts = [self._operand(depth)]
        while self._accept("and"):
            parts.append(self._operand(depth))
        return all_of(parts) if len(parts) > 1 else parts[0]

    def _operand(self, depth: int) -> Formula:
        if depth > MAX_NESTING:
            self.fail(f"at most {MAX_NESTING} levels of nesting")
        word = self.words[self.at]
        if (lowered := word.lower()) in ("and", "or") or not (word == "(" or _WORD.match(word)):
            self.fail("a fact")
        self.at += 1
        match lowered:
            case "not":
                return negate(self._operand(depth + 1))
            case "true" | "false":
                return TRUE if lowered == "true" else FALSE
            case "(":
                inner = self.disjunction(depth + 1)
                self._close("')'")
                return inner
        return Atom(word, self._arguments())

    def _arguments(self) -> tuple[str, ...]:
        if not self._accept("(") or self._accept(")"):
            return ()
        args = [self._name()]
        while self._accept(","):
            args.append(self._name())
        self._close("',' or ')'")
        return tuple(args)

    def _name(self) -> str:
        """An argument may be several words, as in `at(soup can, table 2)`."""
        words, start = self.words, self.at
        if not _WORD.match(words[start]):
            self.fail("a name")
        self.at += 1
        while _WORD.match(words[self.at]) and words[self.at].lower() not in _KEYWORDS:
            self.at += 1
        return "_".join(words[start : self.at])

    def _close(self, expected: str) -> None:
        if not self._accept(")"):
            self.fail(expected)

    def _accept(self, word: str) -> bool:
        if self.words[self.at].lower() != word:
            return False
        self.at += 1
        return True
