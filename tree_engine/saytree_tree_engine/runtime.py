"""A tree that can be ticked: its nodes, its blackboards, its time and whoever watches it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from py_trees.common import Status

from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import CallNode
from saytree_tree_engine.nodes.catalog import BUILTINS
from saytree_tree_engine.nodes.decorators import SubTree
from saytree_tree_engine.ports import TRUTH, key_in, literal_value
from saytree_tree_engine.snapshot import Snapshot, restore
from saytree_tree_engine.status import COMPLETED, FAILURE, IDLE, RUNNING, NodeState, TreeError
from saytree_tree_engine.timers import Timers
from saytree_tree_engine.tree import Builtin, Call, Coded, Holds, Node, OpenCall, is_plain

RobotLeaves = Callable[[Holds | Call | OpenCall, "Tree", Blackboard], TreeNode]


class Watcher:
    """Override what you need, and append it to `Tree.watchers`."""

    def before_tick(self, node: TreeNode) -> NodeState | None:
        """Called after the node's preconditions. SUCCESS or FAILURE takes the place of its tick."""
        return None

    def after_tick(self, node: TreeNode, result: NodeState) -> NodeState | None:
        """SUCCESS or FAILURE takes the place of `result`."""
        return None

    def changed(self, node: TreeNode, previous: NodeState) -> None:
        """The node's `state` has changed."""


@dataclass(slots=True)
class Instance:
    """The main tree, or one use of a SubTree."""

    tree_id: str
    path: str
    blackboard: Blackboard
    first: int
    nodes: list[TreeNode]

    @property
    def root(self) -> TreeNode:
        return self.nodes[self.first]


class Tree:
    def __init__(
        self,
        definition: Node,
        timers: Timers,
        *,
        enums: Mapping[str, int] | None = None,
        robot_leaves: RobotLeaves | None = None,
        raises: bool = True,
    ) -> None:
        """Without `raises`, a TreeError is kept in `error`, and the tree fails."""
        self.nodes: list[TreeNode] = []
        self.watchers: list[Watcher] = []
        self.ticked: list[TreeNode] = []
        """The nodes of the last tick, children before their parents."""
        self.ticks = 0
        self.under_way: dict[CallNode, None] = {}
        self.timers = timers
        self.error: TreeError | None = None
        self.has_more = False
        """Whether the last tick ended early only so that it could be interrupted."""
        self.has_acted = False
        """Whether a behavior has both started and ended in this tick."""
        self.is_halting = False
        self.blackboard = Blackboard(enums or {})
        self.instances = [Instance(definition.tree_id, "", self.blackboard, 0, self.nodes)]
        self._robot_leaves = robot_leaves
        self._raises = raises
        self._resumed: Snapshot | None = None
        self.root = self._build(definition, self.instances[0])
        if self._resumed:
            restore(self, self._resumed, ())

    @cached_property
    def is_plain(self) -> bool:
        return all(is_plain(node.definition) for node in self.nodes)

    def tick(self) -> NodeState:
        """Tick the root exactly once. After SUCCESS or FAILURE the next tick starts it afresh."""
        self.ticks += 1
        self.ticked = []
        self.has_more = self.has_acted = False
        self.timers.before_tick()
        try:
            result = self.root.execute()
        except BaseException as error:
            self.halt()
            if self._raises or not isinstance(error, TreeError):
                raise
            self.error, self.root.feedback_message = error, str(error)
            self.root.result, self.root.status = FAILURE, Status.FAILURE
            return FAILURE
        if result in COMPLETED:
            self.root.become(IDLE)
        return result

    def run(self, period_s: float = 0.01) -> NodeState:
        """Tick until the root is no longer RUNNING. An exception, Ctrl-C too, leaves the tree halted."""
        try:
            while (result := self.tick()) is RUNNING:
                time.sleep(0 if self.has_more else period_s)
        except BaseException:
            self.halt()
            raise
        return result

    def halt(self) -> None:
        """Stop all that is running, whatever state an error has left it in."""
        if self.is_halting:
            return
        self.is_halting = True
        try:
            with suppress(TreeError):  # of an _onHalted script
                _call_each(chain((node.reset for node in self.nodes), [call.on_halt for call in self.under_way]))
        finally:
            self.is_halting = False

    def suspend(self) -> None:
        """Stop the behaviors under way, and the timers. Every node keeps its place, and the next tick goes on."""
        self.timers.freeze()
        _call_each([call.interrupt for call in self.under_way])

    def resume(self) -> None:
        """Let time pass again, if `suspend` was called in mid-tick."""
        self.timers.thaw()

    def _build(self, definition: Node, instance: Instance) -> TreeNode:
        board = instance.blackboard
        if definition.resumes and not self._resumed:
            self._resumed = definition.resumes.shifted(len(self.nodes), len(self.instances) - 1)
        if isinstance(definition, Coded):
            node = definition.code(definition, self, board)
        elif isinstance(definition, Builtin):
            node = BUILTINS[definition.kind](definition, self, board)
        else:
            assert self._robot_leaves is not None, "only a tree that was loaded for a robot has such leaves"
            node = self._robot_leaves(definition, self, board)
        if type(node) is SubTree:
            instance = node.instance = self._enter(node, instance)
        else:
            for port, text in definition.ports.items():
                if (key := key_in(text, port)) is not None:
                    board.declare(key)
        for each in definition.children:
            child = self._build(each, instance)
            child.parent = node
            node.children.append(child)
        return node

    def _enter(self, node: SubTree, outer: Instance) -> Instance:
        board, tree_id = Blackboard(outer.blackboard.enums, outer.blackboard), node.definition.children[0].tree_id
        for port, text in node.ports.items():
            if port == "_autoremap":
                continue
            if (key := key_in(text, port)) is None:
                board[port] = literal_value(text)
            else:
                board.remapped[port] = key
        board.autoremaps = TRUTH.convert(node.ports.get("_autoremap", "false"))
        node.name = node.definition.name or tree_id
        path = (outer.path and f"{outer.path}/") + (node.definition.name or f"{tree_id}::{node.uid}")
        self.instances.append(Instance(tree_id, path, board, node.uid, self.nodes))
        return self.instances[-1]


def _call_each(functions: Iterable[Callable[[], None]]) -> None:
    """In order, even if one of them raises. The first is called at once, however many follow."""
    rest = iter(functions)
    try:
        for function in rest:
            function()
    finally:
        with ExitStack() as stack:
            for function in reversed([*rest]):
                stack.callback(function)
