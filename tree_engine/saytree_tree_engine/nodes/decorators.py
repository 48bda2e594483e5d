"""Decorators that change a child's result, or decide whether it is ticked."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from saytree_tree_engine.nodes.base import Decorator, TreeNode
from saytree_tree_engine.ports import ANY, REAL, SCRIPT, STATE, TEXT, TRUTH, WHOLE, Port, key_in
from saytree_tree_engine.scripting.values import TOLERANCE
from saytree_tree_engine.status import COMPLETED, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState

if TYPE_CHECKING:
    from saytree_tree_engine.runtime import Instance


class _Translating(Decorator):
    translation: ClassVar[dict[NodeState, NodeState]]

    def on_tick(self) -> NodeState:
        self.become(RUNNING)
        result = self.tick_child()
        return self.translation.get(result, result)


class Inverter(_Translating):
    translation: ClassVar = {SUCCESS: FAILURE, FAILURE: SUCCESS}


class ForceSuccess(_Translating):
    translation: ClassVar = {FAILURE: SUCCESS}


class ForceFailure(_Translating):
    translation: ClassVar = {SUCCESS: FAILURE}


class KeepRunningUntilFailure(_Translating):
    translation: ClassVar = {SUCCESS: RUNNING, SKIPPED: RUNNING}


class SubTree(Decorator):
    category = "SubTree"
    instance: Instance

    def on_tick(self) -> NodeState:
        if self.state is IDLE:
            self.become(RUNNING)
        return self.tick_child()


class RunOnce(Decorator):
    port_types: ClassVar = {"then_skip": TRUTH.defaulting("true")}
    remembers = ("outcome",)
    outcome = 0

    def on_tick(self) -> NodeState:
        if self.outcome:
            return SKIPPED if self.read_if_set("then_skip") else NodeState(self.outcome)
        self.become(RUNNING)
        if (result := self.tick_child()) in COMPLETED:
            self.outcome = result
        return result


class Precondition(Decorator):
    """Does not ask again until its child completes, not even after a halt."""

    port_types: ClassVar = {"if": SCRIPT, "else": STATE.defaulting("FAILURE")}
    remembers = ("is_open",)
    is_open = False

    def on_tick(self) -> NodeState:
        otherwise: NodeState = self.read("else")
        self.is_open = self.is_open or self.run_script("if", is_test=True)
        if not self.is_open:
            return otherwise
        result = self.tick_child()
        self.is_open = result not in COMPLETED
        return result


def is_updated(node: TreeNode) -> bool:
    """Whether the entry that the node's port names, with or without braces, is news to it."""
    entry = node.ports["entry"]
    return node.blackboard.take_update(key_in(entry, "entry") or entry, node.uid)


class SkipUnlessUpdated(Decorator):
    port_types: ClassVar = {"entry": ANY}
    otherwise: ClassVar[NodeState] = SKIPPED
    remembers = ("is_open",)
    is_open = False

    def on_tick(self) -> NodeState:
        self.is_open = self.is_open or is_updated(self)
        if not self.is_open:
            return self.otherwise
        result = self.tick_child()
        self.is_open = result is RUNNING
        return result

    def on_halt(self) -> None:
        super().on_halt()
        self.is_open = False


class WaitValueUpdate(SkipUnlessUpdated):
    otherwise = RUNNING


class BlackboardCheck(Decorator):
    """Format 3's test of two values, on every tick."""

    interrupts = True

    def on_tick(self) -> NodeState:
        self.become(RUNNING)
        first, second = self.read_if_set("value_A"), self.read_if_set("value_B")
        is_close = isinstance(first, float) and second is not None and abs(first - second) <= TOLERANCE
        if first is not None and (first == second or is_close):
            return self.tick_child()
        self.children[0].reset()
        mismatch: NodeState = self.read_if_set("return_on_mismatch")
        return mismatch


def blackboard_check(name: str, value: Port) -> type[BlackboardCheck]:
    ports = {"value_A": value, "value_B": value, "return_on_mismatch": STATE.defaulting("FAILURE")}
    return type(f"BlackboardCheck{name}", (BlackboardCheck,), {"port_types": ports})


VALUE_TYPES = {"Int": WHOLE, "Bool": TRUTH, "Double": REAL, "String": TEXT}
