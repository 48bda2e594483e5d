"""The latch that keeps a robot still until a person says that it may move."""

from collections.abc import Callable

from saytree_behavior_lib.capabilities import Failure


class Interlock:
    def __init__(self, on_trip: Callable[[str], None]) -> None:
        self.reason = ""
        """Why nothing may move, or empty."""
        self.conditions: list[Callable[[], str]] = []
        """Each says what forbids motion right now, or nothing. Asking one may trip the latch."""
        self._on_trip = on_trip

    def trip(self, reason: str) -> None:
        """Safe from any thread. The first reason stands."""
        if not self.reason:
            self.reason = reason
            self._on_trip(reason)

    def obstacle(self) -> str:
        """What no person's word can lift, such as a button that is still pressed."""
        return next(filter(None, [condition() for condition in self.conditions]), "")

    def release(self) -> str:
        """A person says that the robot may move. Gives what still forbids it, if anything does."""
        if not (obstacle := self.obstacle()):
            self.reason = ""
        return obstacle

    def check(self) -> None:
        obstacle = self.obstacle()
        if self.reason:
            raise Failure("stopped", f"{self.reason}; nothing moves until a person resumes", recoverable=False)
        if obstacle:
            raise Failure("stopped", obstacle, recoverable=False)
