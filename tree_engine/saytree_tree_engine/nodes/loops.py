"""Decorators that run their child several times."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from saytree_tree_engine.nodes.base import Decorator
from saytree_tree_engine.ports import ANY, STATE, WHOLE, Port, key_in
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState
from saytree_tree_engine.tree import FOR_EVER


class Rounds(Decorator):
    """Runs its child again after `onward`. A round that took no time ends the tick."""

    onward: ClassVar[NodeState]
    remembers = ("rounds",)
    rounds = 0

    @property
    def limit(self) -> int:
        count: int = self.read(*self.port_types)
        return count

    def on_tick(self) -> NodeState:
        limit, child = self.limit, self.children[0]
        self.become(RUNNING)
        was_idle = False
        while self.rounds < limit or limit == FOR_EVER:
            if was_idle:
                self.tree.has_more = True
                return RUNNING
            was_idle = child.state is IDLE
            if (result := child.execute()) is RUNNING:
                return RUNNING
            child.reset()
            if result is not self.onward:
                self.rounds = self.rounds if result is SKIPPED else 0
                return result
            limit = self.limit if result is FAILURE else limit
            self.rounds += limit != FOR_EVER
        self.rounds = 0
        return self.onward

    def on_halt(self) -> None:
        super().on_halt()
        self.rounds = 0


class RetryUntilSuccessful(Rounds):
    port_types: ClassVar = {"num_attempts": WHOLE}
    onward = FAILURE


class Repeat(Rounds):
    port_types: ClassVar = {"num_cycles": WHOLE}
    onward = SUCCESS


class Loop(Decorator):
    """Runs its child once for each item of a queue. A deque in the blackboard is used up; anything else is copied."""

    remembers = ("items", "is_busy")
    items: tuple[Any, ...] | None = None
    is_busy = False

    @classmethod
    def check(cls, literals: Mapping[str, Any], children: int) -> None:
        cls._split(literals.get("queue", ""))

    def on_tick(self) -> NodeState:
        if self.state is IDLE:
            self.items, self.is_busy = None, False
        if not self.is_busy and not self._take_item():
            if_empty: NodeState = self.read("if_empty")
            return if_empty
        if self.state is IDLE:
            self.become(RUNNING)
        self.is_busy = True
        result = self.tick_child()
        self.is_busy = result is RUNNING
        return FAILURE if result is FAILURE else RUNNING

    def _take_item(self) -> bool:
        key = key_in(self.ports["queue"], "queue")
        queue = self.read("queue") if self.items is None or key is None else self.blackboard.get(key)
        if isinstance(queue, deque):
            if has_item := bool(queue):
                self.write("value", queue.popleft())
            return has_item
        if self.items is None:
            try:
                self.items = self._split(queue)
            except ValueError as error:
                raise self.error(f"queue: {error}") from error
        if has_item := bool(self.items):
            self.write("value", self.items[0])
            self.items = self.items[1:]
        return has_item

    @classmethod
    def _split(cls, queue: Any) -> tuple[Any, ...]:
        if isinstance(queue, str):
            queue = queue.removesuffix(";").split(";") if queue else []
        return tuple(map(cls.port_types["value"].convert, queue if isinstance(queue, list | tuple) else [queue]))


def loop(name: str, item: Port) -> type[Loop]:
    ports = {
        "queue": replace(ANY, direction="inout"),
        "if_empty": STATE.defaulting("SUCCESS"),
        "value": item.as_output(),
    }
    return type(f"Loop{name}", (Loop,), {"port_types": ports})
