"""Clocks: for a run that has no robot, for a simulated one that a person watches, and the check on any."""

import time
from collections.abc import Callable

from saytree_behavior_lib.capabilities import Clock
from saytree_behavior_lib.sleeper import Sleeper

MOST_STEP_BACK_S = 0.1
MOST_STEP_AHEAD_S = 10.0
FASTEST_PACE = 100
"""How much faster than real time a simulator in another process is taken to run, at most."""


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
        self.sleeper = Sleeper()

    def now(self) -> float:
        return self._clock.now()

    def advance(self) -> None:
        before = self._clock.now()
        self._clock.advance()
        self._due = max(self._due + (self._clock.now() - before) / self._pace, time.monotonic())
        self.sleeper.sleep(self._due - time.monotonic())


class CheckedClock:
    """Reports a jump of the robot's clock and leaves it out, since every timeout and every age is measured by it."""

    def __init__(self, clock: Clock, on_jump: Callable[[str], None]) -> None:
        self._clock = clock
        self._on_jump = on_jump
        self._offset = 0.0
        self._last = clock.now(), time.monotonic()

    def now(self) -> float:
        (last_s, last_real_s), self._last = self._last, (self._clock.now(), time.monotonic())
        passed_s, real_s = self._last[0] - last_s, self._last[1] - last_real_s
        if not -MOST_STEP_BACK_S <= passed_s <= MOST_STEP_AHEAD_S + FASTEST_PACE * real_s:
            self._offset -= passed_s
            self._on_jump(f"the robot's clock jumped {'ahead' if passed_s > 0 else 'back'} by {abs(passed_s):.1f} s")
        return self._last[0] + self._offset

    def advance(self) -> None:
        self._clock.advance()
        self.now()
