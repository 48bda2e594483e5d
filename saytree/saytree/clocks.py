"""Clocks for runs that have no robot, or a simulated one that a person watches."""

import time

from saytree_behavior_lib.capabilities import Clock


class StoppedClock:
    """In a dry run nothing takes time."""

    def now(self) -> float:
        return 0.0

    def advance(self) -> None:
        pass


class PacedClock:
    """Holds a simulator to `pace` times real time. Time that it loses is not made up in a rush."""

    def __init__(self, clock: Clock, pace: float) -> None:
        self._clock = clock
        self._pace = pace
        self._due = 0.0

    def now(self) -> float:
        return self._clock.now()

    def advance(self) -> None:
        before = self._clock.now()
        self._clock.advance()
        self._due = max(self._due + (self._clock.now() - before) / self._pace, time.monotonic())
        time.sleep(max(0.0, self._due - time.monotonic()))
