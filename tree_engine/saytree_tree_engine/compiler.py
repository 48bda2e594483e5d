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
        self._held_back: list[StepEvent] = []
        self._last_answer = (-1, "")

    @property
    def feedback_message(self) -> str:
        return self._behavior.feedback_message if self._behavior else ""

    @feedback_message.setter
    def feedback_message(self, message: str) -> None:
        if self._behavior:
            self._behavior.feedback_message = message

    def begin(self, step: Step) -> NodeState:
        if self._behavior is None or self._behavior.step != step:
            context = self._context
            if self.is_monitor:
                # Were it to wait, as for a canceled motion to stop, a reactive parent would halt its siblings.
                context = replace(context, emit=self._emit_if_news, stopping=[], hold=lambda *_: None)
                context.is_ending = lambda: False
            self._behavior = self._code(step, context)
            self._behavior.parent, self.name = self, str(step)
        if (result := self.proceed(step)) is RUNNING and self.is_monitor:
            raise self.error("code took more than one tick; if it may, declare that its run returns Steps")
        return result

    def proceed(self, step: Step) -> NodeState:
        assert self._behavior is not None
        return tick_behaviour(self._behavior)

    def cancel(self) -> None:
        if self._behavior:
            self._behavior.stop(Status.INVALID)

    def _emit_if_news(self, event: StepEvent) -> None:
        """A condition that is judged on every tick is reported only when its answer changes."""
        self._held_back.append(event)
        if event.kind != "started":
            events, self._held_back = self._held_back, []
            answer = f"{event.step} {event.kind} {event.failure and event.failure.cause}"
            is_news = self._last_answer != (self.tree.ticks - 1, answer)
            self._last_answer = (self.tree.ticks, answer)
            for each in events if is_news else ():
                self._context.emit(each)
