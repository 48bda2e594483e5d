"""A tree for the page: its drawing, which is sent once, and a letter for each node's status."""

import secrets
from collections.abc import Iterator
from typing import Any

from py_trees.behaviour import Behaviour

from saytree.console.wording import Vocabulary
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.tree import Call, Holds, Node, walk

LETTERS = "IRSFK"
"""By NodeState: idle, running, success, failure and skipped. The page also knows H, for halted."""
REASONS_KEPT = 20


def drawing(nodes: list[dict[str, Any]], vocabulary: Vocabulary) -> dict[str, Any]:
    """Each node has a `tag`, a `name`, `ports` and the index of its `parent`, which comes before it."""
    used = {node["tag"] for node in nodes} & vocabulary.contracts.keys()
    told = {tag: vocabulary.contracts[tag].model_dump(mode="json") for tag in used}
    nodes = [node | {"words": _words(node, vocabulary)} if node["tag"] in used else node for node in nodes]
    return {"id": secrets.token_hex(6), "nodes": nodes, "contracts": told}


class LiveTree:
    def __init__(self, definition: Node, vocabulary: Vocabulary) -> None:
        self.definition = definition
        self.drawing = drawing([*_described(definition)], vocabulary)
        self.state: dict[str, Any] = {"statuses": "I" * len(self.drawing["nodes"]), "failures": {}}

    def read(self, root: TreeNode) -> None:
        self.state = self.state | {"statuses": "".join([LETTERS[node.result] for node in root.tree.nodes])}

    def note_halt(self) -> None:
        """A halt wipes the nodes' own results, but a person wants to see how far it got."""
        self.state = self.state | {"statuses": self.state["statuses"].replace("R", "H")}

    def note_failure(self, leaf: Behaviour | None, reason: str) -> None:
        if isinstance(leaf, TreeNode) and leaf.tree.root.definition is self.definition:
            index, failures = leaf.uid - 1, self.state["failures"]
            reasons = [*failures.get(index, ()), reason][-REASONS_KEPT:]
            self.state = self.state | {"failures": failures | {index: reasons}, "latest": index}


def _words(node: dict[str, Any], vocabulary: Vocabulary) -> str:
    """Without what follows in brackets, for which a folded node has no room."""
    return vocabulary.step(node["tag"], node["ports"]).partition(" (")[0]


def _described(root: Node) -> Iterator[dict[str, Any]]:
    parents: dict[Node, int] = {}
    for index, node in enumerate(walk(root)):
        parents |= dict.fromkeys(node.children, index)
        ports = node.step.ports if isinstance(node, Call) else dict(node.ports)
        ports |= {"fact": str(node.formula)} if isinstance(node, Holds) else {}
        ports |= {name: script.text for name, script in node.scripts.items()}
        yield {"tag": node.tag, "name": node.name, "ports": ports, "parent": parents.get(node)}
