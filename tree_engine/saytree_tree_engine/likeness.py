"""Which entities, and which goals about them, are alike to the contracts. Trying one then stands for trying all."""

from collections.abc import Container, Hashable, Iterable

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, Atom, Formula, Not, literals
from saytree_tree_engine.mechanics import Mechanics
from saytree_tree_engine.restrictions import Restrictions

_ITSELF = ""
_SHARED_FACTS = 4


class Likeness:
    """Looks two facts far: two cups are alike if they stand on shelves of which the same is true."""

    def __init__(self, mechanics: Mechanics, facts: Facts, restrictions: Restrictions, named: Container[str]) -> None:
        """An entity that is `named` is like no other."""
        self._mechanics = mechanics
        self._facts = facts
        self._restrictions = restrictions
        self._named = named
        self._partners: dict[tuple[str, str, int], Hashable] = {}
        self._entities: dict[str, tuple[Hashable, list[str]]] = {}

    def of_entity(self, entity: str, about: Iterable[Atom]) -> Hashable:
        """Equal for entities that are alike in the facts `about` them."""
        if self._is_named(entity):
            return entity
        links = frozenset(
            (fact.name, *[_ITSELF if arg == entity else self._partner(fact, at) for at, arg in enumerate(fact.args)])
            for fact in about
        )
        return self._mechanics.kind(entity), self._restrictions.mark(entity), links

    def of_goal(self, goal: Formula) -> Hashable:
        """Equal for goals that say the same of entities that are alike, and that share the same partners."""
        args = [arg for literal in literals(goal) for arg in literal.atom.args]
        looks = [self._looks(arg) for arg in args]
        involved = args + [partner for _, partners in looks for partner in partners]
        numbers = {entity: number for number, entity in enumerate(dict.fromkeys(involved))}
        return _skeleton(goal), *[look for look, _ in looks], *[numbers[entity] for entity in involved]

    def _looks(self, entity: str) -> tuple[Hashable, list[str]]:
        if entity == ANY or self._is_named(entity):
            return entity, []
        if entity not in self._entities:
            about = self._about(entity)
            partners = [arg for fact in about[:_SHARED_FACTS] for arg in fact.args]
            self._entities[entity] = self.of_entity(entity, about), partners
        return self._entities[entity]

    def _partner(self, fact: Atom, place: int) -> Hashable:
        """What else is true of an entity, apart from having this place in facts of this name."""
        entity = fact.args[place]
        if self._is_named(entity):
            return entity
        if (key := (entity, fact.name, place)) not in self._partners:
            others = frozenset(
                (other.name, *[_ITSELF if arg == entity else arg for arg in other.args])
                for other in self._about(entity, but=(fact.name, place))
            )
            self._partners[key] = self._mechanics.kind(entity), self._restrictions.mark(entity), others
        return self._partners[key]

    def _is_named(self, entity: str) -> bool:
        return entity in self._named or entity in self._mechanics.constants

    def _about(self, entity: str, but: tuple[str, int] | None = None) -> list[Atom]:
        positions = (position for position in self._mechanics.positions if position != but)
        return [fact for name, place in positions for fact in self._facts.naming(name, place, entity)]


def _skeleton(formula: Formula) -> Hashable:
    if isinstance(formula, Atom):
        return formula.name
    parts = (formula.part,) if isinstance(formula, Not) else formula.parts
    return type(formula).__name__, tuple(map(_skeleton, parts))
