"""The XML that Groot2 reads: the models of the nodes, and a running tree with its uids."""

import re
from collections.abc import Iterable

from lxml import etree

from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.library import Library
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.catalog import BUILTINS, NAV2
from saytree_tree_engine.nodes.decorators import SubTree
from saytree_tree_engine.plan import Plan
from saytree_tree_engine.ports import TEXT
from saytree_tree_engine.runtime import Instance, Tree
from saytree_tree_engine.tree import Kind, walk

MOST_NODES = 65_535
"""A uid has 16 bits."""
_UNKNOWN_TO_THE_EDITOR = (Kind.HOLDS.value, *(code.__name__ for code in NAV2))
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")

Element = etree._Element


def palette(library: Library) -> bytes:
    """Every node that the editor does not know by itself."""
    root = etree.Element("root", BTCPP_format="4")
    root.append(_models(library, (*library.contracts, *_UNKNOWN_TO_THE_EDITOR)))
    return _text(root)


def for_the_editor(plan: Plan, library: Library) -> bytes:
    """The plan's XML with the models of its nodes, so that it opens with no palette imported."""
    root = etree.fromstring(plan.xml, etree.XMLParser(resolve_entities=False))
    if root.find("TreeNodesModel") is None:
        used = {node.tag for node in walk(plan.root)}
        root.append(_models(library, used & {*library.contracts, *_UNKNOWN_TO_THE_EDITOR}))
    return _text(root, "  ")


def running_tree(tree: Tree, library: Library) -> bytes:
    """One BehaviorTree for each use of a subtree, and the models of the nodes that occur."""
    root = etree.Element("root", BTCPP_format="4")
    for instance in tree.instances:
        parents = {instance.root.parent: etree.SubElement(root, "BehaviorTree", ID=instance.tree_id)}
        parents[instance.root.parent].set("_fullpath", instance.path)
        for node in nodes_of(instance):
            parents[node] = etree.SubElement(parents[node.parent], node.tag, _attributes(node))
    root.append(_models(library, {node.tag for node in tree.nodes}))
    return _text(root)


def nodes_of(instance: Instance) -> list[TreeNode]:
    """In the order of their uids, without the bodies of its SubTrees."""
    nodes, pending = [], [instance.root]
    while pending:
        nodes.append(node := pending.pop())
        if not isinstance(node, SubTree):
            pending += reversed(node.children)
    return nodes


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _attributes(node: TreeNode) -> dict[str, str]:
    if isinstance(node, SubTree):
        naming = {"ID": node.instance.tree_id, "_fullpath": node.instance.path}
    else:
        naming = {"name": node.definition.name or node.tag}
    conditions = {attribute: script.text for attribute, script in node.scripts.items()}
    return {**naming, "_uid": str(node.uid), **node.ports, **conditions}


def _models(library: Library, tags: Iterable[str]) -> Element:
    models = etree.Element("TreeNodesModel")
    for tag in sorted(tags):
        if tag in library.contracts:
            models.append(_behavior_model(tag, library.contracts[tag]))
        elif code := BUILTINS.get(tag):
            model = etree.SubElement(models, code.category, ID=tag)
            for name, port in code.port_types.items():
                default = {} if port.default is None else {"default": port.default}
                etree.SubElement(model, f"{port.direction}_port", {"name": name, "type": port.type_name, **default})
    return models


def _behavior_model(name: str, contract: Contract) -> Element:
    model = etree.Element("Condition" if contract.senses else "Action", ID=name)
    for port, kind in contract.ports.items():
        about = "a question" if port == contract.asks else f"a number: {kind}" if kind in contract.quantities else kind
        etree.SubElement(model, "input_port", name=port, type=TEXT.type_name).text = about
    etree.SubElement(etree.SubElement(model, "MetadataFields"), "Metadata", description=xml_text(contract.tag))
    return model


def _text(root: Element, indent: str = "    ") -> bytes:
    etree.indent(root, indent)
    return etree.tostring(root, encoding="utf-8") + b"\n"
