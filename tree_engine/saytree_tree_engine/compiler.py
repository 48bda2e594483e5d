"""A loaded tree to py_trees nodes that run a robot's behaviors."""

from dataclasses import replace

from py_trees.common import Status

from saytree_behavior_lib.behavior import Behavior, Context, StepEvent
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import Library
from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import CallNode, FactCheck
from saytree_tree_engine.nodes.functions import tick_behaviour
from saytree_tree_engine.runtime import Tree
from saytree_tree_engine.status import RUNNING, NodeState
from saytree_tree_engine.timers import RehearsedTimers, Timers
from saytree_tree_engine.tree import Call, Holds, Node, OpenCall


def compile_tree(node: Node, library: Library, context: Context) -> TreeNode:
    """Build the py_trees nodes. With no robot in the context, each behavior is its contract alone."""

    def leaf(definition: Holds | Call | OpenCall, tree: Tree, board: Blackboard) -> TreeNode:
        if isinstance(definition, Holds):
            return FactCheck(definition, tree, board, context.facts.holds)
        code = Behavior if context.robot is None else library.code.get(definition.tag)
        if code is None:
            raise InputError(
                f"{definition.tag} has a contract but no code: give it a `class`, or use --dry-run",
                library.where("behaviors", definition.tag),
            )
        return BehaviorNode(definition, tree, board, code, context)

    timers = (RehearsedTimers if context.robot is None else Timers)(context.clock.now)
    return Tree(node, timers, robot_leaves=leaf, raises=False).root


class BehaviorNode(CallNode):
    """Runs a behavior, which has this node as its parent."""

    def __init__(
        self, definition: Call | OpenCall, tree: Tree, board: Blackboard, code: type[Behavior], context: Context
    ) -> None:
        super().__init__(definition, tree, board)
        self._code = code
        self._context = context
        self._behavior: Behavior | None = None
        self._last_answer: object = None

    @property
    def feedback_message(self) -> str:
        return self._behavior.feedback_message if self._behavior else ""

    @feedback_message.setter
    def feedback_message(self, message: str) -> None:
        if self._behavior:
            self._behavior.feedback_message = message

    def begin(self, step: Step) -> NodeState:
        if self._behavior is None or self._behavior.step != step:
            self._behavior = self._code(step, self._context)
            self._behavior.parent, self.name = self, str(step)
        return self._monitor(self._behavior) if self.is_monitor else self.proceed(step)

    def proceed(self, step: Step) -> NodeState:
        assert self._behavior is not None
        return tick_behaviour(self._behavior)

    def cancel(self) -> None:
        if self._behavior:
            self._behavior.stop(Status.INVALID)

    def _monitor(self, behavior: Behavior) -> NodeState:
        """Start it, and report it only if its answer is not that of the tick before."""
        events: list[StepEvent] = []
        behavior.context = replace(self._context, emit=events.append)
        if is_guarding := self.is_guarding():
            # Were it to wait, as for a canceled motion to stop, a reactive parent would halt the branch.
            behavior.context = replace(behavior.context, stopping=[], hold=lambda *_: None, is_ending=lambda: False)
        try:
            result = tick_behaviour(behavior)
        finally:
            behavior.context = self._context
        answer = [(event.step, event.kind, event.failure and event.failure.cause) for event in events]
        if result is RUNNING or self._last_answer != (self.tree.ticks - 1, answer):
            for event in events:
                self._context.emit(event)
        self._last_answer = (self.tree.ticks, answer)
        if result is RUNNING and is_guarding:
            raise self.error("answer takes more than one tick, so it cannot guard a running branch; use a Parallel")
        return result
