"""What behaviors may ask of a robot. A command returns at once, with a handle to poll and cancel."""

from typing import Protocol, TypeVar

Value_co = TypeVar("Value_co", covariant=True)


class Failure(Exception):
    """Why a command or a behavior did not succeed: a cause for code, and a message for people."""

    def __init__(self, cause: str, message: str, *, recoverable: bool = True) -> None:
        super().__init__(message)
        self.cause = cause
        self.recoverable = recoverable


class Handle(Protocol[Value_co]):
    """A command under way. No method blocks."""

    def done(self) -> bool:
        """Whether it has ended. After `cancel`, whether the motion has come to rest."""

    def result(self) -> Value_co:
        """What it produced, once done. Raises Failure if it failed or was canceled."""

    def cancel(self) -> None:
        """Ask it to stop. Harmless once it is done; never touches a later command."""


class Clock(Protocol):
    """The robot's time. The executor alternates between ticking the tree and `advance`."""

    def now(self) -> float:
        """Seconds since some fixed moment."""

    def advance(self) -> None:
        """Let one tick period pass: a simulator steps its physics, and hardware sleeps."""


class Robot(Protocol):
    """The capabilities of a robot."""
