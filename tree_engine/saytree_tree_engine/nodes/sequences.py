"""Controls that take their children in order."""

from typing import ClassVar

from py_trees import composites

from saytree_tree_engine.nodes.base import MANY, Control
from saytree_tree_engine.ports import TRUTH
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState


class _InOrder(Control):
    """Goes on to the next child after `onward`, and stays with one that is RUNNING."""

    onward: ClassVar[NodeState]
    yields: ClassVar[bool] = False
    """Whether it ends the tick after a child that took no time, so that a parent can interrupt it."""
    remembers: ClassVar[tuple[str, ...]] = ("index", "skipped")
    memory = True
    index = 0
    skipped = 0

    def on_tick(self) -> NodeState:
        if self.state is IDLE:
            self.skipped = 0
        self.become(RUNNING)
        return self._tick_up_to(len(self.children))

    def _tick_up_to(self, end: int) -> NodeState:
        children, onward = self.children, self.onward
        while self.index < end:
            child = children[self.index]
            was_idle = child.state is IDLE
            result = child.execute()
            if result is RUNNING:
                return RUNNING
            if result is SKIPPED:
                self.skipped += 1
            elif result is not onward:
                return self._cut_short(result)
            self.index += 1
            if self.yields and was_idle and result is onward and self.index < end:
                self.tree.has_more = True
                return RUNNING
        result = SKIPPED if self.skipped == end else onward
        self.reset_children()
        self.index = self.skipped = 0
        return result

    def _cut_short(self, result: NodeState) -> NodeState:
        self.reset_children()
        self.index = 0
        return result


class Sequence(_InOrder, composites.Sequence):
    onward = SUCCESS


class Fallback(_InOrder, composites.Selector):
    onward = FAILURE


class AsyncSequence(Sequence):
    yields = True


class AsyncFallback(Fallback):
    yields = True


class SequenceWithMemory(AsyncSequence):
    """Keeps its place through a failure and through a halt."""

    def on_halt(self) -> None:
        self.reset_children()

    def _cut_short(self, result: NodeState) -> NodeState:
        for child in self.children[self.index :]:
            child.reset()
        return result


class TryCatch(Sequence):
    """A Sequence of all but the last child, which cleans up after a failure."""

    port_types: ClassVar = {"catch_on_halt": TRUTH.defaulting("false")}
    arity = (2, MANY)
    remembers = ("index", "skipped", "is_catching")
    is_catching = False

    def on_tick(self) -> NodeState:
        if self.state is IDLE:
            self.skipped, self.is_catching = 0, False
        self.become(RUNNING)
        if not self.is_catching:
            if (result := self._tick_up_to(len(self.children) - 1)) is not FAILURE:
                return result
            self.is_catching = True
        if self.children[-1].execute() is RUNNING:
            return RUNNING
        self.is_catching = False
        return self._cut_short(FAILURE)

    def on_halt(self) -> None:
        if not self.is_catching and self.read_if_set("catch_on_halt"):
            self.reset_children()
            self.children[-1].execute()
        self.start_over()


class Reactive(Control):
    """Starts from the first child on every tick, and halts the others as soon as one is RUNNING."""

    onward: ClassVar[NodeState]
    interrupts = True
    memory = False

    def on_tick(self) -> NodeState:
        self.become(RUNNING)
        outcome, onward = SKIPPED, self.onward
        for child in self.children:
            result = child.execute()
            if result is RUNNING:
                for other in self.children:
                    if other.state is not IDLE and other is not child:
                        other.reset()
                return RUNNING
            if result is SKIPPED:
                child.reset()
            elif (outcome := result) is not onward:
                break
        self.reset_children()
        return outcome


class ReactiveSequence(Reactive, composites.Sequence):
    onward = SUCCESS


class ReactiveFallback(Reactive, composites.Selector):
    onward = FAILURE
