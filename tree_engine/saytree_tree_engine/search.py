"""The cheapest sequence of steps from the facts now known to a goal."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Atom, Effect, Formula, conjuncts, literals
from saytree_tree_engine.relaxation import Relaxation
from saytree_tree_engine.relevance import Relevance, TooManySteps
from saytree_tree_engine.restrictions import Restrictions
from saytree_tree_engine.states import State, StateSpace, Test

SPARES = (0, 1, 5)
"""How many entities of each sort are tried: at first, and then as long as that gives no good plan."""
BRIEF_EFFORT = 30_000
EXHAUSTIVE_EFFORT = 400_000
GUIDED_EFFORT = 4_000_000
"""Efforts count the steps tried on states, and the nodes of each relaxation solved."""
GREED = 2.0
_ROUNDING = 1e-9


class NoPlan(Refusal):
    """No sequence of the robot's behaviors meets a goal."""


class Stuck(Exception):
    """A search found nothing. Working out why is left to whoever must tell a person."""

    def __init__(self, goal: Formula, *, gave_up: bool = False) -> None:
        self.goal = goal
        self.gave_up = gave_up


def cost_of(steps: Iterable[Step]) -> float:
    return sum(step.contract.cost for step in steps)


class Search:
    def __init__(self, domain: Domain, facts: Facts) -> None:
        self.steps_considered = 0
        self._domain = domain
        self._facts = facts

    def thoroughly(self, goal: Formula, restrictions: Restrictions) -> list[Step]:
        """The cheapest plan or, where there are too many ways to compare, one with no step to spare."""
        plan, tried = None, None
        for spares in SPARES:
            try:
                relevant = self._relevant(goal, restrictions, spares)
                if set(relevant.steps) != tried:
                    plan, tried = _Problem(self._facts, relevant.steps, goal).solve(), set(relevant.steps)
            except Stuck:
                if plan is None:
                    raise
                break
            # Without spares, there may have been a better thing or place for what is done in passing.
            is_good = plan is not None and (spares or not any(map(relevant.is_afterthought, plan)))
            if is_good or not relevant.cast.is_thinned:
                break
        if plan is None:
            raise Stuck(goal)
        return plan

    def briefly(self, goal: Formula, restrictions: Restrictions, below: float = math.inf) -> list[Step] | None:
        """The cheapest plan, if it costs less than `below` and is soon found."""
        try:
            is_definite = all(atom.is_ground or not positive for atom, positive in literals(goal))
            steps = self._relevant(goal, restrictions, spares=0 if is_definite else 1).steps
            return _Problem(self._facts, steps, goal).best_first(BRIEF_EFFORT, below=below - _ROUNDING)
        except Stuck:
            return None

    def _relevant(self, goal: Formula, restrictions: Restrictions, spares: int) -> Relevance:
        try:
            relevant = Relevance(self._domain, self._facts, goal, restrictions, spares)
        except TooManySteps:
            raise Stuck(goal, gave_up=True) from None
        self.steps_considered += len(relevant.steps)
        return relevant


def shortest_plan(domain: Domain, facts: Facts, goal: Formula) -> list[Step]:
    """The steps alone, with no restriction and no tree."""
    try:
        return Search(domain, facts).thoroughly(goal, Restrictions())
    except Stuck:
        raise NoPlan(f"cannot bring about {goal}") from None


class _Move(NamedTuple):
    order: int
    step: Step
    cost: float
    is_allowed: Test
    keeps: State
    sets: State


class _Problem:
    def __init__(self, facts: Facts, steps: Sequence[Step], goal: Formula) -> None:
        self._steps = steps
        self._goal = goal
        self._space = space = StateSpace(facts, steps, [goal])
        self._is_reached = space.test(goal)
        self._moves = {
            step: _Move(order, step, step.contract.cost, space.test(step.requires), *space.change(step.effect))
            for order, step in enumerate(steps)
        }
        # Each step is filed under one fact that it needs, so that a state is offered only those that might apply.
        needs = {step: [part for part in conjuncts(step.requires) if _is_fact(part)] for step in steps}
        shared = Counter(fact for facts in needs.values() for fact in facts)
        self._by_trigger: defaultdict[State, list[_Move]] = defaultdict(list)
        for step, move in self._moves.items():
            trigger = max(needs[step], key=shared.__getitem__, default=None)
            self._by_trigger[space.change(Effect(adds=(trigger,)))[1] if isinstance(trigger, Atom) else 0].append(move)
        self._triggers = sum(self._by_trigger)
        self._offers: dict[State, list[_Move]] = {}

    def solve(self) -> list[Step] | None:
        try:
            return self.best_first(BRIEF_EFFORT)
        except Stuck:
            relaxed = Relaxation(self._space, self._steps, self._goal)
        if relaxed.estimate(self._space.start) == math.inf:
            return None
        try:
            return self.best_first(EXHAUSTIVE_EFFORT)
        except Stuck:
            plan = self.best_first(GUIDED_EFFORT, lambda state: GREED * relaxed.estimate(state), len(relaxed))
        return plan and self._without_detours(plan)

    def best_first(
        self, effort: int, estimate: Callable[[State], float] | None = None, toll: int = 0, below: float = math.inf
    ) -> list[Step] | None:
        """With no estimate the plan is the cheapest, and of equal ones the first in the order of the steps."""
        start, least = self._space.start, min((move.cost for move in self._moves.values()), default=0.0)
        costs, came_from = {start: 0.0}, dict[State, tuple[State, Step]]()
        best = start if self._is_reached(start) else None
        frontier = [(0.0, 0, 0.0, start)] if best is None else []
        pushed = 0
        while frontier and frontier[0][0] + least < below:
            _, _, cost, state = heappop(frontier)
            offers = self._offered(state) if cost == costs[state] else []
            if (effort := effort - len(offers)) < 0:
                raise Stuck(self._goal, gave_up=True)
            for _, step, price, is_allowed, keeps, sets in offers:
                following, total = state & keeps | sets, cost + price
                if total >= costs.get(following, below) or not is_allowed(state):
                    continue
                costs[following], came_from[following] = total, (state, step)
                if not self._is_reached(following):
                    pushed, effort = pushed + 1, effort - toll
                    heappush(frontier, (total + estimate(following) if estimate else total, pushed, total, following))
                elif total < below:
                    best, below = following, 0.0 if estimate else total
        return None if best is None else list(_path_back(came_from, best))[::-1]

    def _offered(self, state: State) -> list[_Move]:
        if (key := state & self._triggers) not in self._offers:
            groups = (moves for trigger, moves in self._by_trigger.items() if key & trigger == trigger)
            self._offers[key] = sorted(move for moves in groups for move in moves)
        return self._offers[key]

    def _without_detours(self, plan: list[Step]) -> list[Step]:
        """Leave out each step, with those that depend on it, if the goal is reached all the same."""
        at = 0
        while at < len(plan):
            state, shorter = self._space.start, []
            for move in (self._moves[step] for step in plan[:at] + plan[at + 1 :]):
                if move.is_allowed(state):
                    state = state & move.keeps | move.sets
                    shorter.append(move.step)
            plan, at = (shorter, 0) if self._is_reached(state) else (plan, at + 1)
        return plan


def _is_fact(formula: Formula) -> bool:
    return isinstance(formula, Atom) and formula.is_ground


def _path_back(came_from: dict[State, tuple[State, Step]], state: State) -> Iterator[Step]:
    while state in came_from:
        state, step = came_from[state]
        yield step
