"""The time of one tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from saytree_tree_engine.status import RUNNING

if TYPE_CHECKING:
    from saytree_tree_engine.nodes.timed import Timed

REHEARSED_TICK_S = 0.01


class Timers:
    """A clock that stands still while the tree is suspended."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._offset = 0.0
        self._frozen_at: float | None = None
        self._started: dict[Timed, float] = {}

    def now(self) -> float:
        return (self._clock() if self._frozen_at is None else self._frozen_at) + self._offset

    def start(self, node: Timed) -> None:
        self._started[node] = self.now()

    def has_run_out(self, node: Timed) -> bool:
        """A timer that was set before the run was cut off starts again."""
        assert node.wait_s is not None
        return self.now() >= self._started.setdefault(node, self.now()) + node.wait_s

    def before_tick(self) -> None:
        self.thaw()

    def thaw(self) -> None:
        if self._frozen_at is not None:
            self._offset -= self._clock() - self._frozen_at
            self._frozen_at = None

    def freeze(self) -> None:
        """Until the next tick."""
        if self._frozen_at is None:
            self._frozen_at = self._clock()


class RehearsedTimers(Timers):
    """In a dry run the clock stands still. Time passes with each tick instead, and a wait is cut short."""

    def before_tick(self) -> None:
        super().before_tick()
        now = self.now()
        ends = {node: at + (node.wait_s or 0) for node, at in self._started.items() if node.state is RUNNING}
        ends = {node: end for node, end in ends.items() if end > now}
        if any(not node.interrupts for node in ends):
            self._offset += min(ends.values()) - now + 1e-6
        elif ends:
            self._offset += REHEARSED_TICK_S
