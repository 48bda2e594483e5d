"""What a library's contracts imply for planning, worked out once for a domain."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain, bind, is_slot
from saytree_behavior_lib.formula import ANY, Atom, Literal, Or, conjuncts, literals


class Bearing(NamedTuple):
    """What can make one entity a better choice for a port than another of its kind."""

    patterns: tuple[Atom, ...]
    """Facts about it that the behavior needs, or that the steps which lead up to it need."""
    constants: tuple[str, ...]
    """Entities that the contracts of those steps name in its place."""
    fixed: tuple[tuple[Atom, ...], ...]
    """Facts about it, one of each group, that must hold already since no behavior brings them about."""
    anchors: tuple[Atom, ...]
    """Facts that the behavior needs and that tie it to another entity, as `at(item, place)` does."""


class Mechanics:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._achievers: defaultdict[tuple[str, bool], list[tuple[Step, Atom]]] = defaultdict(list)
        self._bearings: dict[tuple[str, str], Bearing] = {}
        self._kinds: dict[str, list[list[str]]] = {}
        templates = [*map(domain.template, domain.library.contracts)]
        for template in templates:
            for positive, changes in ((True, template.effect.adds), (False, template.effect.deletes)):
                for atom in changes if template.senses is None else ():
                    self._achievers[atom.name, positive].append((template, atom))
        effects = [effect for template in templates for effect in (template.effect, *template.failures.values())]
        atoms = [atom for template in templates for atom in template.atoms()]
        self.changing = {atom.name for effect in effects for atom in (*effect.adds, *effect.deletes)}
        """The names of the facts that some outcome of some behavior changes."""
        self.constants = {arg for atom in atoms for arg in atom.args if arg != ANY and not is_slot(arg)}
        self.positions = [(name, at) for name, kind in domain.library.facts.items() for at in range(len(kind.args))]
        self._tags = frozenset(
            {tag for template in templates for tag in template.contract.ports.values()}
            | {atom.name for atom in atoms if atom.name not in domain.library.facts}
        )

    def achievers(self, literal: Literal) -> list[tuple[Step, Atom]]:
        """Each behavior that adds, or for a negative literal deletes, a fact of this name; with that fact."""
        return self._achievers.get((literal.atom.name, literal.positive), [])

    def kind(self, entity: str) -> frozenset[str]:
        """The entity's tags, as far as any contract can tell."""
        return self._tags.intersection(self._domain.world.entities[entity].tags)

    def by_kind(self, tag: str) -> list[list[str]]:
        if tag not in self._kinds:
            groups = defaultdict(list)
            for entity in self._domain.world.tagged(tag):
                groups[self.kind(entity)].append(entity)
            self._kinds[tag] = list(groups.values())
        return self._kinds[tag]

    def bearing(self, template: Step, slot: str) -> Bearing:
        if (template.behavior, slot) not in self._bearings:
            self._bearings[template.behavior, slot] = self._trace(template, slot)
        return self._bearings[template.behavior, slot]

    def _trace(self, template: Step, slot: str) -> Bearing:
        facts = self._domain.library.facts
        needs = [need for need in literals(template.requires) if slot in need.atom.args and need.atom.name in facts]
        given = {need.atom for need in needs if need.positive and not self.achievers(need)}
        groups = [part.parts if isinstance(part, Or) else (part,) for part in conjuncts(template.requires)]
        fixed = [tuple(atom for atom in given if atom in group) for group in groups if given.issuperset(group)]
        anchors = [need.atom for need in needs if need.atom in conjuncts(template.requires) and need.atom.args[1:]]
        constants, seen = [], set(needs)
        for need in needs:  # which grows
            for achiever, atom in self.achievers(need):
                pairs = sorted(zip(atom.args, need.atom.args, strict=True), key=lambda pair: pair[1] == slot)
                constants += [mine for mine, theirs in pairs if theirs == slot and mine in self.constants]
                renaming = dict.fromkeys(achiever.args, ANY) | {mine: theirs for mine, theirs in pairs if is_slot(mine)}
                for literal in literals(achiever.requires):
                    further = Literal(bind(literal.atom, renaming), literal.positive)
                    if slot in further.atom.args and further.atom.name in facts and further not in seen:
                        seen.add(further)
                        needs.append(further)
        patterns = dict.fromkeys(need.atom for need in needs)
        return Bearing(tuple(patterns), tuple(constants), tuple(fixed), tuple(anchors))


@lru_cache(maxsize=4)
def mechanics_of(domain: Domain) -> Mechanics:
    return Mechanics(domain)
