"""What the contracts demand of a step and allow it to do, on states of one bit a fact."""

from collections.abc import Sequence
from typing import NamedTuple

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula, conjuncts
from saytree_tree_engine.states import State, StateSpace, Test
from saytree_tree_engine.task import Task
from saytree_tree_engine.tree import Call, Holds, Node, OpenCall

Outcome = tuple[bool, State, str]
"""Whether the step succeeded, the state after it, and that in words."""


class Model(NamedTuple):
    """One step's contract."""

    may_start: Test
    may_succeed: Test | None
    keeps: State
    sets: State
    losses: list[tuple[str, State, State]]

    def outcomes(self, state: State) -> list[Outcome]:
        _, may_succeed, keeps, sets, losses = self
        can_succeed = may_succeed is None or may_succeed(state)
        outcomes = [(True, state & keeps | sets, "succeeds")] if can_succeed else []
        # A condition with no way to correct the facts can only repeat them.
        if may_succeed is None or losses or not can_succeed:
            outcomes.append((False, state, "fails"))
        for words, kept, gained in losses:
            outcomes.append((False, state & kept | gained, words))
        return outcomes


class Rules:
    def __init__(self, nodes: Sequence[Node], facts: Facts, goal: Formula | None, task: Task) -> None:
        self.goal = goal
        self._task = task
        formulas = [node.formula for node in nodes if isinstance(node, Holds)]
        formulas += [] if goal is None else [goal]
        if any(isinstance(node, OpenCall) for node in nodes):
            formulas += facts
        self._steps = dict.fromkeys(node.step for node in nodes if isinstance(node, Call))
        self.learnt: list[Step] = []
        self.space = StateSpace(facts, self._steps, formulas)
        self._tests: dict[Formula, Test] = {}
        self._models: dict[Step, Model] = {}

    def test(self, formula: Formula) -> Test:
        if (test := self._tests.get(formula)) is None:
            test = self._tests[formula] = self.space.test(formula)
        return test

    def model(self, step: Step) -> Model:
        if (model := self._models.get(step)) is None:
            if step not in self._steps:
                self._learn(step)
            model = self._models[step] = Model(
                _never if self._task.forbids(step) else self.test(step.requires),
                None if step.senses is None or step.contract.discovers else self.test(step.senses),
                *self.space.change(step.effect),
                [(f"fails: {cause}", *self.space.change(effect)) for cause, effect in step.failures.items()],
            )
        return model

    def objection(self, step: Step, state: State) -> str:
        """Why the step may not start."""
        if (literal := self._task.forbids(step)) and self.test(step.requires)(state):
            return f"{step} brings about {literal.formula}, which was ruled out"
        return f"{step} can start while {self._unmet(step.requires, state)} does not hold"

    def false_success(self, state: State) -> str | None:
        if self.goal is None or self.test(self.goal)(state):
            return None
        return f"the tree can report SUCCESS while {self._unmet(self.goal, state)} does not hold"

    def _unmet(self, formula: Formula, state: State) -> Formula:
        return next(part for part in conjuncts(formula) if not self.test(part)(state))

    def _learn(self, step: Step) -> None:
        self._steps[step] = None
        self.learnt.append(step)
        self.space.admit(step)
        self._tests.clear()
        self._models.clear()


def _never(state: State) -> bool:
    return False
