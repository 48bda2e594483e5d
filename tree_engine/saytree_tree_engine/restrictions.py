"""What a plan must not do: break a prohibition, use a step that has failed, or undo a goal that is met."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Effect, Formula, Literal
from saytree_tree_engine.atom_index import AtomIndex


class Watch:
    """Formulas, each filed under the literals that it rests on."""

    def __init__(self) -> None:
        self.roles: defaultdict[str, set[Hashable]] = defaultdict(set)
        """The places that each entity has had in those literals."""
        self._grounds: dict[Formula, list[Literal]] = {}
        self._index = {True: AtomIndex[Formula](), False: AtomIndex[Formula]()}

    def add(self, formula: Formula, grounds: list[Literal]) -> None:
        self.remove(formula)
        self._grounds[formula] = grounds
        for atom, positive in grounds:
            self._index[positive].add(atom, formula)
            for place, entity in enumerate(atom.args):
                self.roles[entity].add((atom.name, place, positive))

    def remove(self, formula: Formula) -> None:
        for atom, positive in self._grounds.pop(formula, ()):
            self._index[positive].remove(atom, formula)

    def threatened_by(self, effect: Effect) -> list[Formula]:
        return [
            formula
            for positive, changed in ((True, effect.deletes), (False, effect.adds))
            for change in changed
            for atom, formula in self._index[positive].overlapping(change)
            if effect.threatens(Literal(atom, positive))
        ]

    def established_by(self, effect: Effect) -> list[Formula]:
        return [
            formula
            for positive, changed in ((True, effect.adds), (False, effect.deletes))
            for change in changed
            for atom, formula in self._index[positive].overlapping(change)
            if effect.establishes(Literal(atom, positive))
        ]


@dataclass(frozen=True, slots=True)
class Restrictions:
    never: Watch = field(default_factory=Watch)
    avoid: Mapping[Step, str] = field(default_factory=dict)
    """Steps not to use, each with why."""
    kept: tuple[Watch, ...] = ()
    """Goals that no step may undo, of those that hold at the start."""
    spent: Collection[Formula] = ()
    """Those among them that may be undone after all."""

    @classmethod
    def of(cls, never: Iterable[Literal], avoid: Mapping[Step, str]) -> "Restrictions":
        watch = Watch()
        for literal in never:
            watch.add(literal.formula, [literal])
        return cls(watch, avoid)

    def objection(self, step: Step, facts: Facts) -> str | None:
        """Why the step may not be used, if it may not."""
        for formula in self.never.established_by(step.effect):
            return f"{step} would bring about {formula}, which was ruled out"
        for goal in (goal for watch in self.kept for goal in watch.threatened_by(step.effect)):
            if goal not in self.spent and facts.holds(goal):
                return f"{step} would undo {goal}"
        return self.avoid.get(step)

    def mark(self, entity: str) -> frozenset[Hashable]:
        """How the restrictions set an entity apart from others of its kind. Empty if they do not."""
        roles = [role for watch in (self.never, *self.kept) for role in watch.roles.get(entity, ())]
        return frozenset(roles + [step for step in self.avoid if entity in step.args])
