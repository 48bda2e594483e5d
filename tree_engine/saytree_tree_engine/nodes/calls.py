"""The leaves that belong to a robot: its beliefs, and the behaviors of its library."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.errors import Refusal
from saytree_behavior_lib.formula import Formula
from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.branches import IfThenElse, WhileDoElse
from saytree_tree_engine.nodes.sequences import Reactive
from saytree_tree_engine.nodes.timed import Timeout
from saytree_tree_engine.ports import TEXT, key_in
from saytree_tree_engine.status import COMPLETED, FAILURE, RUNNING, SUCCESS, NodeState, TreeError
from saytree_tree_engine.tree import Call, Holds, OpenCall, is_plain, title

if TYPE_CHECKING:
    from saytree_tree_engine.runtime import Tree


class FactCheck(TreeNode):
    category = "Condition"
    port_types: ClassVar = {"fact": TEXT}

    def __init__(self, definition: Holds, tree: Tree, board: Blackboard, holds: Callable[[Formula], bool]) -> None:
        super().__init__(definition, tree, board)
        self.formula = definition.formula
        self.name = title(definition)
        self.ports = {"fact": self.name}
        self._holds = holds

    def on_tick(self) -> NodeState:
        return SUCCESS if self._holds(self.formula) else FAILURE


class CallNode(TreeNode):
    """When a behavior starts, and with which entities. A subclass says what the behavior then does."""

    definition: Call | OpenCall
    remembers = ("args", "is_under_way", "is_done")
    args: tuple[str, ...] | None = None
    """What its ports held when it was first ticked, until it ends."""
    is_under_way = False
    is_done = False
    """Whether it succeeded just before the run was cut off, and has yet to tell its parent."""

    def __init__(self, definition: Call | OpenCall, tree: Tree, board: Blackboard) -> None:
        super().__init__(definition, tree, board)
        self.name = title(definition)
        if isinstance(definition, Call):
            self.contract, self.ports = definition.step.contract, definition.step.ports
        else:
            self.contract = definition.domain.library.contracts[definition.tag]
        self.port_types = dict.fromkeys(self.ports, TEXT)  # type: ignore[misc]
        self.category = "Condition" if self.contract.senses else "Action"  # type: ignore[misc]

    @property
    def step(self) -> Step | None:
        if isinstance(self.definition, Call):
            return self.definition.step
        return None if self.args is None else self.definition.domain.step(self.tag, self.args)

    def begin(self, step: Step) -> NodeState:
        raise NotImplementedError

    def proceed(self, step: Step) -> NodeState:
        raise NotImplementedError

    def cancel(self) -> None:
        raise NotImplementedError

    def on_tick(self) -> NodeState:
        # An IfThenElse of two children never resets a failed condition, which must run again all the same.
        if self.state in COMPLETED and self.contract.type == "action" and not isinstance(self.parent, IfThenElse):
            return self.state
        if self.args is None:
            self.args = self._read_args()
        step = self.step
        assert step is not None
        if self.is_done:
            result = SUCCESS
        elif self.is_under_way:
            result = self.proceed(step)
        elif self._must_wait():
            return RUNNING
        else:
            self.is_under_way = True
            self.tree.under_way[self] = None
            result = self.begin(step)
            self.tree.has_acted |= result is not RUNNING and not self.is_monitor
        if result is not RUNNING:
            self._end()
        return result

    def on_halt(self) -> None:
        self.interrupt()
        self._end()

    def interrupt(self) -> None:
        """Stop the behavior, and start it afresh on the next tick."""
        if self.is_under_way:
            self.is_under_way = False
            del self.tree.under_way[self]
            self.cancel()

    def in_the_way(self) -> CallNode | None:
        """A motion that it must wait for. A reactive parent halts the old motion only after it has ticked the new."""
        for other in self.tree.under_way if self.contract.occupies else ():
            if other is self or not other.contract.occupies:
                continue
            mine = set(self.ancestors())
            fork = next(node for node in other.ancestors() if node in mine)
            if isinstance(fork, Reactive) or set(self.contract.occupies) & set(other.contract.occupies):
                return other
        return None

    @cached_property
    def is_watched(self) -> bool:
        """Whether the tree reads or changes anything while it runs. A Timeout only halts it."""
        return any(
            "_while" in node.scripts
            or (node.interrupts and not isinstance(node, Timeout))
            or (node is not self and node.port_types and any(key_in(text, port) for port, text in node.ports.items()))
            for node in (self, *self.ancestors())
        )

    @cached_property
    def is_monitor(self) -> bool:
        """Whether it is perception that moves nothing, and may be asked on every tick while other nodes run."""
        is_passive = self.contract.type == "perception" and not (self.contract.occupies or self.definition.is_remote)
        return is_passive and not all(is_plain(node.definition) for node in self.ancestors())

    def is_guarding(self) -> bool:
        """Whether a RUNNING branch depends on its answer in this very tick. It must then answer at once."""
        return self.is_monitor and any(
            other.state is RUNNING and other is not child
            for child, parent in pairwise((self, *self.ancestors()))
            if isinstance(parent, Reactive | WhileDoElse)
            for other in parent.children
        )

    def _must_wait(self) -> bool:
        """Behaviors that take no time, as in a dry run, must not chain past their guards within one tick."""
        would_chain = self.tree.has_acted and self.state is not RUNNING and self.is_watched and not self.is_monitor
        return would_chain or self.tree.is_halting or self.in_the_way() is not None

    def _end(self) -> None:
        self.tree.under_way.pop(self, None)
        self.args, self.is_under_way, self.is_done = None, False, False

    def _read_args(self) -> tuple[str, ...]:
        if isinstance(self.definition, Call):
            return self.definition.step.args
        try:
            return self.definition.domain.checked_step(self.tag, [self.read(port) for port in self.ports]).args
        except Refusal as refusal:
            raise TreeError(f"{title(self.definition)} cannot start: {refusal}", self.where) from refusal
