"""What the robot believes: a set of facts, indexed so that a pattern costs only what it matches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from saytree_behavior_lib.formula import ANY, And, Atom, Effect, Formula, Literal, Not

_Key = tuple[str, int, str]


class Facts:
    """A fact that is not in the set is false. Iteration follows insertion, so runs repeat exactly."""

    def __init__(self, facts: Iterable[Atom] = ()) -> None:
        self._all: dict[Atom, None] = {}
        self._index: dict[_Key, dict[Atom, None]] = {}
        if isinstance(facts, Facts):
            self._all = facts._all.copy()
            self._index = dict(zip(facts._index, map(dict.copy, facts._index.values()), strict=True))
        else:
            for fact in facts:
                self.add(fact)

    def __iter__(self) -> Iterator[Atom]:
        return iter(self._all)

    def __contains__(self, fact: Atom) -> bool:
        return fact in self._all

    def add(self, fact: Atom) -> None:
        self._all[fact] = None
        for key in index_keys(fact):
            self._index.setdefault(key, {})[fact] = None

    def forget(self, pattern: Atom) -> None:
        for fact in self.matching(pattern):
            del self._all[fact]
            for key in index_keys(fact):
                del self._index[key][fact]

    def apply(self, effect: Effect) -> None:
        for pattern in effect.deletes:
            self.forget(pattern)
        for fact in effect.adds:
            self.add(fact)

    def matching(self, pattern: Atom) -> list[Atom]:
        if pattern.is_ground:
            return [pattern] if pattern in self._all else []
        return list(self._matches(pattern))

    def count(self, pattern: Atom) -> int:
        """No fewer than the facts that match, at once."""
        return min(len(self._index.get(key, ())) for key in index_keys(pattern) if key[1] < 0 or key[2] != ANY)

    def naming(self, name: str, place: int, entity: str) -> Iterable[Atom]:
        """The facts of this name that have the entity in this place."""
        return self._index.get((name, place, entity), ())

    def holds(self, formula: Formula) -> bool:
        if isinstance(formula, Atom):
            return formula in self._all or (not formula.is_ground and any(self._matches(formula)))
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

    def _matches(self, pattern: Atom) -> Iterable[Atom]:
        name, args = pattern
        named = [self._index.get((name, place, arg), {}) for place, arg in enumerate(args) if arg != ANY]
        if len(named) > 1:
            fewest = min(named, key=len)
            return filter(pattern.covers, fewest)
        return named[0] if named else self._index.get((name, -1, ANY), ())


def index_keys(atom: Atom) -> list[_Key]:
    """One for its name, and one for each argument in its place."""
    name, args = atom
    return [(name, -1, ANY), *[(name, place, arg) for place, arg in enumerate(args)]]
