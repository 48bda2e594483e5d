"""Trees of your own leaves, with no robot and no model."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from saytree_behavior_lib.documents import read_bytes
from saytree_tree_engine.collector import collector_paused
from saytree_tree_engine.document import Document
from saytree_tree_engine.loader import Loader
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.functions import leaf_class
from saytree_tree_engine.runtime import Tree
from saytree_tree_engine.timers import Timers


class Registry:
    def __init__(self, enums: Mapping[str, int] | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        """`enums` are named numbers for scripts. `clock` gives the trees' time in seconds."""
        self._nodes: dict[str, type[TreeNode]] = {}
        self._enums = enums
        self._clock = clock

    def add[Code: Callable[..., Any]](self, code: Code, tag: str | None = None) -> Code:
        """Register a function, a generator function, a py_trees behaviour or a TreeNode. It is also a decorator."""
        is_node = isinstance(code, type) and issubclass(code, TreeNode)
        self._nodes[tag or code.__name__] = code if is_node else leaf_class(code)  # type: ignore[assignment]
        return code

    def load(self, path: str | Path, main: str | None = None, *, stub_unknown: bool = False) -> Tree:
        """`main` is the ID of the tree to run, in place of the one that the file names."""
        return self._tree(Document(read_bytes(Path(path)), Path(path)), main, stub_unknown)

    def parse(self, xml: str | bytes, main: str | None = None, *, stub_unknown: bool = False) -> Tree:
        return self._tree(Document(xml.encode() if isinstance(xml, str) else xml, "the tree"), main, stub_unknown)

    @collector_paused()
    def _tree(self, document: Document, main: str | None, stub_unknown: bool) -> Tree:
        root = Loader(document, registered=self._nodes, stub_unknown=stub_unknown).main_tree(main)
        return Tree(root, Timers(self._clock), enums=self._enums)
