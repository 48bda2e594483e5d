"""Nav2's control nodes."""

from typing import ClassVar

from py_trees import composites

from saytree_tree_engine.nodes.base import Control
from saytree_tree_engine.ports import TRUTH, WHOLE
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState

LONGEST_TICK = 10_000
"""Nodes ticked, after which a RecoveryNode leaves its next round to the next tick, so that a stop is heard."""


class _Selecting(Control, composites.Selector):
    memory = True

    def _end(self, result: NodeState) -> NodeState:
        self.start_over()
        self.become(IDLE)
        return result


class RecoveryNode(_Selecting):
    """After each failure of the first child, runs the second, and if that succeeds tries the first again."""

    port_types: ClassVar = {"number_of_retries": WHOLE.defaulting("1")}
    arity = (2, 2)
    remembers = ("is_recovering", "retries")
    is_recovering = False
    retries = 0

    def on_tick(self) -> NodeState:
        limit = self.read_if_set("number_of_retries")
        self.become(RUNNING)
        while self.retries <= limit:
            child = self.children[self.is_recovering]
            if (result := child.execute()) is RUNNING:
                return RUNNING
            if result is FAILURE if self.is_recovering else result is not FAILURE or self.retries == limit:
                return self._end(result)
            child.reset()
            self.is_recovering = not self.is_recovering
            if result is SKIPPED:
                return FAILURE
            self.retries += result is SUCCESS
            if result is SUCCESS and len(self.tree.ticked) > LONGEST_TICK:
                return RUNNING
        return self._end(FAILURE)


class RoundRobin(_Selecting):
    """A Fallback that starts, next time, after the child that succeeded."""

    port_types: ClassVar = {"wrap_around": TRUTH.defaulting("false")}
    remembers = ("index", "failures")
    index = 0
    failures = 0

    def on_tick(self) -> NodeState:
        self.become(RUNNING)
        total, skipped = len(self.children), 0
        while self.failures + skipped < total:
            if (result := self.children[self.index].execute()) is RUNNING:
                return RUNNING
            self.index = (self.index + 1) % total
            self.failures += result is FAILURE
            skipped += result is SKIPPED
            if self.index == 0 and not self.read_if_set("wrap_around"):
                break
            if result is SUCCESS:
                self.failures = 0
                self.reset_children()
                return SUCCESS
        return self._end(SKIPPED if skipped == total else FAILURE)


class PipelineSequence(Control, composites.Sequence):
    """A Sequence that goes on ticking the children before the furthest one that is RUNNING."""

    remembers = ("furthest",)
    interrupts = True
    memory = False
    furthest = 0

    def on_tick(self) -> NodeState:
        outcome, skipped = SUCCESS, 0
        for index, child in enumerate(self.children):
            result = child.execute()
            skipped += result is SKIPPED
            if result is RUNNING and index >= self.furthest:
                self.furthest = index
                return RUNNING
            if result is FAILURE:
                outcome = FAILURE
                break
        self.start_over()
        return SKIPPED if skipped == len(self.children) else outcome
