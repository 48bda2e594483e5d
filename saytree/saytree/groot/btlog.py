"""`.btlog` files, which Groot2 replays: a tree, and each change of a node's status."""

import struct
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from saytree.groot.documents import MOST_NODES, running_tree
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import Library
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.runtime import Tree, Watcher
from saytree_tree_engine.status import NodeState

MAGIC = b"BTCPP4-FileLogger2\x01"
_LENGTH, _START, _TRANSITION = struct.Struct("<i"), struct.Struct("<q"), struct.Struct("<IHHB")


class Stopwatch:
    def __init__(self) -> None:
        self.epoch_us = time.time_ns() // 1000
        self._began_ns = time.monotonic_ns()

    def transition(self, node: TreeNode) -> bytes:
        """The microseconds since the start in 48 bits, the uid and the new status."""
        high, low = divmod((time.monotonic_ns() - self._began_ns) // 1000, 1 << 32)
        return _TRANSITION.pack(low, high, node.uid, node.state)


class TreeLogger(Watcher):
    """Gives each tree of a run a file of its own. It holds none open."""

    def __init__(self, folder: Path, library: Library, on_fault: Callable[[str], None]) -> None:
        self._folder = folder
        self._library = library
        self._on_fault = on_fault
        self._number = max(_numbered(folder), default=0)
        self._unwritten = bytearray()
        self._stopwatch = Stopwatch()
        self._tree: Tree | None = None

    def follow(self, tree: Tree) -> None:
        self.flush()
        if len(tree.nodes) <= MOST_NODES:
            xml, self._stopwatch = running_tree(tree, self._library), Stopwatch()
            self._number += 1
            self._unwritten[:] = MAGIC + _LENGTH.pack(len(xml)) + xml + _START.pack(self._stopwatch.epoch_us)
            self._tree = tree
            tree.watchers.append(self)
            self.flush()

    def place_of(self, node: object) -> tuple[int, int] | None:
        """The number of its tree's log, and its uid. None for a node of a tree that is not logged."""
        return (self._number, node.uid) if isinstance(node, TreeNode) and node.tree is self._tree else None

    def changed(self, node: TreeNode, previous: NodeState) -> None:
        self._unwritten += self._stopwatch.transition(node)

    def flush(self) -> None:
        if not self._unwritten:
            return
        path = self._folder / f"tree-{self._number:03}.btlog"
        try:
            with path.open("ab", buffering=0) as file:
                del self._unwritten[: file.write(bytes(self._unwritten))]
        except OSError as error:
            self._on_fault(f"{path}: cannot write the tree's log: {error.strerror}")


@dataclass(frozen=True, slots=True)
class TreeLog:
    xml: bytes
    started: datetime
    transitions: list[tuple[float, int, NodeState]]
    """The seconds since the start, the node's uid, and its new status."""


def read_tree_logs(folder: Path) -> dict[int, TreeLog]:
    """Those of a run, in order, by their numbers. One that a crash cut off is read as far as it goes."""
    return {number: log for number, path in sorted(_numbered(folder).items()) if (log := read_tree_log(path))}


def read_tree_log(path: Path) -> TreeLog | None:
    """None if it ends before its tree does."""
    content, xml_at = path.read_bytes(), len(MAGIC) + _LENGTH.size
    try:
        if not MAGIC.startswith(content[: len(MAGIC)]):
            raise ValueError("it does not begin as one")
        xml_end = xml_at + int.from_bytes(content[len(MAGIC) : xml_at], "little")
        if len(content) < xml_end + _START.size:
            return None
        started = datetime.fromtimestamp(_START.unpack_from(content, xml_end)[0] / 1e6, UTC)
        records = content[xml_end + _START.size :]
        whole = _TRANSITION.iter_unpack(records[: len(records) - len(records) % _TRANSITION.size])
        transitions = [((low + (high << 32)) / 1e6, uid, NodeState(state)) for low, high, uid, state in whole]
    except (ValueError, OverflowError) as error:
        raise InputError(f"not a .btlog file of version 1: {error}", str(path)) from error
    return TreeLog(content[xml_at:xml_end], started, transitions)


def _numbered(folder: Path) -> dict[int, Path]:
    return {int(path.stem[5:]): path for path in folder.glob("tree-*.btlog") if path.stem[5:].isdecimal()}
