"""Formulas over facts: `at(soup_can, tray) and not gripped(_)`. `_` matches anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

ANY = "_"


class Atom(NamedTuple):
    """A fact, or with `_` among its arguments a pattern of facts."""

    name: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.args)})"

    @property
    def is_ground(self) -> bool:
        return ANY not in self.args

    def covers(self, other: Atom) -> bool:
        """Whether every fact that matches `other` matches this too."""
        if self.name != other.name or ANY not in self.args:
            return self == other
        return all(a in (ANY, b) for a, b in zip(self.args, other.args, strict=True))

    def overlaps(self, other: Atom) -> bool:
        """Whether some fact matches both."""
        if self.name != other.name or ANY not in self.args + other.args:
            return self == other
        return all(a == b or ANY in (a, b) for a, b in zip(self.args, other.args, strict=True))


@dataclass(frozen=True, slots=True)
class Not:
    part: Formula

    def __str__(self) -> str:
        return f"not {_nested(self.part)}"


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple[Formula, ...]

    def __str__(self) -> str:
        return " and ".join(map(_nested, self.parts)) or "true"


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Formula, ...]

    def __str__(self) -> str:
        return " or ".join(map(_nested, self.parts)) or "false"


Formula = Atom | Not | And | Or
TRUE = And(())
FALSE = Or(())


class Literal(NamedTuple):
    """An atom that must match some fact, or none."""

    atom: Atom
    positive: bool

    @property
    def formula(self) -> Formula:
        return self.atom if self.positive else Not(self.atom)


def _nested(formula: Formula) -> str:
    return f"({formula})" if isinstance(formula, And | Or) and formula.parts else str(formula)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, And) else (formula,)


def all_of(formulas: Iterable[Formula]) -> Formula:
    """The conjunction, flat and without repeats."""
    parts = tuple({part: None for formula in formulas for part in conjuncts(formula)})
    return FALSE if FALSE in parts else parts[0] if len(parts) == 1 else And(parts)


def any_of(formulas: Iterable[Formula]) -> Formula:
    """The disjunction, flat and without repeats."""
    parts = tuple(dict.fromkeys(p for f in formulas for p in (f.parts if isinstance(f, Or) else (f,))))
    return TRUE if TRUE in parts else parts[0] if len(parts) == 1 else Or(parts)


def negate(formula: Formula) -> Formula:
    """The opposite formula, with `not` pushed down to the atoms."""
    if isinstance(formula, Atom):
        return Not(formula)
    if isinstance(formula, Not):
        return formula.part
    return (any_of if isinstance(formula, And) else all_of)(map(negate, formula.parts))


def rewrite(formula: Formula, replace: Callable[[Atom], Formula]) -> Formula:
    """Replace every atom, and simplify."""
    if isinstance(formula, Atom):
        return replace(formula)
    if isinstance(formula, Not):
        return negate(rewrite(formula.part, replace))
    return (all_of if isinstance(formula, And) else any_of)([rewrite(part, replace) for part in formula.parts])


def literals(formula: Formula, positive: bool = True) -> Iterator[Literal]:
    """Every atom, with whether it counts for the formula or against it."""
    if isinstance(formula, Atom):
        yield Literal(formula, positive)
    elif isinstance(formula, Not):
        yield from literals(formula.part, not positive)
    else:
        for part in formula.parts:
            yield from literals(part, positive)


@dataclass(frozen=True, slots=True)
class Effect:
    """A change of facts. It deletes before it adds."""

    deletes: tuple[Atom, ...] = ()
    adds: tuple[Atom, ...] = ()

    @classmethod
    def of(cls, formula: Formula) -> Effect:
        """Read a conjunction of facts and negated facts as a change. Anything else is a ValueError."""
        deletes, adds = [], []
        for part in conjuncts(formula):
            if isinstance(part, Not) and isinstance(part.part, Atom):
                deletes.append(part.part)
            elif isinstance(part, Atom) and part.is_ground:
                adds.append(part)
            else:
                raise ValueError(f"{str(part)!r} is not a definite change: use facts and negated facts, joined by and")
        return cls(tuple(deletes), tuple(adds))

    def establishes(self, literal: Literal) -> bool:
        """Whether the literal holds afterwards, whatever held before."""
        added = any(map(literal.atom.covers, self.adds))
        return added if literal.positive else not added and any(gone.covers(literal.atom) for gone in self.deletes)

    def threatens(self, literal: Literal) -> bool:
        """Whether the literal may hold before and not afterwards."""
        against = self.deletes if literal.positive else self.adds
        return any(map(literal.atom.overlaps, against)) and not self.establishes(literal)
