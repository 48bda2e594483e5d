"""A logged tree, played again up to each step that the journal tells of."""

from typing import Any

from lxml import etree

from saytree.console.tree import LETTERS, drawing
from saytree.console.wording import Vocabulary
from saytree.groot.btlog import TreeLog
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SUCCESS, NodeState

_ENDS = {"succeeded": SUCCESS, "failed": FAILURE}


class Replay:
    """The log has every return to IDLE. As in the live view, a node keeps its result until its parent starts afresh."""

    def __init__(self, log: TreeLog, vocabulary: Vocabulary) -> None:
        self._nodes = nodes = _nodes_in(log.xml)
        self.drawing = drawing(nodes, vocabulary)
        self.changes: list[tuple[int, str]] = []
        """A node's index, and its new letter."""
        self._ahead = [(uid - 1, state) for _, uid, state in reversed(log.transitions)]
        self._letters = ["I"] * len(nodes)
        self._children: list[list[int]] = [[] for _ in nodes]
        for index, node in enumerate(nodes[1:], 1):
            self._children[node["parent"]].append(index)

    def play_to(self, leaf: int, event: str) -> None:
        """A step is journalled just before its node changes."""
        if end := _ENDS.get(event):
            while self._ahead and self._play_one() != (leaf, end):
                pass
            self._show(leaf, LETTERS[end])
            return
        while self._ahead and self._letters[leaf] not in "RH" and not self._starts_next(leaf):
            self._play_one()
        node: int | None = leaf
        while node is not None:
            self._show(node, "H" if event == "halted" else "R")
            node = self._nodes[node]["parent"]

    def play_out(self) -> None:
        while self._ahead:
            self._play_one()

    def _starts_next(self, leaf: int) -> bool:
        node, state = self._ahead[-1]
        return node == leaf and state is not IDLE

    def _play_one(self) -> tuple[int, NodeState]:
        node, state = self._ahead.pop()
        if state is RUNNING:
            self._forget_below(node)
        if state is not IDLE:
            self._show(node, LETTERS[state])
        elif self._letters[node] == "R":
            self._show(node, "H")
        return node, state

    def _forget_below(self, node: int) -> None:
        for child in self._children[node]:
            if self._letters[child] != "I":
                self._show(child, "I")
                self._forget_below(child)

    def _show(self, node: int, letter: str) -> None:
        if self._letters[node] != letter:
            self._letters[node] = letter
            self.changes.append((node, letter))


def _nodes_in(xml: bytes) -> list[dict[str, Any]]:
    """Uids count depth first, so a SubTree's body is the tree whose root has the next one."""
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    nodes = {}
    for element in root.iterfind("BehaviorTree//*"):
        ports, parent = dict(element.items()), element.getparent()
        assert parent is not None
        index, name = int(ports.pop("_uid")) - 1, ports.pop("name", "") or ports.pop("ID", "")
        ports.pop("_fullpath", None)
        above = int(parent.get("_uid", index)) - 1
        name = "" if name == element.tag else name
        nodes[index] = {"tag": element.tag, "name": name, "ports": ports, "parent": above if above >= 0 else None}
    return [nodes[index] for index in range(len(nodes))]
