"""One robot in one world: give it instructions, goals or trees, one after another."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, Self

from saytree.controls import Controls
from saytree.events import Event, Listener, Planned, Working
from saytree.execution import Execution
from saytree.loading import load_domain
from saytree.options import Options
from saytree.planning import Planning
from saytree.platforms import Platform, open_platform
from saytree.read_back import Reader
from saytree.result import Result
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Handle
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, Question, Refusal
from saytree_behavior_lib.scene import Scene
from saytree_llm_planner.instruction import clean_instruction
from saytree_llm_planner.model import ModelError
from saytree_tree_engine.plan import Plan, plan_task, plan_tree
from saytree_tree_engine.task import Achieve, Task

Approver = Callable[[tuple[str, ...]], bool]
"""Shown a plan's read-back, says whether a person approves it. Asked on hardware, and of any unproven tree."""


class Mission:
    """The model and the robot start when they are first needed. Close the mission, or use it in `with`."""

    def __init__(
        self, options: Options | None = None, listener: Listener | None = None, platform: Platform | None = None
    ) -> None:
        """`platform` is a robot that the caller has already connected, in place of the one that the options name."""
        self.options = options = options or Options()
        self.domain = load_domain(options)
        self.facts = self.domain.starting_facts()
        """What the robot believes now."""
        self._listener = listener
        self._platform = platform
        self._planning = Planning(options, self.domain, self._emit)
        self._reader = Reader(self.domain)
        self._scene = Scene()
        self._stopping: list[Handle[Any]] = []
        self._plan_s = 0.0
        self._controls = Controls()
        self._busy = Lock()

    @property
    def platform(self) -> Platform:
        if self._platform is None:
            if not self.options.dry_run:
                self._emit(Working("Starting the robot", None))
            self._platform = open_platform(self.options, self.domain)
        return self._platform

    def plan(self, instruction: str | None = None, *, goal: str | None = None, tree: str | Path | None = None) -> Plan:
        """A tree and its verdict, from words, a goal formula, or a tree file with or without a goal. Nothing moves.

        Raises Refusal, Question, ModelError or InputError.
        """
        if (instruction is None) == (goal is None and tree is None):
            raise InputError("give an instruction, or else a goal, a tree or both")
        if instruction is not None:
            words = clean_instruction(instruction)
            planner = self._planning.planner()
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
        """Run a plan made since the robot last acted. A rejected tree never runs."""
        if not self._busy.acquire(blocking=False):
            return Result("refused", "the robot is busy with another plan")
        try:
            return self._with_truth(self._execute(plan, approve))
        finally:
            self._controls.clear()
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
        _ = self.platform  # so that a bad world or fault is reported before the model loads
        calls_before, self._plan_s = self._planning.model_calls, 0.0
        try:
            result = self.execute(self.plan(instruction, goal=goal, tree=tree), approve)
        except (Refusal, Question, ModelError) as error:
            self._controls.clear()
            result = self._with_truth(Result.of_error(error))
        return replace(result, plan_s=self._plan_s, model_calls=self._planning.model_calls - calls_before)

    def stop(self) -> None:
        """Bring the robot to rest and cancel the run under way, or about to start. Safe from any thread or signal."""
        self._controls.stopped = True

    def pause(self) -> None:
        """Bring the robot to rest until `resume`, which starts the interrupted behavior afresh."""
        self._controls.paused = True

    def resume(self) -> None:
        self._controls.paused = False

    def close(self) -> None:
        self._planning.close()
        if self._platform:
            self._platform.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _execute(self, plan: Plan, approve: Approver | None) -> Result:
        if plan.premises != frozenset(self.facts):
            return Result("refused", "the facts have changed since this plan was verified; plan again")
        if plan.verdict.status == "rejected":
            return Result("failed", f"the tree is rejected: {plan.verdict}")
        is_proven = plan.verdict.status == "proven"
        if (self.platform.is_hardware or not is_proven) and not (approve and approve(self.read_back(plan))):
            why = "this is a real robot" if is_proven else f"the tree is unproven ({plan.verdict})"
            return Result("question", f"{why}, so a person must approve the plan: {' '.join(self.read_back(plan))}")
        self._announce(plan, "")
        robot, clock = self.platform.robot, self.platform.clock
        context = Context(self.domain.world, self.facts, clock, robot, self._scene, stopping=self._stopping)
        execution = Execution(self.domain, context, self._emit, self._controls)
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
        return replace(result, truth=self.platform.truth())
