"""Script text to expressions, by operator precedence."""

import re
from functools import lru_cache

from saytree_tree_engine.scripting.expressions import (
    Assignment,
    Binary,
    Choice,
    Comparison,
    Constant,
    Expression,
    Script,
    Unary,
    Variable,
)
from saytree_tree_engine.scripting.values import MAX_TEXT, UNARY

MAX_NESTING = 100

_TOKEN = re.compile(
    r"""(?P<whole>0[xX][0-9a-fA-F]{1,15}|[0-9]{1,18})(?!\w|\.(?!\.))
      | (?P<real>[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)(?!\w|\.(?!\.))
      | (?P<text>'[^']*'|"[^"]*")
      | (?P<name>(?:@|[^\W\d])\w*)
      | (?P<sign>\.\.|&&|\|\||[=!<>:+*/-]=|\S)""",
    re.VERBOSE,
)
_LEVELS = (":= = += -= *= /=", "?", "||", "&&", "== != < > <= >=", "| ^", "&", "+ - ..", "* /")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_ASSIGNING, _CHOOSING, _COMPARING = (_PRECEDENCE[sign] for sign in ("=", "?", "=="))


@lru_cache(maxsize=4096)
def parse_script(text: str) -> Script:
    """Malformed text is a ValueError that gives the column."""
    if len(text) > MAX_TEXT:
        raise ValueError(f"the script is longer than the limit of {MAX_TEXT:,} characters")
    return Script(text, _Parser(text).statements())


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(_TOKEN.finditer(text))[::-1]

    def statements(self) -> tuple[Expression, ...]:
        statements: list[Expression] = []
        while self._tokens or not statements:
            statements.append(self._expression(0, 0))
            while self._next() == ";":
                self._tokens.pop()
        return tuple(statements)

    def _expression(self, loosest: int, depth: int) -> Expression:
        left = self._operand(depth)
        while (level := _PRECEDENCE.get(self._next(), -1)) >= loosest:
            depth += 1
            if level == _COMPARING:
                links = []
                while _PRECEDENCE.get(self._next()) == _COMPARING:
                    links.append((self._tokens.pop()[0], self._expression(level + 1, depth)))
                left = Comparison(left, tuple(links))
            elif level == _ASSIGNING:
                if not isinstance(left, Variable):
                    raise self._expected("an entry's name before the assignment")
                return Assignment(left.key, self._tokens.pop()[0], self._expression(0, depth))
            elif level == _CHOOSING:
                self._tokens.pop()
                return Choice(left, self._up_to(":", depth), self._expression(level, depth))
            else:
                left = Binary(left, self._tokens.pop()[0], self._expression(level + 1, depth))
        return left

    def _operand(self, depth: int) -> Expression:
        if depth > MAX_NESTING:
            raise ValueError(f"the script is past the limit of {MAX_NESTING} nested operations")
        word = self._next()
        if not word or (self._tokens[-1].lastgroup == "sign" and word not in (*UNARY, "(")):
            raise self._expected("a value")
        match self._tokens.pop().lastgroup:
            case "whole":
                return Constant(int(word, 16 if word[:2] in ("0x", "0X") else 10))
            case "real":
                return Constant(float(word))
            case "text":
                return Constant(word[1:-1])
            case "name":
                return Constant(float(word == "true")) if word in ("true", "false") else Variable(word)
        return self._up_to(")", depth + 1) if word == "(" else Unary(word, self._operand(depth + 1))

    def _up_to(self, closing: str, depth: int) -> Expression:
        inner = self._expression(0, depth)
        if self._next() != closing:
            raise self._expected(repr(closing))
        self._tokens.pop()
        return inner

    def _next(self) -> str:
        return self._tokens[-1][0] if self._tokens else ""

    def _expected(self, what: str) -> ValueError:
        column = self._tokens[-1].start() if self._tokens else len(self._text)
        return ValueError(f"expected {what} at column {column + 1} of {self._text!r}")
