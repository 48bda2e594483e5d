"""Nodes that wait. Their time is the tree's, and they notice it when they are ticked."""

from collections.abc import Mapping
from typing import Any, ClassVar

from saytree_tree_engine.nodes.base import Action, Decorator, TreeNode
from saytree_tree_engine.ports import REAL, UNSIGNED
from saytree_tree_engine.status import COMPLETED, FAILURE, IDLE, RUNNING, SUCCESS, NodeState


class Timed(TreeNode):
    remembers = ("wait_s", "is_over")
    wait_s: float | None = None
    """None while no timer is set."""
    is_over = False

    def _set_timer(self, seconds: float | None) -> None:
        self.wait_s, self.is_over = seconds, seconds == 0
        if seconds:
            self.tree.timers.start(self)

    def _has_waited(self) -> bool:
        self.is_over = self.is_over or self.tree.timers.has_run_out(self)
        return self.is_over

    def on_halt(self) -> None:
        super().on_halt()
        self._set_timer(None)


class Sleep(Timed, Action):
    port_types: ClassVar = {"msec": UNSIGNED}

    def on_start(self) -> NodeState:
        self._set_timer(self.read("msec") / 1000)
        return self.on_running() if self.is_over else RUNNING

    def on_running(self) -> NodeState:
        if not self._has_waited():
            return RUNNING
        self._set_timer(None)
        return SUCCESS


class Delay(Timed, Decorator):
    port_types: ClassVar = {"delay_msec": UNSIGNED}

    def on_tick(self) -> NodeState:
        if self.wait_s is None:
            self._set_timer(self.read("delay_msec") / 1000)
            return RUNNING
        if not self._has_waited():
            return RUNNING
        if (result := self.tick_child()) in COMPLETED:
            self._set_timer(None)
        return result


class Timeout(Timed, Decorator):
    """Halts its child, and fails, once the time is up. 0 is no limit."""

    port_types: ClassVar = {"msec": UNSIGNED}
    interrupts = True

    def on_tick(self) -> NodeState:
        if self.wait_s is None:
            self._set_timer(self.read("msec") / 1000)
            self.become(RUNNING)
        elif self.wait_s and self.children[0].state is RUNNING and self._has_waited():
            self.on_halt()
            return FAILURE
        if (result := self.tick_child()) in COMPLETED:
            self._set_timer(None)
        return result


class RateController(Timed, Decorator):
    """Nav2's: starts its child again only once a period has passed since it last succeeded."""

    port_types: ClassVar = {"hz": REAL.defaulting("10.0")}

    @classmethod
    def check(cls, literals: Mapping[str, Any], children: int) -> None:
        if not literals.get("hz", 1) > 0:
            raise ValueError("hz must be above 0")

    def on_tick(self) -> NodeState:
        if is_first := self.state is IDLE:
            if not (hz := self.read_if_set("hz")) > 0:
                raise self.error(f"hz is {hz:g}, and must be above 0")
            self._set_timer(1 / hz)
        self.become(RUNNING)
        if not (is_first or self.children[0].state is RUNNING or self._has_waited()):
            return RUNNING
        if (result := self.tick_child()) is SUCCESS:
            self._set_timer(self.wait_s)
        return result
