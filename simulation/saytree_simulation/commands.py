"""Commands as generators, which the simulator's clock takes one tick further at a time."""

from collections import deque
from collections.abc import Generator
from contextvars import ContextVar
from typing import Any

from saytree_behavior_lib.capabilities import Failure

type Work[Value] = Generator[None, None, Value]
"""Yields once for each tick that it needs. To be canceled is to have `Canceled` raised at a yield."""


class Canceled(Failure):
    """Work may catch this to bring its motion to rest, and must then raise it again."""

    def __init__(self) -> None:
        super().__init__("canceled", "the command was canceled")


def pass_tick() -> Work[Canceled | None]:
    """Gives a cancel instead of raising it, for work that must first come to rest."""
    try:
        yield
    except Canceled as cancel:
        return cancel
    return None


def heed_cancel() -> None:
    """Raise `Canceled` now if another thread has canceled this work. For long sums, done while the robot is at rest."""
    if (command := _PROCEEDING.get()) and command.take_cancel():
        raise Canceled()


class Command[Value]:
    """The handle of some work."""

    def __init__(self, work: Work[Value]) -> None:
        self._work = work
        self._outcome: tuple[Value] | Failure | None = None
        self._cancel_asked = False
        self._cancel_sent = False

    def done(self) -> bool:
        return self._outcome is not None

    def result(self) -> Value:
        assert self._outcome is not None, "the command has not ended"
        if isinstance(self._outcome, Failure):
            raise self._outcome
        return self._outcome[0]

    def cancel(self) -> None:
        self._cancel_asked = True

    def take_cancel(self) -> bool:
        """Whether there is a cancel that the work has not been told of. The caller must tell it."""
        if is_news := self._cancel_asked and not self._cancel_sent:
            self._cancel_sent = True
        return is_news

    def proceed(self) -> None:
        before = _PROCEEDING.set(self)
        try:
            if self.take_cancel():
                self._work.throw(Canceled())
            else:
                next(self._work)
        except StopIteration as end:
            self._outcome = (end.value,)
        except Failure as failure:
            self._outcome = failure
        finally:
            _PROCEEDING.reset(before)


_PROCEEDING: ContextVar[Command[Any] | None] = ContextVar("proceeding", default=None)


class Queue:
    """Runs commands one after another, so that a new motion waits until the old one has stopped."""

    def __init__(self) -> None:
        self._commands: deque[Command[Any]] = deque()

    def submit[Value](self, work: Work[Value]) -> Command[Value]:
        command = Command(work)
        self._commands.append(command)
        return command

    def cancel(self) -> None:
        """Safe from any thread or signal."""
        for command in self._commands.copy():
            command.cancel()

    def proceed(self) -> None:
        if self._commands:
            self._commands[0].proceed()
            if self._commands[0].done():
                self._commands.popleft()
