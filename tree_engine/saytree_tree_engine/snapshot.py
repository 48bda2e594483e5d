"""All that a tree remembers between two ticks, as a value that can be compared, stored and put back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from saytree_tree_engine.blackboard import Entry
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import CallNode
from saytree_tree_engine.status import IDLE, NodeState

if TYPE_CHECKING:
    from saytree_tree_engine.runtime import Tree


class Snapshot(NamedTuple):
    nodes: tuple[tuple[Any, ...], ...]
    """For each node that is not as it was built: its uid, its state and what it remembers."""
    entries: tuple[tuple[int, str, Any, bool, tuple[int, ...]], ...]
    """The instance, the key, the value, whether that is a real (1.0 == 1), and who has seen it."""

    def shifted(self, nodes: int, instances: int) -> Snapshot:
        """For the same tree as a part of a larger one, with that many nodes and SubTrees before it."""
        return Snapshot(
            tuple((uid + nodes, *rest) for uid, *rest in self.nodes),
            tuple(
                (index and index + instances, key, value, is_real, tuple(uid + nodes for uid in seen_by))
                for index, key, value, is_real, seen_by in self.entries
            ),
        )


def snapshot_of(tree: Tree, changed: Iterable[TreeNode]) -> Snapshot:
    """`changed` includes every node that may not be as it was built."""
    nodes = []
    for node in changed:
        memory = [getattr(node, name) for name in node.remembers]
        if node.state is not IDLE or memory != [getattr(type(node), name) for name in node.remembers]:
            nodes.append((node.uid, node.state, *memory))
    entries = [
        (index, key, value, isinstance(value, float), tuple(sorted(seen_by)))
        for index, instance in enumerate(tree.instances)
        for key, (value, seen_by) in instance.blackboard.entries.items()
    ]
    return Snapshot(tuple(sorted(nodes)), tuple(sorted(entries)))


def restore(tree: Tree, snapshot: Snapshot, changed: Iterable[TreeNode]) -> None:
    for node in changed:
        node.state = IDLE
        for name in node.remembers:
            setattr(node, name, getattr(type(node), name))
    tree.under_way.clear()
    for uid, state, *memory in snapshot.nodes:
        node = tree.nodes[uid - 1]
        node.state = NodeState(state)
        for name, value in zip(node.remembers, memory, strict=True):
            setattr(node, name, value)
        if isinstance(node, CallNode) and node.is_under_way:
            tree.under_way[node] = None
    for instance in tree.instances:
        instance.blackboard.entries.clear()
    for index, key, value, _, seen_by in snapshot.entries:
        tree.instances[index].blackboard.entries[key] = Entry(value, frozenset(seen_by))
