"""What a run has spent: time on the robot's clock, time planning, and calls of the model."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Totals(NamedTuple):
    robot_s: float = 0.0
    model_calls: int = 0
    plan_s: float = 0.0

    def less(self, other: "Totals") -> "Totals":
        robot_s = round(self.robot_s - other.robot_s, 3)
        return Totals(robot_s, self.model_calls - other.model_calls, self.plan_s - other.plan_s)


class Ledger:
    def __init__(self, model_calls: Callable[[], int], dialogue_s: Callable[[], float]) -> None:
        self.running_s = 0.0
        """On the robot's clock, for the plan under way."""
        self._model_calls = model_calls
        self._dialogue_s = dialogue_s
        self._ended_s = self._plan_s = 0.0
        self._zero = self._at_last_end = Totals()

    def totals(self) -> Totals:
        """Over the whole run, earlier sittings included."""
        return self._since_opened().less(self._zero)

    def go_on_from(self, earlier: Totals) -> None:
        self._zero = Totals().less(earlier)

    def begin_run(self) -> None:
        """Count from the end of the last plan, so that the planning of the next one is included."""
        self._zero = self._at_last_end

    def end_plan(self, robot_s: float) -> None:
        self._ended_s, self.running_s = self._ended_s + robot_s, 0.0
        self._at_last_end = self._since_opened()

    @contextmanager
    def planning(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self._plan_s += time.perf_counter() - started

    def _since_opened(self) -> Totals:
        return Totals(self._ended_s + self.running_s, self._model_calls(), self._plan_s + self._dialogue_s())
