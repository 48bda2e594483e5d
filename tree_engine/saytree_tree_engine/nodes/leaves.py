"""The built-in leaves that take no time, and the stand-ins for nodes that are not known."""

from dataclasses import replace
from typing import ClassVar

from saytree_tree_engine.nodes.base import Control, TreeNode
from saytree_tree_engine.nodes.decorators import is_updated
from saytree_tree_engine.ports import ANY, SCRIPT, TEXT, key_in, literal_value
from saytree_tree_engine.status import FAILURE, SUCCESS, NodeState


class AlwaysSuccess(TreeNode):
    def on_tick(self) -> NodeState:
        return SUCCESS


class AlwaysFailure(TreeNode):
    def on_tick(self) -> NodeState:
        return FAILURE


class Script(TreeNode):
    port_types: ClassVar = {"code": SCRIPT}

    def on_tick(self) -> NodeState:
        self.run_script("code")
        return SUCCESS


class ScriptCondition(TreeNode):
    category = "Condition"
    port_types: ClassVar = {"code": SCRIPT}

    def on_tick(self) -> NodeState:
        return SUCCESS if self.run_script("code", is_test=True) else FAILURE


class SetBlackboard(TreeNode):
    port_types: ClassVar = {"value": ANY, "output_key": replace(TEXT, direction="inout")}

    def on_tick(self) -> NodeState:
        key, source = self.read("output_key"), key_in(self.ports["value"], "value")
        if source is not None and source in self.blackboard and self.blackboard.get(source) is None:
            return FAILURE
        value = self.read("value")
        if isinstance(value, str) and isinstance(self.blackboard.get(key), int | float):
            value = literal_value({"true": "1", "false": "0"}.get(value, value))
            if isinstance(value, str):
                raise self.error(f"value: {key} holds a number, and {value!r} is none")
        self.blackboard[key] = value
        return SUCCESS


class UnsetBlackboard(TreeNode):
    port_types: ClassVar = {"key": TEXT}

    def on_tick(self) -> NodeState:
        self.blackboard.entries.pop(self.read("key"), None)
        return SUCCESS


class WasEntryUpdated(TreeNode):
    port_types: ClassVar = {"entry": ANY}

    def on_tick(self) -> NodeState:
        return SUCCESS if is_updated(self) else FAILURE


class Stub(TreeNode):
    def on_tick(self) -> NodeState:
        raise self.error("code is not known: a stub can be shown, but not run")


class StubControl(Stub, Control):
    pass
