"""A goal to legs, each a short search: the cheapest of its alternatives, and its parts one after another."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import And, Atom, Effect, Formula, Literal, Not, Or, all_of, any_of, literals
from saytree_tree_engine.likeness import Likeness
from saytree_tree_engine.mechanics import mechanics_of
from saytree_tree_engine.restrictions import Restrictions, Watch
from saytree_tree_engine.search import Search, Stuck, cost_of

REORDERINGS = 3
PARTS_PLANNED_TOGETHER = 4
OPTIONS_ALL_TRIED = 6
TRIES_OF_A_SORT = 3
STEPS_TO_COMPARE_OPTIONS = 20_000

Kept = tuple[Watch, ...]
"""Goals that have been met. A leg undoes one only if it finds no other way."""


@dataclass(frozen=True, slots=True)
class Move:
    """A step in a plan."""

    step: Step
    support: tuple[Literal, ...]
    """What made its precondition hold there, apart from facts that nothing can change."""
    undo: Effect


@dataclass(frozen=True, slots=True)
class Leg:
    """The steps to one goal, and the literals that then meet it. A leg with no goal ends in a Perform."""

    goal: Formula | None
    moves: list[Move]
    outcome: list[Literal]


def steps_of(legs: Iterable[Leg]) -> list[Step]:
    return [move.step for leg in legs for move in leg.moves]


class Router:
    """Applies the legs that it finds to `facts`. When it is Stuck, they are as they were."""

    def __init__(self, domain: Domain, facts: Facts, restrictions: Restrictions) -> None:
        self._mechanics = mechanics_of(domain)
        self._facts = facts
        self._restrictions = restrictions
        self._search = Search(domain, facts)

    def legs(self, goal: Formula, kept: Kept) -> list[Leg]:
        if self._facts.holds(goal):
            return []
        if isinstance(goal, Or):
            return self._cheapest_option(goal, kept)
        if isinstance(goal, And):
            return self._shortened(goal, self._in_turn(goal, kept), kept)
        if isinstance(goal, Not) and isinstance(goal.part, Atom):
            # "Nothing on the table" is as many goals as there are things on it, unless one step sweeps them off.
            each = all_of(map(Not, self._facts.matching(goal.part)))
            is_many = isinstance(each, And) and len(each.parts) > PARTS_PLANNED_TOGETHER
            if is_many and self._search.briefly(goal, self._restrictions) is None:
                return self._clearing(goal, each, kept)
        return [self._leg(goal, kept)]

    def performance(self, step: Step, kept: Kept) -> Leg:
        approach = [] if self._facts.holds(step.requires) else self._leg(step.requires, kept).moves
        return Leg(None, approach + self._advance([step]), [])

    def _advance(self, steps: Iterable[Step]) -> list[Move]:
        facts, moves = self._facts, []
        for step in steps:
            support = [each for each in facts.witness(step.requires) if each.atom.name in self._mechanics.changing]
            added = tuple([fact for fact in step.effect.adds if fact not in facts])
            removed = tuple([fact for pattern in step.effect.deletes for fact in facts.matching(pattern)])
            moves.append(Move(step, tuple(support), Effect(added, removed)))
            facts.apply(step.effect)
        return moves

    def _take(self, goal: Formula, steps: Sequence[Step]) -> Leg:
        return Leg(goal, self._advance(steps), self._facts.witness(goal))

    def _take_again(self, legs: list[Leg]) -> list[Leg]:
        for step in steps_of(legs):
            self._facts.apply(step.effect)
        return legs

    def _take_back(self, moves: Sequence[Move]) -> None:
        for move in reversed(moves):
            self._facts.apply(move.undo)

    def _retract(self, legs: Sequence[Leg]) -> None:
        self._take_back([move for leg in legs for move in leg.moves])

    def _lost(self, steps: Sequence[Step], kept: Kept) -> list[Formula]:
        """The goals that hold now, and would not after these steps."""
        threatened = (goal for step in steps for watch in kept for goal in watch.threatened_by(step.effect))
        if not (at_stake := list(filter(self._facts.holds, dict.fromkeys(threatened)))):
            return []
        moves = self._advance(steps)
        lost = [goal for goal in at_stake if not self._facts.holds(goal)]
        self._take_back(moves)
        return lost

    def _keeping(self, kept: Kept, spent: Iterable[Formula]) -> Restrictions:
        return replace(self._restrictions, kept=kept, spent=set(spent))

    def _leg(self, goal: Formula, kept: Kept) -> Leg:
        steps = self._search.thoroughly(goal, self._restrictions)
        lost = self._lost(steps, kept)
        for wanted in lost[:PARTS_PLANNED_TOGETHER]:
            if wanted in lost and (better := self._search.briefly(goal, self._keeping(kept, set(lost) - {wanted}))):
                steps, lost = better, self._lost(better, kept)
        return self._take(goal, steps)

    def _clearing(self, goal: Formula, each: Formula, kept: Kept) -> list[Leg]:
        legs = self.legs(each, kept)
        try:
            return legs if self._facts.holds(goal) else [*legs, self._leg(goal, kept)]
        except Stuck:
            self._retract(legs)
            raise

    def _cheapest_option(self, goal: Or, kept: Kept) -> list[Leg]:
        """The one that undoes the fewest goals, then the cheapest, then the first."""
        best: tuple[tuple[int, float], list[Leg]] | None = None
        failures: list[Stuck] = []
        tries: Counter[Hashable] = Counter()
        budget = self._search.steps_considered + STEPS_TO_COMPARE_OPTIONS
        for option, sort in self._sorted_out(goal, (), kept):
            if tries[sort] >= TRIES_OF_A_SORT or (best and self._search.steps_considered > budget):
                continue
            tries[sort] += 1
            try:
                legs = self.legs(option, kept)
            except Stuck as stuck:
                failures.append(stuck)
                continue
            self._retract(legs)
            price = len(self._lost(steps_of(legs), kept)), round(cost_of(steps_of(legs)), 9)
            tries[sort] = tries[sort] if price[0] else TRIES_OF_A_SORT
            if best is None or price < best[0]:
                best = price, legs
        if best is None:
            raise failures[0] if failures else Stuck(goal)
        return self._take_again(best[1])

    def _sorted_out(self, goal: Or, named: Iterable[str], kept: Kept) -> Iterator[tuple[Formula, Hashable]]:
        """Each option, with something that is equal for options that are alike."""
        if len(goal.parts) <= OPTIONS_ALL_TRIED:
            return zip(goal.parts, goal.parts, strict=True)
        common = _entities(goal.parts[0]) & _entities(goal.parts[-1])
        likeness = Likeness(self._mechanics, self._facts, self._keeping(kept, ()), {*named, *common})
        return zip(goal.parts, map(likeness.of_goal, goal.parts), strict=True)

    def _narrowed(self, parts: Sequence[Formula], kept: Kept) -> Formula:
        """The parts as one goal for one search, with a few of each sort of option."""
        named = {entity for part in parts if not isinstance(part, Or) for entity in _entities(part)}

        def few(part: Or) -> Iterator[Formula]:
            taken: Counter[Hashable] = Counter()
            for option, sort in self._sorted_out(part, named, kept):
                taken[sort] += 1
                if taken[sort] <= len(parts):
                    yield option

        return all_of(any_of(few(part)) if isinstance(part, Or) else part for part in parts)

    def _in_turn(self, goal: And, kept: Kept) -> list[Leg]:
        """Meet the parts in the order given, unless one must come earlier, or a later one would undo it."""
        parts, troubled = list(goal.parts), dict[Formula, None]()
        together: Formula | None = None
        for attempt in range(2 * REORDERINGS):
            if attempt == REORDERINGS:
                together = self._narrowed(list(troubled), kept)
                parts = [*(part for part in parts if part not in troubled), together]
            legs, stuck_at = self._one_pass(parts, together, kept)
            undone = dict.fromkeys(part for part in parts if stuck_at is None and not self._facts.holds(part))
            if stuck_at is None and not undone:
                return legs
            self._retract(legs)
            early = [] if stuck_at is None else [stuck_at]
            parts = [*early, *(part for part in parts if part not in undone and part is not stuck_at), *undone]
            troubled |= dict.fromkeys([*early, *undone])
        return [self._leg(self._narrowed(goal.parts, kept), kept)]

    def _one_pass(self, parts: list[Formula], together: Formula | None, kept: Kept) -> tuple[list[Leg], Formula | None]:
        """The legs, and the part at which they came to a dead end, if any. If no leg is to blame, it raises."""
        met, legs = Watch(), list[Leg]()
        for part in filter(self._facts.holds, parts):
            met.add(part, self._facts.witness(part))
        for part in parts:
            try:
                if part is not together or self._facts.holds(part):
                    legs += self.legs(part, (*kept, met))
                else:
                    legs.append(self._leg(part, (*kept, met)))
            except Stuck:
                if not legs:
                    raise
                return legs, part
            met.add(part, self._facts.witness(part))
        return legs, None

    def _shortened(self, goal: And, legs: list[Leg], kept: Kept) -> list[Leg]:
        """A few parts may cost less in another order, or interleaved: two things in two hands."""
        if len(legs) < 2 or len(goal.parts) > PARTS_PLANNED_TOGETHER:
            return legs
        self._retract(legs)
        steps, whole = steps_of(legs), self._narrowed(goal.parts, kept)
        shorter = self._search.briefly(whole, self._keeping(kept, self._lost(steps, kept)), cost_of(steps))
        return [self._take(whole, shorter)] if shorter else self._take_again(legs)


def _entities(formula: Formula) -> set[str]:
    return {arg for literal in literals(formula) for arg in literal.atom.args}
