"""The life of every node: conditions, ticking, halting and ports, and its face towards py_trees."""

from __future__ import annotations

import sys
import uuid
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from py_trees import blackboard, composites, decorators, logging
from py_trees.behaviour import Behaviour
from py_trees.common import BlackBoxLevel, Status

from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.ports import Port, key_in
from saytree_tree_engine.scripting.expressions import written
from saytree_tree_engine.scripting.values import truth
from saytree_tree_engine.status import COMPLETED, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState, TreeError
from saytree_tree_engine.tree import Node

if TYPE_CHECKING:
    from saytree_tree_engine.runtime import Tree

MANY = sys.maxsize
_PRECONDITIONS = {"_failureIf": FAILURE, "_successIf": SUCCESS, "_skipIf": SKIPPED}
CONDITIONS = (*_PRECONDITIONS, "_while", "_onHalted", "_onFailure", "_onSuccess", "_post")

_INVALID = Status.INVALID
_STATUSES = (_INVALID, Status.RUNNING, Status.SUCCESS, Status.FAILURE, _INVALID)


class TreeNode(Behaviour):
    """Subclasses write `on_tick`, and `on_halt` if they can be left RUNNING."""

    category: ClassVar[str] = "Action"
    port_types: ClassVar[Mapping[str, Port]] = {}
    arity: ClassVar[tuple[int, int]] = (0, 0)
    """The fewest and the most children."""
    remembers: ClassVar[tuple[str, ...]] = ()
    """The attributes that last from tick to tick. Their values are immutable, and the class holds the first ones.

    Journals store them in this order."""
    interrupts: ClassVar[bool] = False
    """Whether it does anything else while one of its children is RUNNING."""

    children: list[TreeNode]  # type: ignore[assignment]
    feedback_message = ""
    blackbox_level = BlackBoxLevel.NOT_A_BLACKBOX

    def __init__(self, definition: Node, tree: Tree, board: Blackboard) -> None:
        # Behaviour.__init__ would take longer than all the rest of loading, so what it makes is made on demand.
        self.definition = definition
        self.tree = tree
        self.blackboard = board
        self.name = definition.name or definition.tag
        self.ports = definition.ports
        self.scripts = definition.scripts
        self.parent = None
        self.children = []
        self.status = _INVALID
        self.state = IDLE
        """BehaviorTree.CPP's status: the parent resets it to IDLE, and it is never SKIPPED."""
        self.result = IDLE
        """What its last tick returned, until it is halted or its parent starts afresh."""
        tree.nodes.append(self)
        self.uid = len(tree.nodes)

    @classmethod
    def check(cls, literals: Mapping[str, Any], children: int) -> None:
        """Raise ValueError if these values of its ports can never work."""

    def on_tick(self) -> NodeState:
        raise NotImplementedError

    def on_halt(self) -> None:
        """Stop what is under way."""

    def execute(self) -> NodeState:
        """One tick."""
        tree = self.tree
        if self.children and self.result is not RUNNING and self.result is not IDLE:
            self._forget()
        result = self.result = self._tick_with_conditions() if self.scripts or tree.watchers else self.on_tick()
        self.status = _STATUSES[result]
        tree.ticked.append(self)
        if result is not SKIPPED:
            if tree.watchers:
                self.become(result)
            self.state = result
        return result

    def become(self, state: NodeState) -> None:
        if (previous := self.state) is not state:
            self.state = state
            for watcher in self.tree.watchers:
                watcher.changed(self, previous)

    def reset(self) -> None:
        """Back to IDLE, by a halt if it is RUNNING."""
        if self.state is RUNNING:
            self.on_halt()
            self.become(IDLE)
            if self.result is RUNNING:
                self._forget()
            self._evaluate("_onHalted")
        else:
            self.become(IDLE)

    def read(self, port: str) -> Any:
        """A port's value, of its type."""
        kind = self.port_types[port]
        if (text := self.ports.get(port, kind.default)) is None:
            return None
        key = key_in(text, port)
        try:
            if key is not None:
                return kind.convert(written(self.blackboard, key))
            if port not in self._literals:
                self._literals[port] = kind.convert(text)
        except ValueError as error:
            raise self.error(f"{port}: {error}") from error
        return self._literals[port]

    def read_if_set(self, port: str) -> Any:
        """`read`, but the port's default, or None, in place of an entry that nothing has written."""
        key, kind = key_in(self.ports.get(port, ""), port), self.port_types[port]
        if key is not None and self.blackboard.get(key) is None:
            return None if kind.default is None else kind.convert(kind.default)
        return self.read(port)

    def write(self, port: str, value: Any) -> None:
        """Does nothing if the port names no entry."""
        if (key := key_in(self.ports.get(port, self.port_types[port].default or ""), port)) is not None:
            self.blackboard[key] = value

    def run_script(self, port: str, *, is_test: bool = False) -> Any:
        """Run the script in a port or a condition."""
        script = self.scripts[port] if port in self.scripts else self.read(port)
        try:
            return truth(script(self.blackboard)) if is_test else script(self.blackboard)
        except ValueError as error:
            raise self.error(f"{port}: {error}") from error

    def error(self, reason: str) -> TreeError:
        return TreeError(f"{self.tag}'s {reason}", self.where)

    @property
    def tag(self) -> str:
        return self.definition.tag

    @property
    def where(self) -> str:
        return self.definition.where

    @property
    def line(self) -> int:
        """0 for a node that was never in a file."""
        return int(self.where.rpartition(":")[2] or 0)

    def ancestors(self) -> Iterator[TreeNode]:
        node = self.parent
        while isinstance(node, TreeNode):
            yield node
            node = node.parent

    def _tick_with_conditions(self) -> NodeState:
        result = self._precondition()
        if result is None and self.state not in COMPLETED:
            for watcher in self.tree.watchers:
                result = self._forced(watcher.before_tick(self)) or result
        if result is None:
            result = self.on_tick()
        if result in COMPLETED:
            self._evaluate("_onSuccess" if result is SUCCESS else "_onFailure")
            self._evaluate("_post")
        for watcher in self.tree.watchers:
            result = self._forced(watcher.after_tick(self, result), result) or result
        return result

    def _precondition(self) -> NodeState | None:
        if self.state is IDLE:
            for attribute, result in _PRECONDITIONS.items():
                if attribute in self.scripts and self.run_script(attribute, is_test=True):
                    return result
        if "_while" in self.scripts and self.state not in COMPLETED and not self.run_script("_while", is_test=True):
            self.reset()
            return SKIPPED
        return None

    def _forced(self, answer: NodeState | None, own: NodeState | None = None) -> NodeState | None:
        """A watcher's result must not leave a motion running that nothing will tick or halt again."""
        if answer not in COMPLETED:
            return None
        if (own or self.state) is RUNNING:
            self.on_halt()
        return answer

    def _evaluate(self, attribute: str) -> None:
        if attribute in self.scripts:
            self.run_script(attribute)

    def _forget(self) -> None:
        self.result, self.status = IDLE, _INVALID
        for child in self.children:
            if child.children and child.result is not IDLE:
                child._forget()
            child.result, child.status = IDLE, _INVALID

    @cached_property
    def _literals(self) -> dict[str, Any]:
        return {}

    # The rest is py_trees' interface.

    def tick(self) -> Iterator[Behaviour]:
        self.tick_once()
        yield from self.tree.ticked

    def tick_once(self) -> None:
        self.tree.tick()

    def update(self) -> Status:
        return self.status

    def stop(self, new_status: Status = _INVALID) -> None:
        if self is self.tree.root:
            self.tree.halt()
        else:
            self.reset()
        self._forget()
        self.status = new_status

    def tip(self) -> Behaviour | None:
        child = self._child_ticked_last()
        return child.tip() if child else None if self.status is _INVALID else self

    def _child_ticked_last(self) -> Behaviour | None:
        ticked = [child for child in self.children if child.status is not _INVALID]
        return next((child for child in ticked if child.result is RUNNING), ticked[-1] if ticked else None)

    current_child: Any = property(_child_ticked_last)

    @cached_property
    def id(self) -> uuid.UUID:  # type: ignore[override]
        return uuid.uuid4()

    @cached_property
    def logger(self) -> logging.Logger:  # type: ignore[override]
        return logging.Logger(self.name)

    @cached_property
    def blackboards(self) -> list[blackboard.Client]:  # type: ignore[override]
        return []

    @cached_property
    def qualified_name(self) -> str:  # type: ignore[override]
        return f"{type(self).__qualname__}/{self.name}"


class Control(TreeNode, composites.Composite):
    category = "Control"
    arity = (1, MANY)

    def on_halt(self) -> None:
        self.start_over()

    def start_over(self) -> None:
        self.reset_children()
        for name in self.remembers:
            setattr(self, name, getattr(type(self), name))

    def reset_children(self) -> None:
        is_watched = self.tree.watchers
        for child in self.children:
            if child.state is RUNNING or is_watched:
                child.reset()
            child.state = IDLE


class Decorator(TreeNode, decorators.Decorator):
    category = "Decorator"
    arity = (1, 1)

    @property
    def decorated(self) -> TreeNode:  # type: ignore[override]
        return self.children[0]

    def on_halt(self) -> None:
        self.children[0].reset()

    def tick_child(self) -> NodeState:
        child = self.children[0]
        if (result := child.execute()) in COMPLETED:
            child.become(IDLE)
        return result


class Action(TreeNode):
    """A leaf that takes time. Ticked again after it has ended, and before it is reset, it only repeats its result."""

    def on_tick(self) -> NodeState:
        if self.state is IDLE:
            return self.on_start()
        return self.on_running() if self.state is RUNNING else self.state

    def on_start(self) -> NodeState:
        return self.on_running()

    def on_running(self) -> NodeState:
        raise NotImplementedError
