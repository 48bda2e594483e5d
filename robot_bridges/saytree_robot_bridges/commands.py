"""Commands made of several ROS calls, as generators that the robot's clock takes further."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_robot_bridges.interlock import Interlock

Check = Callable[[], object]
"""Raises Failure to stop the command that it guards."""


def canceled() -> Failure:
    return Failure("canceled", "the command was canceled")


def require_share(share: float) -> float:
    """To Nav2 and to MoveIt, a limit of zero means none."""
    if not 0 < share <= 1:
        raise Failure("bad_speed", f"a share of the speed is above 0 and up to 1, not {share:g}", recoverable=False)
    return share


def until(is_so: Callable[[], object], timeout_s: float) -> Steps[bool]:
    """Wait, on the wall's clock, and say whether it came to be so."""
    deadline = time.monotonic() + timeout_s
    while not is_so():
        if time.monotonic() > deadline:
            return False
        yield None
    return True


class Outcome[Value]:
    """The part of a handle that keeps how it ended."""

    def __init__(self) -> None:
        self.outcome: tuple[Value] | Failure | None = None

    def result(self) -> Value:
        assert self.outcome is not None, "the command has not ended"
        if isinstance(self.outcome, Failure):
            raise self.outcome
        return self.outcome[0]


class Command[Value](Outcome[Value]):
    """To end early, it cancels what it waits for, lets that stop, and then raises the reason inside its work."""

    def __init__(self, work: Steps[Value], checks: tuple[Check, ...], lane: "Lane") -> None:
        super().__init__()
        self._work = work
        self._checks = checks
        self._lane = lane
        self._awaited: Handle[Any] | None = None
        self._ending: Failure | None = None
        self._is_told = False
        self._is_in_doubt = False

    def done(self) -> bool:
        self._lane.proceed()
        # A motion whose server never confirmed the stop is at rest only once a person has said so.
        self._is_in_doubt &= bool(self._lane.interlock.reason)
        return self.outcome is not None and not self._is_in_doubt

    def cancel(self) -> None:
        if self.outcome is None:
            self._end(canceled())

    def proceed(self) -> None:
        while self.outcome is None:
            try:
                for check in self._checks if self._ending is None else ():
                    check()
            except Failure as failure:
                self._end(failure)
            if self._awaited is not None and not self._awaited.done():
                return
            self._step()
            if self._awaited is None:
                return

    def _end(self, reason: Failure) -> None:
        if self._ending is None:
            self._ending = reason
            if self._awaited is not None:
                self._awaited.cancel()

    def _step(self) -> None:
        awaited, self._awaited = self._awaited, None
        try:
            if self._ending is None or self._is_told:
                self._awaited = next(self._work)
                return
            self._is_told = True
            stop = getattr(awaited, "outcome", None)
            if isinstance(stop, Failure) and stop.cause == "unstoppable":
                self._is_in_doubt = self._was_canceled()
            self._awaited = self._work.throw(self._ending)
        except StopIteration as end:
            self.outcome = self._ending or (end.value,)
        except Failure as failure:
            self.outcome = failure
            self._is_in_doubt |= failure.cause == "unstoppable" and self._was_canceled()
        except Exception as error:  # a message that makes no sense must fail this command, not block the next
            self.outcome = Failure("error", f"{type(error).__name__}: {error}", recoverable=False)

    def _was_canceled(self) -> bool:
        return self._ending is not None and self._ending.cause == "canceled"


class Lane:
    """Runs commands one after another, so that a new motion waits until the old one has stopped."""

    def __init__(self, interlock: Interlock, *checks: Check, on_idle: Callable[[], None] = lambda: None) -> None:
        self.interlock = interlock
        self._on_idle = on_idle
        self._checks = checks
        self._commands: deque[Command[Any]] = deque()

    def __bool__(self) -> bool:
        return bool(self._commands)

    def submit[Value](self, work: Steps[Value], *checks: Check) -> Command[Value]:
        command = Command(work, (*self._checks, *checks), self)
        self._commands.append(command)
        self.proceed()
        return command

    def proceed(self) -> None:
        while self._commands:
            self._commands[0].proceed()
            if self._commands[0].outcome is None:
                return
            self._commands.popleft()
            if not self._commands:
                self._on_idle()

    def cancel(self) -> None:
        for command in self._commands:
            command.cancel()
