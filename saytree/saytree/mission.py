"""One robot in one world: give it instructions, goals or trees, one after another."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Event as Flag
from threading import Lock
from typing import TYPE_CHECKING, Self

from saytree.clocks import PacedClock, StoppedClock
from saytree.events import Event, Listener, Planned, Working
from saytree.execution import Execution
from saytree.loading import load_domain, start_simulator
from saytree.options import ROBOTS, Options
from saytree.read_back import Reader
from saytree.result import Result
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, Question, Refusal
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.instruction import clean_instruction
from saytree_llm_planner.intent_planner import IntentPlanner
from saytree_llm_planner.model import Model, ModelError
from saytree_llm_planner.xml_planner import XmlPlanner
from saytree_tree_engine.plan import Plan, plan_task, plan_tree
from saytree_tree_engine.task import Achieve, Task

if TYPE_CHECKING:
    from saytree_simulation.simulator import Simulator

Approver = Callable[[tuple[str, ...]], bool]
"""Shown the read-back of a tree that could not be proven, says whether a person approves it."""


class Mission:
    """The model and the simulator start when they are first needed. Close the mission, or use it in `with`."""

    def __init__(self, options: Options | None = None, listener: Listener | None = None) -> None:
        self.options = options = options or Options()
        self.domain = load_domain(options)
        self.facts = self.domain.starting_facts()
        """What the robot believes now."""
        self._listener = listener
        self._model_choice = ModelChoice.parse(options.model, options.base_url, options.model_timeout_s)
        self._model: Model | None = None
        self._reader = Reader(self.domain)
        self._plan_s = 0.0
        self._stop = Flag()
        self._busy = Lock()

    def plan(self, instruction: str | None = None, *, goal: str | None = None, tree: str | Path | None = None) -> Plan:
        """A tree and its verdict, from words, a goal formula, or a tree file with or without a goal. Nothing moves.

        Raises Refusal, Question, ModelError or InputError.
        """
        if (instruction is None) == (goal is None and tree is None):
            raise InputError("give an instruction, or else a goal, a tree or both")
        if instruction is not None:
            words = clean_instruction(instruction)
            planner = self._planner
            self._emit(Working("Planning", None))
            return self._timed(lambda: planner.plan(words, self.facts))
        formula = None if goal is None else self.domain.formula(goal, "the goal")
        if tree is not None:
            return self._timed(lambda: plan_tree(self.domain, self.facts, read_bytes(Path(tree)), str(tree), formula))
        assert formula is not None
        task = Task((Achieve(formula),))
        return self._timed(lambda: plan_task(self.domain, self.facts, task, recovery=self.options.recovery))

    def read_back(self, plan: Plan) -> tuple[str, ...]:
        """The plan in plain words."""
        return self._reader.read_back(plan)

    def execute(self, plan: Plan, approve: Approver | None = None) -> Result:
        """Run a plan made since the robot last acted. A rejected tree never runs, nor an unproven one unless approved."""
        if not self._busy.acquire(blocking=False):
            return Result("refused", "the robot is busy with another plan")
        try:
            return self._with_truth(self._execute(plan, approve))
        finally:
            self._stop.clear()
            self._busy.release()

    def run(
        self,
        instruction: str | None = None,
        *,
        goal: str | None = None,
        tree: str | Path | None = None,
        approve: Approver | None = None,
    ) -> Result:
        """`plan`, then `execute`. Raises only InputError; every other outcome is in the result."""
        _ = self._context  # so that a bad world or fault is reported before the model loads
        calls_before, self._plan_s = self._model.calls if self._model else 0, 0.0
        try:
            result = self.execute(self.plan(instruction, goal=goal, tree=tree), approve)
        except (Refusal, Question, ModelError) as error:
            self._stop.clear()
            result = self._with_truth(Result.of_error(error))
        return replace(result, plan_s=self._plan_s, model_calls=self._model.calls - calls_before if self._model else 0)

    def stop(self) -> None:
        """Bring the robot to rest and cancel the run under way, or about to start. Safe from any thread or signal."""
        self._stop.set()

    def close(self) -> None:
        if self._model:
            self._model.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _execute(self, plan: Plan, approve: Approver | None) -> Result:
        if plan.premises != frozenset(self.facts):
            return Result("refused", "the facts have changed since this plan was verified; plan again")
        if plan.verdict.status == "rejected":
            return Result("failed", f"the tree is rejected: {plan.verdict}")
        if plan.verdict.status == "unproven" and not (approve and approve(self.read_back(plan))):
            return Result("question", f"the tree is unproven, so a person must approve it: {plan.verdict}")
        self._announce(plan, "")
        execution = Execution(self.domain, replace(self._context, facts=self.facts), self._emit, self._stop)
        return execution.run(plan, self._announce if self.options.recovery else None)

    def _announce(self, plan: Plan, cause: str) -> None:
        if self._listener:
            self._listener(Planned(self.read_back(plan), cause))

    def _emit(self, event: Event) -> None:
        if self._listener:
            self._listener(event)

    def _timed(self, make_plan: Callable[[], Plan]) -> Plan:
        started = time.perf_counter()
        try:
            return make_plan()
        finally:
            self._plan_s = time.perf_counter() - started

    def _with_truth(self, result: Result) -> Result:
        return replace(result, truth=self._simulator.truth()) if self._simulator else result

    @cached_property
    def _simulator(self) -> "Simulator | None":
        if self.options.dry_run:
            return None
        self._emit(Working("Starting the simulator", None))
        return start_simulator(self.options, self.domain)

    @cached_property
    def _context(self) -> Context:
        if self._simulator is None:
            return Context(self.domain.world, self.facts, StoppedClock())
        clock, pace = self._simulator.clock, self.options.pace
        return Context(self.domain.world, self.facts, PacedClock(clock, pace) if pace else clock, self._simulator.robot)

    @cached_property
    def _planner(self) -> IntentPlanner | XmlPlanner:
        self._model = self._model or self._model_choice.open(lambda *progress: self._emit(Working(*progress)))
        if self.options.planner == "intent":
            return IntentPlanner(self._model, self.domain, recovery=self.options.recovery)
        hardware = "a robot with the behaviors below" if self.options.library else ROBOTS[self.options.robot.lower()]
        return XmlPlanner(self._model, self.domain, hardware, recovery=self.options.recovery)
