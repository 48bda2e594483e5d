"""The base of every behavior: a py_trees node that runs a generator and keeps its contract."""

import traceback
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from saytree_behavior_lib.capabilities import Clock, Failure, Handle, Robot
from saytree_behavior_lib.contract import Contract, Step
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.scene import Scene
from saytree_behavior_lib.world import World

type Steps[Value] = Generator[Handle[Any] | None, None, Value]
"""Work spread over ticks. Yield a handle to resume once it is done, or None to resume on the next tick."""


def wait[Value](handle: Handle[Value]) -> Steps[Value]:
    """`yield from wait(command)` gives the command's result, or raises its Failure."""
    yield handle
    return handle.result()


@dataclass(frozen=True, slots=True)
class StepEvent:
    kind: Literal["started", "succeeded", "failed", "halted", "waiting"]
    node: "Behavior"
    failure: Failure | None = None
    reason: str = ""
    """Why it is waiting."""

    @property
    def step(self) -> Step:
        return self.node.step


@dataclass
class Context:
    """All that the behaviors of one robot share. `robot` is None in a dry run."""

    world: World
    facts: Facts
    clock: Clock
    robot: Robot | None = None
    scene: Scene = field(default_factory=Scene)
    emit: Callable[[StepEvent], None] = lambda event: None
    hold: Callable[[Step, bool], str | None] = lambda step, is_under_way: None
    """Asked on every tick why a step must wait. One that is under way is stopped, and later started afresh."""
    is_ending: Callable[[], bool] = lambda: False
    """Whether the run is being stopped. From then on no behavior starts, even within the same tick."""
    stopping: list[Handle[Any]] = field(default_factory=list)

    def at_rest(self) -> bool:
        """Whether every canceled command has stopped."""
        self.stopping[:] = [handle for handle in self.stopping if not handle.done()]
        return not self.stopping


class Behavior(Behaviour):
    """Subclasses give a `contract` and write `run`. Preconditions, effects, timeouts and cancelling are done here."""

    contract: ClassVar[Contract]

    def __init__(self, step: Step, context: Context) -> None:
        super().__init__(str(step))
        self.step = step
        self.ports = step.ports
        self.context = context
        self._work: Steps[None] | None = None
        self._awaited: Handle[Any] | None = None
        self._deadline = 0.0
        self._is_under_way = False

    @property
    def robot(self) -> Robot:
        assert self.context.robot is not None, "a dry run uses no behavior's own code"
        return self.context.robot

    def run(self) -> Steps[None] | None:
        """Do the work. Returning is success, and raising Failure is failure. Work done in one tick needs no yield.

        This default is the dry run: an action succeeds, and a condition reports what is believed.
        """
        if self.step.senses is not None and not self.context.facts.holds(self.step.senses):
            raise Failure("false", f"{self.step.senses} does not hold")
        return None

    def watch(self) -> None:
        """Called on every tick before `run` goes on. Raise Failure to stop the motion under way."""

    def initialise(self) -> None:
        self.feedback_message = ""
        self._deadline = self.context.clock.now() + self.step.contract.timeout_s
        self._work = self._guarded_run()

    def update(self) -> Status:
        try:
            if self._is_held() or not self._proceed():
                return Status.RUNNING
        except Failure as failure:
            return self._fail(failure)
        except Exception as error:  # a bug in one behavior must stop the robot, not the process that would stop it
            message = f"{type(error).__name__}: {error} ({self._place_of(error)})"
            return self._fail(Failure("error", message, recoverable=False))
        self._is_under_way = False
        self.context.facts.apply(self.step.effect)
        self.context.emit(StepEvent("succeeded", self))
        return Status.SUCCESS

    def terminate(self, new_status: Status) -> None:
        if self._awaited is not None:
            self._awaited.cancel()
            self.context.stopping.append(self._awaited)
            self._awaited = None
        if self._work is not None:
            with suppress(Exception):  # its clean-up may be at fault too, and other behaviors must still be halted
                self._work.close()
            self._work = None
        # py_trees also calls this on nodes that have already ended.
        if self._is_under_way:
            self._is_under_way = False
            self.context.emit(StepEvent("halted", self))

    def _is_held(self) -> bool:
        reason = self.context.hold(self.step, self._is_under_way) or ""
        if reason:
            is_news = reason != self.feedback_message
            self.terminate(Status.INVALID)
            self.initialise()
            if is_news:
                self.context.emit(StepEvent("waiting", self, reason=reason))
        self.feedback_message = reason
        return bool(reason)

    def _guarded_run(self) -> Steps[None]:
        while self.context.is_ending() or not self.context.at_rest():
            yield None
        # The verifier proves this of the contracts; the world may still have surprised a sensor since.
        if not self.context.facts.holds(self.step.requires):
            raise Failure("precondition", f"it needs {self.step.requires}")
        self._is_under_way = True
        self.context.emit(StepEvent("started", self))
        while self.context.is_ending():  # as when the start could not be journalled
            yield None
        yield from self.run() or ()

    def _proceed(self) -> bool:
        """Take the work as far as it goes without waiting, and say whether it has ended."""
        assert self._work is not None
        if self.context.clock.now() > self._deadline:
            raise Failure("timeout", f"not done after {self.step.contract.timeout_s:g} s")
        self.watch()
        if self._awaited is not None and not self._awaited.done():
            return False
        self._awaited = None
        try:
            self._awaited = next(self._work)
        except StopIteration:
            return True
        return False

    def _place_of(self, error: Exception) -> str:
        """The last line of the behavior's own code, and not of a library that it called."""
        frames = list(traceback.walk_tb(error.__traceback__))
        own = [each for each in frames if each[0].f_globals.get("__name__") == type(self).__module__]
        frame, line = (own or frames)[-1]
        return f"{Path(frame.f_code.co_filename).name}:{line}"

    def _fail(self, failure: Failure) -> Status:
        self._is_under_way = False
        if change := self.step.failures.get(failure.cause):
            self.context.facts.apply(change)
        self.feedback_message = str(failure)
        self.context.emit(StepEvent("failed", self, failure))
        return Status.FAILURE
