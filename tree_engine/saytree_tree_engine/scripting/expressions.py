"""The parts of a parsed script. Calling one with a blackboard gives its value."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from saytree_behavior_lib.errors import unknown
from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.scripting.values import BINARY, UNARY, as_number, assigned, compare


def written(board: Blackboard, key: str) -> Any:
    if (value := board.get(key)) is None:
        keys = [*(name for name, held in board.local().items() if held is not None), *board.enums]
        raise ValueError(f"{key} is read before it is written: {unknown('entry', key, keys)}")
    return value


@dataclass(frozen=True, slots=True)
class Constant:
    value: int | float | str

    def __call__(self, board: Blackboard) -> Any:
        return self.value


@dataclass(frozen=True, slots=True)
class Variable:
    key: str

    def __call__(self, board: Blackboard) -> Any:
        return float(board.enums[self.key]) if self.key in board.enums else written(board, self.key)


@dataclass(frozen=True, slots=True)
class Unary:
    sign: str
    operand: Expression

    def __call__(self, board: Blackboard) -> Any:
        return UNARY[self.sign](self.operand(board))


@dataclass(frozen=True, slots=True)
class Binary:
    left: Expression
    sign: str
    right: Expression

    def __call__(self, board: Blackboard) -> Any:
        return BINARY[self.sign](self.left(board), self.right(board))


@dataclass(frozen=True, slots=True)
class Comparison:
    """A chain such as `0 < x <= 5`."""

    first: Expression
    links: tuple[tuple[str, Expression], ...]

    def __call__(self, board: Blackboard) -> Any:
        left = self.first(board)
        for sign, operand in self.links:
            if not compare(left, sign, right := operand(board), board.enums):
                return 0.0
            left = right
        return 1.0


@dataclass(frozen=True, slots=True)
class Choice:
    condition: Expression
    then: Expression
    otherwise: Expression

    def __call__(self, board: Blackboard) -> Any:
        return (self.then if as_number(self.condition(board), board.enums) else self.otherwise)(board)


@dataclass(frozen=True, slots=True)
class Assignment:
    key: str
    sign: str
    operand: Expression

    def __call__(self, board: Blackboard) -> Any:
        if self.sign == "=" and self.key not in board:
            raise ValueError(f"{self.key} does not exist yet; create it with :=")
        value = self.operand(board)
        if self.sign not in (":=", "="):
            value = BINARY[self.sign[0]](written(board, self.key), value)
        board[self.key] = value = assigned(board.get(self.key), value, board.enums)
        return value


Expression = Constant | Variable | Unary | Binary | Comparison | Choice | Assignment


@dataclass(frozen=True, slots=True)
class Script:
    text: str
    statements: tuple[Expression, ...]

    def __call__(self, board: Blackboard) -> Any:
        """The value of the last statement."""
        for statement in self.statements:
            value = statement(board)
        return value
