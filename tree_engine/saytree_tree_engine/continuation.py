"""The rest of a tree that was cut off in mid-run, as a tree of its own that can be verified afresh."""

from dataclasses import replace

from py_trees.behaviour import Behaviour
from py_trees.decorators import Repeat, Retry

from saytree_tree_engine.tree import Builtin, Kind, Node

Position = tuple[tuple[int, int], ...]
"""From the root down to a leaf: the index of each child taken, and the rounds that a loop there has completed."""


def position_of(leaf: Behaviour) -> Position:
    path = []
    while (parent := leaf.parent) is not None:
        rounds = parent.failures if isinstance(parent, Retry) else parent.success if isinstance(parent, Repeat) else 0
        path.append((parent.children.index(leaf), rounds))
        leaf = parent
    return tuple(reversed(path))


def continuation(node: Node, position: Position, *, is_done: bool) -> Node:
    """What is left once the leaf at `position` has started or, with `is_done`, succeeded."""
    if not (position and isinstance(node, Builtin)):
        return Builtin(Kind.ALWAYS_SUCCESS, "", node.where) if is_done else node
    index, rounds = position[0]
    rest = continuation(node.children[index], position[1:], is_done=is_done)
    if node.kind in (Kind.RETRY, Kind.REPEAT):
        later = (replace(node, count=node.count - rounds - 1),) if node.count - rounds > 1 else ()
        return Builtin(Kind.FALLBACK if node.kind is Kind.RETRY else Kind.SEQUENCE, "", node.where, (rest, *later))
    if node.kind is Kind.IF_THEN_ELSE and index:
        return rest
    return replace(node, children=(rest, *node.children[index + 1 :]))
