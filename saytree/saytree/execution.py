"""Running one approved plan: tick, sense the goal again, replan if need be, and always leave the robot at rest."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import count

from py_trees.behaviour import Behaviour
from py_trees.common import Status as NodeStatus

from saytree.clocks import StoppedClock
from saytree.controls import Controls
from saytree.events import Compiled, Listener, Paused, Stepped, Ticked
from saytree.garbage import full_collections_put_off
from saytree.hangs import HangGuard
from saytree.progress import Progress
from saytree.result import STOPPED, Result, Status
from saytree_behavior_lib.behavior import Context, StepEvent
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula, all_of, literals
from saytree_tree_engine.checkpoints import Checkpoint
from saytree_tree_engine.compiler import compile_tree
from saytree_tree_engine.continuation import position_of
from saytree_tree_engine.ends import ends_of
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.search import NoPlan
from saytree_tree_engine.status import SKIPPED
from saytree_tree_engine.task import Perform, Task
from saytree_tree_engine.tree import Builtin, Call, Holds, Kind, Node

MAX_REPLANS = 3
STOPPING_TIME_S = 10.0
STILL_POLL_S = 0.02
WRITTEN_TICKS_REHEARSED = 2000
"""A tree that was not synthesized may take very long, or never end."""


def _always() -> bool:
    return True


def _never() -> bool:
    return False


class Execution:
    def __init__(
        self, domain: Domain, context: Context, listener: Listener, controls: Controls, speed: float = 1.0
    ) -> None:
        self.progress = progress = Progress(context.facts, speed)
        self.is_standing_still = False
        self._domain = domain
        self._context = replace(context, emit=self._on_step, is_ending=lambda: controls.stopped or progress.hopeless)
        self._listener = listener
        self._controls = controls
        self._started_s = context.clock.now()
        self._plan: Plan | None = None
        self._stage: tuple[Behaviour, Checkpoint] | None = None
        self._guard = HangGuard()

    def run(self, plan: Plan) -> Result:
        """A tree that fails is not replaced."""
        return self.result(*self.pursue(plan))

    def result(self, status: Status, message: str) -> Result:
        if not self._context.at_rest():
            status, message = "failed", f"the robot was still moving {STOPPING_TIME_S:g} s after it was told to stop"
        progress = self.progress
        message = "; ".join(filter(None, (message, *progress.answers)))
        return Result(status, message, robot_s=self._elapsed(), recoveries=progress.recoveries, steps=progress.records)

    def run_beside(self, step: Step) -> bool:
        """Tick a behavior that moves nothing, while a tree goes on running. Says whether that saw it through."""
        node = compile_tree(Call(step, ""), self._domain.library, replace(self._context, hold=lambda *_: None))
        node.tick_once()
        succeeded = node.status is NodeStatus.SUCCESS
        node.stop(NodeStatus.INVALID)
        return succeeded

    def pursue(
        self,
        plan: Plan,
        on_replan: Callable[[Plan, str], None] | None = None,
        go_on: Callable[[], bool] = _always,
        must_wait: Callable[[], bool] = _never,
    ) -> tuple[Status, str]:
        """See a plan through, and without `on_replan` no other. It is `unfinished` if `go_on` said no."""
        for replans_left in range(MAX_REPLANS, -1, -1):
            self._plan = plan
            root = self.tick_to_end(plan.root, go_on=go_on, must_wait=must_wait)
            self._plan = None
            checkpoint = _last_checkpoint(plan, root)
            is_at_end = checkpoint and not checkpoint.stages  # a forced result can end a tree anywhere
            goal = (
                all_of(checkpoint.standing)
                if checkpoint and is_at_end
                else plan.goal or ends_of(self.progress.succeeded)
            )
            if root.status is NodeStatus.SUCCESS and self._context.facts.holds(goal):
                sensing = self.tick_to_end(self._sensing(goal), shown=False, go_on=go_on, must_wait=must_wait)
                if sensing.status is NodeStatus.SUCCESS:
                    return "succeeded", ""
            if self._controls.stopped:
                return "canceled", STOPPED
            if not (self.progress.hopeless or go_on()):
                return "unfinished", ""
            if root.tree.error:
                return "failed", str(root.tree.error)
            cause = self.progress.trouble or _shortfall(root, goal)
            if self.progress.hopeless or not (on_replan and replans_left and checkpoint and plan.task):
                break
            try:
                task = checkpoint.task(plan.task.never)
                plan = plan_task(self._domain, self._context.facts, task, avoid=self.progress.exhausted())
            except NoPlan as error:
                return "failed", str(error)
            if plan.verdict.status != "proven":
                return "failed", f"{cause}; the new plan is {plan.verdict.status}: {plan.verdict.reason}"
            on_replan(plan, cause)
        return "failed", cause

    def tick_to_end(
        self,
        tree: Node,
        *,
        shown: bool = True,
        go_on: Callable[[], bool] = _always,
        must_wait: Callable[[], bool] = _never,
    ) -> TreeNode:
        """Or until a stop, or until `go_on`, which is asked before each tick, says no. The robot ends at rest.

        While `must_wait` says so the robot stands still, as in a pause, and `go_on` is still asked.
        """
        root, controls = compile_tree(tree, self._domain.library, self._context), self._controls
        if shown:
            self._listener(Compiled(root, partial(self._stand_still, root)))
        try:
            with self._guard.watching() if self._context.robot else nullcontext(), full_collections_put_off():
                while not self._context.is_ending() and go_on():
                    if controls.paused:
                        self._pause(root, go_on)
                    elif must_wait():
                        self._stand_still(root, lambda: go_on() and must_wait() and not controls.paused)
                    elif self._tick(root, shown) is NodeStatus.RUNNING:
                        self._context.clock.advance()
                    else:
                        return root
            root.stop(NodeStatus.INVALID)
        except BaseException:
            root.stop(NodeStatus.INVALID)
            raise
        finally:
            self._come_to_rest()
        return root

    def _tick(self, root: TreeNode, shown: bool) -> NodeStatus:
        self._guard.tick = object()
        try:
            root.tick_once()
        finally:
            self._guard.tick = None
        if shown:
            self._listener(Ticked(self._elapsed(), root))
        return root.status

    def _sensing(self, goal: Formula) -> Node:
        """Reads the sensors once more. A fact that the goal rests on must be found true, not merely believed."""
        support = all_of(literal.atom for literal in self._context.facts.witness(goal) if literal.positive)
        excluded = all_of(literal.atom for literal in literals(goal) if not literal.positive)
        must_find, must_run = self._domain.sensors(support), self._domain.sensors(excluded)
        # What was believed from the start has not been seen yet, and may be out of view.
        seen = set(self.progress.succeeded)
        looks = [step for sensor in must_find if sensor not in seen for step in self._domain.confirmations(sensor)]
        checks: list[Node] = [Builtin(Kind.FORCE_SUCCESS, "", "", (Call(step, ""),)) for step in looks + must_run]
        checks += [Call(sensor, "") for sensor in must_find]
        return Builtin(Kind.SEQUENCE, "Sense the goal again", "", (*checks, Holds(goal, "")))

    def _pause(self, root: TreeNode, go_on: Callable[[], bool]) -> None:
        def is_paused() -> bool:
            go_on()
            return self._controls.paused

        self._stand_still(root, _never)
        self._listener(Paused(self._elapsed(), True))
        self._stand_still(root, is_paused)
        self._listener(Paused(self._elapsed(), False))

    def _stand_still(self, root: TreeNode, goes_on: Callable[[], bool]) -> None:
        """Halt only the behaviors. Every node keeps its place, and they start afresh afterwards."""
        root.tree.suspend()
        tick, self._guard.tick = self._guard.tick, None
        self._come_to_rest()
        self.is_standing_still = True
        try:
            while not self._controls.stopped and goes_on():
                due = time.monotonic() + STILL_POLL_S
                self._context.clock.advance()
                time.sleep(max(0.0, due - time.monotonic()))
        finally:
            self.is_standing_still, self._guard.tick = False, tick
            root.tree.resume()

    def _come_to_rest(self) -> None:
        deadline = self._context.clock.now() + STOPPING_TIME_S
        while not self._context.at_rest() and self._context.clock.now() < deadline:
            self._context.clock.advance()

    def _on_step(self, event: StepEvent) -> None:
        self._guard.tick = self._guard.tick and object()
        is_recovery, plan = self.progress.record(event), self._plan
        task_left = self._task_left(plan, event) if plan else None
        position = position_of(event.node) if plan and not plan.task else None
        self._listener(Stepped(self._elapsed(), event, is_recovery, self.progress.speed, task_left, position))

    def _task_left(self, plan: Plan, event: StepEvent) -> Task | None:
        if not (plan.task and plan.synthesis):
            return None
        node: Behaviour = event.node
        while node.name not in plan.synthesis.checkpoints and node.parent:
            node = node.parent
        if self._stage is None or self._stage[0] is not node:
            self._stage = node, plan.synthesis.checkpoints[node.name]
        checkpoint = self._stage[1]
        if event.kind == "succeeded" and checkpoint.stages[:1] == (Perform(event.step),):
            checkpoint = replace(checkpoint, stages=checkpoint.stages[1:])
        return checkpoint.task(plan.task.never)

    def _elapsed(self) -> float:
        return self._context.clock.now() - self._started_s


def rehearse(domain: Domain, plan: Plan) -> Progress:
    """What a plan does if nothing fails, by the contracts alone."""
    context = Context(domain.world, Facts(plan.premises), StoppedClock())
    execution = Execution(domain, context, lambda event: None, Controls())
    ticks = count()
    status, _ = execution.pursue(plan, go_on=lambda: plan.task is not None or next(ticks) < WRITTEN_TICKS_REHEARSED)
    execution.progress.is_cut_short = status == "unfinished"
    return execution.progress


def _shortfall(root: TreeNode, goal: Formula) -> str:
    """Why a tree in which no behavior failed has not succeeded."""
    if root.status is NodeStatus.SUCCESS:
        return f"{goal} could not be confirmed"
    if root.result is SKIPPED:
        return "the whole tree was skipped"
    return f"the tree failed at {(root.tip() or root).name}"


def _last_checkpoint(plan: Plan, root: Behaviour) -> Checkpoint | None:
    """How far a synthesized tree got."""
    checkpoints = plan.synthesis.checkpoints if plan.synthesis else {}
    started = {node.name for node in root.iterate() if node.status is not NodeStatus.INVALID}
    return next((checkpoints[name] for name in reversed(list(checkpoints)) if name in started), None)
