"""The rest of a tree that was cut off in mid-run, as a tree of its own that can be verified afresh."""

from dataclasses import replace
from typing import Any

from py_trees.behaviour import Behaviour

from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import CallNode
from saytree_tree_engine.nodes.loops import Rounds
from saytree_tree_engine.snapshot import Snapshot, snapshot_of
from saytree_tree_engine.status import RUNNING
from saytree_tree_engine.tree import COUNT_PORTS, Builtin, Kind, Node

Route = tuple[tuple[int, int], ...]
"""From the root down to a leaf, past any SubTree: the index of each child, and the rounds completed by a loop there."""
Position = Route | dict[str, Any]
"""A route in a tree of plain nodes. In any other, the leaf's uid and a snapshot. Either is fit for JSON."""


def position_of(behavior: Behaviour) -> Position | None:
    """Where a behavior of a compiled tree stands, at the moment of one of its events. None if the last one holds."""
    leaf = behavior.parent
    assert isinstance(leaf, CallNode)
    if not leaf.tree.is_plain:
        # While a behavior is being halted, the nodes around it are half reset.
        return {"leaf": leaf.uid, **_snapshot_at(leaf)._asdict()} if leaf.is_under_way else None
    route = []
    child: TreeNode = leaf
    for parent in leaf.ancestors():
        if parent.tag != Kind.SUBTREE:
            route.append((parent.children.index(child), parent.rounds if isinstance(parent, Rounds) else 0))
        child = parent
    return tuple(reversed(route))


def continuation(node: Node, position: Position, *, is_done: bool) -> Node:
    """What is left once the leaf at `position` has started or, with `is_done`, succeeded."""
    if isinstance(position, dict):
        return replace(node, resumes=_resumed(position, is_done))
    if isinstance(node, Builtin) and node.kind is Kind.SUBTREE:
        return continuation(node.children[0], position, is_done=is_done)
    if not (position and isinstance(node, Builtin)):
        return Builtin(Kind.ALWAYS_SUCCESS, "", node.where) if is_done else node
    index, rounds = position[0]
    rest = continuation(node.children[index], position[1:], is_done=is_done)
    if node.kind in COUNT_PORTS:
        left = (node.count or 0) - rounds - 1
        later = (replace(node, ports={COUNT_PORTS[node.kind]: str(left)}),) if left > 0 else ()
        return Builtin(Kind.FALLBACK if node.kind is Kind.RETRY else Kind.SEQUENCE, "", node.where, (rest, *later))
    if node.kind is Kind.IF_THEN_ELSE and index:
        return rest
    return replace(node, children=(rest, *node.children[index + 1 :]))


def _snapshot_at(leaf: CallNode) -> Snapshot:
    """In mid-tick, the way to the leaf counts as RUNNING, so that its preconditions are not judged a second time."""
    tree = leaf.tree
    snapshot = snapshot_of(tree, tree.nodes)
    rows = {row[0]: row for row in snapshot.nodes}
    for node in (*tree.under_way, *leaf.ancestors()):
        memory = {name: getattr(node, name) for name in node.remembers} | {"is_under_way": False}
        rows[node.uid] = (node.uid, RUNNING, *(memory[name] for name in node.remembers))
    return snapshot._replace(nodes=tuple(sorted(rows.values())))


def _resumed(position: dict[str, Any], is_done: bool) -> Snapshot:
    nodes = [(*row[:-1], True) if is_done and row[0] == position["leaf"] else row for row in position["nodes"]]
    return Snapshot(_tuples(nodes), _tuples(position["entries"]))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value
