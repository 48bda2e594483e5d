"""Rewrites the elements of format 3 as those of format 4, in place, so that they keep their lines."""

from lxml import etree

from saytree_tree_engine.ports import key_in

OLD_TAGS = {
    "SequenceStar": "SequenceWithMemory",
    "FallbackStar": "Fallback",
    "RetryUntilSuccesful": "RetryUntilSuccessful",
    "SubTreePlus": "SubTree",
}
OLD_PORTS = {
    "threshold": "success_count",
    "success_threshold": "success_count",
    "failure_threshold": "failure_count",
    "__autoremap": "_autoremap",
    "__shared_blackboard": "_autoremap",
}
"""Old names cannot be mistaken for new ones, so the loader takes them in any file."""


def upgrade(root: etree._Element, version: str | None) -> None:
    """Format 3 files name no version, and nor do some of format 4, so without one only what is clearly old changes."""
    if version == "4":
        return
    for tree in root.iterchildren("BehaviorTree"):
        nodes = list(tree.iterdescendants())
        keys = {key_in(text, port) for node in nodes for port, text in node.items()}
        keys |= {node.get("output_key") for node in nodes}
        for node in nodes:
            word = node.get("ID", node.tag)
            if node.tag == "SubTree":
                _upgrade_subtree(node, None if version else keys)
            elif word == "RoundRobin":
                node.set("wrap_around", node.get("wrap_around", "true"))
            elif word == "SetBlackboard" and (key := key_in(node.get("output_key", ""), "output_key")):
                node.set("output_key", key)


def _upgrade_subtree(node: etree._Element, keys: set[str | None] | None) -> None:
    """A bare word was the name of the parent's entry, where format 4 takes it as a value."""
    for port, text in node.items():
        if port not in ("ID", "name") and port[0] != "_" and not key_in(text, port) and (keys is None or text in keys):
            node.set(port, f"{{{text}}}")
    for remap in node.findall("remap"):
        if (port := remap.get("internal", "")).isidentifier():
            node.set(port, f"{{{remap.get('external', port)}}}")
            node.remove(remap)
