"""A problem with the conflicts taken out: what is once true stays true. It is solved in one pass, to guide a search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.formula import And, Formula, Or, literals
from saytree_tree_engine.atom_index import AtomIndex
from saytree_tree_engine.states import State, StateSpace, Test


@dataclass(slots=True)
class _Node:
    """A step or a conjunction needs all of its children. A literal or a disjunction needs one."""

    needs_all: bool
    cost: float = 0.0
    children: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)


class Relaxation:
    def __init__(self, space: StateSpace, steps: Sequence[Step], goal: Formula) -> None:
        self._space = space
        self._nodes: list[_Node] = []
        self._numbers: dict[Formula, int] = {}
        self._tests: list[tuple[int, Test]] = []
        self._literals = {True: AtomIndex[int](), False: AtomIndex[int]()}
        self._goal = self._number(goal)
        numbers = [self._add(_Node(True, step.contract.cost), [self._number(step.requires)]) for step in steps]
        for number, step in zip(numbers, steps, strict=True):
            for positive, atoms in ((True, step.effect.adds), (False, step.effect.deletes)):
                for _, literal in (entry for atom in atoms for entry in self._literals[positive].overlapping(atom)):
                    self._nodes[number].parents.append(literal)

    def __len__(self) -> int:
        return len(self._nodes)

    def estimate(self, state: State) -> float:
        """The cost of a relaxed plan. If that is infinite, there is no real one either."""
        reached_by = self._explore(state, self._goal)
        if self._goal not in reached_by:
            return math.inf
        used, pending = set(), [self._goal]
        while pending:
            if (number := pending.pop()) not in used:
                used.add(number)
                pending += self._nodes[number].children if self._nodes[number].needs_all else [reached_by[number]]
        return sum(self._nodes[number].cost for number in used)

    def reachable(self, state: State) -> set[Formula]:
        """Those parts of the goal and of the preconditions that the steps might bring about."""
        reached = self._explore(state, None)
        return {formula for formula, number in self._numbers.items() if number in reached}

    def _explore(self, state: State, until: int | None) -> dict[int, int]:
        """Each node that is reached, cheapest first, with the child that did it."""
        queue = [(0.0, number, number) for number, test in self._tests if test(state)]
        reached_by: dict[int, int] = {}
        tallies: dict[int, tuple[int, float]] = {}
        while queue and until not in reached_by:
            cost, number, child = heappop(queue)
            if number in reached_by:
                continue
            reached_by[number] = child
            for parent in self._nodes[number].parents:
                node = self._nodes[parent]
                if node.needs_all:
                    count, total = tallies.get(parent, (0, node.cost))
                    tallies[parent] = count + 1, total + cost
                    if count + 1 == len(node.children):
                        heappush(queue, (total + cost, parent, number))
                elif parent not in reached_by:
                    heappush(queue, (cost, parent, number))
        return reached_by

    def _number(self, formula: Formula) -> int:
        if formula not in self._numbers:
            parts = formula.parts if isinstance(formula, And | Or) else ()
            number = self._numbers[formula] = self._add(_Node(isinstance(formula, And)), [*map(self._number, parts)])
            if not parts:
                self._tests.append((number, self._space.test(formula)))
                for atom, positive in literals(formula):
                    self._literals[positive].add(atom, number)
        return self._numbers[formula]

    def _add(self, node: _Node, children: list[int]) -> int:
        node.children = children
        for child in children:
            self._nodes[child].parents.append(len(self._nodes))
        self._nodes.append(node)
        return len(self._nodes) - 1
