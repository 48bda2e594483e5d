"""Which entities to try in a port that a goal leaves open."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterable, Iterator
from typing import NamedTuple

from saytree_behavior_lib.domain import Domain, bind
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, Atom
from saytree_tree_engine.likeness import Likeness
from saytree_tree_engine.mechanics import mechanics_of
from saytree_tree_engine.restrictions import Restrictions

FEW = 3
"""So many entities are all tried, alike or not."""


class Call(NamedTuple):
    """A behavior with an entity, or as yet ANY, in each port."""

    behavior: str
    args: tuple[str, ...]

    def filled(self, port: int, entity: str) -> "Call":
        return Call(self.behavior, (*self.args[:port], entity, *self.args[port + 1 :]))


class Cast:
    """The entities that have a part in the plan are tried in every open port, with `spares` of each other sort.

    With no spares, others are tried only where the cast will clearly not do. One that the goal has `named` is no spare.
    """

    def __init__(
        self, domain: Domain, facts: Facts, restrictions: Restrictions, spares: int, named: Container[str]
    ) -> None:
        self.is_thinned = False
        """Whether some entity was left out."""
        self._domain = domain
        self._mechanics = mechanics_of(domain)
        self._facts = facts
        self._restrictions = restrictions
        self._named = named
        self._is_lean = not spares
        self._spares = spares or 1
        self._members: set[str] = set()
        self._by_tag: defaultdict[str, list[str]] = defaultdict(list)
        self._likeness = Likeness(self._mechanics, facts, restrictions, self._members)
        self._open_ports: defaultdict[Hashable, list[tuple[Call, int]]] = defaultdict(list)

    def admit(self, entity: str) -> list[tuple[Call, int]]:
        """Give it a part, and say in which calls' ports it is now to be tried as well."""
        if entity == ANY or entity in self._members:
            return []
        self._members.add(entity)
        tags = self._domain.world.entities[entity].tags
        for tag in tags:
            self._by_tag[tag].append(entity)
        return [port for key in (entity, *[("tag", tag) for tag in tags]) for port in self._open_ports.get(key, ())]

    def candidates(self, call: Call, port: int, *, is_afterthought: bool) -> list[str]:
        template = self._domain.template(call.behavior)
        name, tag = list(template.contract.ports.items())[port]
        if len(choices := self._domain.choices(template.contract, name)) <= 1:
            return choices
        slot, binding = template.args[port], dict(zip(template.args, call.args, strict=True))
        bearing = self._mechanics.bearing(template, slot)

        def places(patterns: Iterable[Atom]) -> list[tuple[Atom, int]]:
            return [(bind(pattern, binding), pattern.args.index(slot)) for pattern in patterns]

        if bearing.fixed:
            allowed = set.intersection(*(set(self._about(places(group), tag, choices)) for group in bearing.fixed))
            for entity in allowed:
                self._open_ports[entity].append((call, port))
            return self._one_of_each_sort(self._about(places(bearing.patterns), tag, allowed))
        self._open_ports["tag", tag].append((call, port))
        obvious = [*(entity for entity in bearing.constants if self._is(entity, tag)), *self._by_tag[tag]]
        if self._is_lean and len(choices) > FEW:
            anchors = [(pattern, at) for pattern, at in places(bearing.anchors) if set(pattern.args) != {ANY}]
            if (anchored := self._about(anchors, tag, choices)) or (is_afterthought and obvious):
                self.is_thinned = True
                return self._one_of_each_sort(anchored) + obvious
        about = self._about(places(bearing.patterns), tag, choices)
        others = choices if len(choices) <= FEW else self._unremarkable(tag, about)
        return [*self._one_of_each_sort(about), *obvious, *others]

    def _is(self, entity: str, tag: str) -> bool:
        return tag in self._domain.world.entities[entity].tags

    def _about(self, patterns: list[tuple[Atom, int]], tag: str, among: Collection[str]) -> dict[str, list[Atom]]:
        """The facts that match each pattern, by the entity in the given place. `among` is a set, or all of the tag."""
        about = defaultdict(list)
        for pattern, place in patterns:
            if len(among) < self._facts.count(pattern):
                named = (fact for entity in sorted(among) for fact in self._facts.naming(pattern.name, place, entity))
                matches = list(filter(pattern.covers, named))
            else:
                matches = self._facts.matching(pattern)
            for fact in matches:
                if fact.args[place] in among if isinstance(among, set) else self._is(fact.args[place], tag):
                    about[fact.args[place]].append(fact)
        return about

    def _one_of_each_sort(self, about: dict[str, list[Atom]]) -> list[str]:
        if len(about) <= FEW:
            return list(about)
        taken: Counter[Hashable] = Counter()
        return [name for name, facts in about.items() if self._has_room(taken, self._likeness.of_entity(name, facts))]

    def _unremarkable(self, tag: str, about: Collection[str]) -> Iterator[str]:
        """Spares of each kind, among the entities of which no fact that bears on the port is true."""
        for entities in self._mechanics.by_kind(tag):
            taken: Counter[Hashable] = Counter()
            for entity in entities:
                if entity not in about and entity not in self._named:
                    if self._has_room(taken, mark := self._restrictions.mark(entity)):
                        yield entity
                    elif not mark:
                        break

    def _has_room(self, taken: Counter[Hashable], sort: Hashable) -> bool:
        taken[sort] += 1
        self.is_thinned |= taken[sort] > self._spares
        return taken[sort] <= self._spares
