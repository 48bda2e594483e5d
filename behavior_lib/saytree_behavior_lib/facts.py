"""What the robot believes: a set of facts, indexed so that a pattern costs only what it matches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from saytree_behavior_lib.formula import ANY, And, Atom, Effect, Formula, Literal, Not

_Key = tuple[str, int, str]


class Facts:
    """A fact that is not in the set is false. Iteration follows insertion, so runs repeat exactly."""

    def __init__(self, facts: Iterable[Atom] = ()) -> None:
        self._all: dict[Atom, None] = {}
        self._index: defaultdict[_Key, dict[Atom, None]] = defaultdict(dict)
        for fact in facts:
            self.add(fact)

    def __iter__(self) -> Iterator[Atom]:
        return iter(self._all)

    def __contains__(self, fact: Atom) -> bool:
        return fact in self._all

    def add(self, fact: Atom) -> None:
        self._all[fact] = None
        for key in _keys(fact):
            self._index[key][fact] = None

    def forget(self, pattern: Atom) -> None:
        for fact in self.matching(pattern):
            del self._all[fact]
            for key in _keys(fact):
                del self._index[key][fact]

    def apply(self, effect: Effect) -> None:
        for pattern in effect.deletes:
            self.forget(pattern)
        for fact in effect.adds:
            self.add(fact)

    def matching(self, pattern: Atom) -> list[Atom]:
        if pattern.is_ground:
            return [pattern] if pattern in self._all else []
        candidates = min((self._index[key] for key in _keys(pattern)), key=len)
        return [fact for fact in candidates if pattern.covers(fact)]

    def holds(self, formula: Formula) -> bool:
        if isinstance(formula, Atom):
            return bool(self.matching(formula))
        if isinstance(formula, Not):
            return not self.holds(formula.part)
        return (all if isinstance(formula, And) else any)(map(self.holds, formula.parts))

    def witness(self, formula: Formula) -> list[Literal]:
        """Literals that hold now and together make `formula` hold. The formula must hold."""
        if isinstance(formula, Atom):
            return [Literal(formula, True)]
        if isinstance(formula, Not):
            assert isinstance(formula.part, Atom), "negations are pushed down to atoms when a formula is built"
            return [Literal(formula.part, False)]
        if isinstance(formula, And):
            return [literal for part in formula.parts for literal in self.witness(part)]
        return self.witness(next(filter(self.holds, formula.parts)))


def _keys(atom: Atom) -> list[_Key]:
    return [(atom.name, -1, ANY), *((atom.name, place, arg) for place, arg in enumerate(atom.args) if arg != ANY)]
