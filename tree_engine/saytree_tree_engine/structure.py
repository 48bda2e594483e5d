"""Checks another project's tree, whose own nodes are unknown, for its structure alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, unknown
from saytree_tree_engine.document import Document
from saytree_tree_engine.loader import Loader
from saytree_tree_engine.nodes.catalog import BUILTINS
from saytree_tree_engine.nodes.leaves import Stub
from saytree_tree_engine.status import FAILURE, SUCCESS, NodeState
from saytree_tree_engine.tree import Coded, Node, title, walk

_CERTAIN = {"AlwaysSuccess": SUCCESS, "ForceSuccess": SUCCESS, "AlwaysFailure": FAILURE, "ForceFailure": FAILURE}


@dataclass(frozen=True, slots=True)
class Structure:
    roots: tuple[Node, ...]
    """The main tree first, then the others that nothing calls. A palette has none."""
    models: int
    nodes: int
    stubbed: tuple[str, ...]
    warnings: tuple[str, ...]


def check_structure(path: Path, palette: Path | None = None) -> Structure:
    """An unsound structure is an InputError. With the project's `palette`, a node that it lacks gets a warning."""
    document = Document(read_bytes(path), path, needs_packages=False)
    if not len(document.root.element):
        raise InputError("there is neither a tree nor a palette in it", document.root.where)
    if palette:
        document.models = Document(read_bytes(palette), palette, needs_packages=False).models | document.models
    loader, roots, loaded = Loader(document, stub_unknown=True), [], set[str]()
    for name in (*document.entry_points(), *document.trees):
        if (name or "Main") not in loaded:
            roots.append(loader.main_tree(name))
            loaded |= {node.tree_id for node in walk(roots[-1])}
    nodes = [node for root in roots for node in walk(root)]
    stubbed = {node.tag: node.where for node in nodes if isinstance(node, Coded) and issubclass(node.code, Stub)}
    warnings = [f"the ROS package {name} is not here, so its trees are stubbed" for name in document.missing_packages]
    unlisted = sorted(stubbed.keys() - document.models.keys()) if palette else []
    warnings += [f"{stubbed[tag]}: {unknown('node', tag, document.models)}" for tag in unlisted]
    warnings += dict.fromkeys(warning for node in nodes for warning in _dead_branch(node))
    return Structure(tuple(roots), len(document.models), len(nodes), tuple(sorted(stubbed)), tuple(warnings))


def _dead_branch(node: Node) -> Iterator[str]:
    onward = getattr(BUILTINS.get(node.tag), "onward", None) if node.tag != "TryCatch" else None
    for child, following in zip(node.children, node.children[1:], strict=False):
        if onward and (result := _certain_result(child)) and result is not onward:
            why = f"{title(child)} before it always {'succeeds' if result is SUCCESS else 'fails'}"
            yield f"{following.where}: {title(following)} can never run, since {why}"
            return


def _certain_result(node: Node) -> NodeState | None:
    """None if there is any doubt, as there is whenever a part of it can be skipped."""
    result = _CERTAIN.get(node.tag)
    may_skip = result and any(each.scripts or each.tag in ("RunOnce", "SkipUnlessUpdated") for each in walk(node))
    return None if may_skip else result
