"""BehaviorTree.CPP XML to a checked tree. Every error gives its file and line."""

from collections.abc import Mapping
from pathlib import Path

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, Refusal, unknown
from saytree_tree_engine.attributes import (
    Attributes,
    check_children,
    checked_ports,
    folded,
    known_ports,
    missing_port,
    sort_out,
)
from saytree_tree_engine.document import Document
from saytree_tree_engine.document import Element as Element
from saytree_tree_engine.format3 import OLD_TAGS
from saytree_tree_engine.nodes.base import MANY, TreeNode
from saytree_tree_engine.nodes.catalog import BUILTINS, NAV2
from saytree_tree_engine.nodes.leaves import Stub, StubControl
from saytree_tree_engine.ports import TRUTH, key_in
from saytree_tree_engine.tree import Builtin, Call, Coded, Holds, Kind, Node, OpenCall

MAX_NODES = 100_000
MAX_DEPTH = 200

_TAGS = {folded(tag): tag for tag in BUILTINS} | {folded(old): new for old, new in OLD_TAGS.items()}
_KINDS = {kind.value: kind for kind in Kind}
_OWN_LEAVES = (Kind.ALWAYS_SUCCESS, Kind.ALWAYS_FAILURE, Kind.SUBTREE, Kind.HOLDS)
"""A library may give a behavior the name of any other built-in node."""
_NAMED_BY_ID = {"action": (0, 0), "condition": (0, 0), "control": (1, MANY), "decorator": (1, 1)}


def load_tree(xml: bytes, domain: Domain, source: str | Path) -> Node:
    """Malformed XML is an InputError. A node or an entity that the robot does not have is a Refusal."""
    return Loader(Document(xml, source), domain).main_tree()


class Loader:
    def __init__(
        self,
        document: Document,
        domain: Domain | None = None,
        registered: Mapping[str, type[TreeNode]] | None = None,
        *,
        stub_unknown: bool = False,
        most_nodes: int = MAX_NODES,
    ) -> None:
        self._document = document
        self._domain = domain
        self._registered = registered or {}
        self._stub_unknown = stub_unknown
        self._most_nodes = most_nodes
        self._entered: list[str] = []
        self._source = ""
        self._nodes = 0
        # While nothing can write to a blackboard, a SubTree's values are put straight into the ports that read them.
        self._substitutes = domain is not None
        self._has_substituted = self._may_write = False

    def main_tree(self, name: str | None = None) -> Node:
        where = self._document.root.where
        names = self._document.entry_points() if name is None else [name]
        if len(names) != 1:
            found = f"{len(names)} trees could be the main one ({', '.join(names)})" if names else "there is no tree"
            raise InputError(f"{found}: give one, or name one in main_tree_to_execute", where)
        if names[0] not in self._document.trees:
            raise InputError(unknown("tree", names[0], self._document.trees), where)
        if len(self._document.trees) > 1 and self._document.expanded_size(names[0], MAX_DEPTH) > self._most_nodes:
            raise InputError(f"its SubTrees expand past the limit of {MAX_NODES:,} nodes", where)
        root = self._tree(names[0], {}, 0, where)
        if self._has_substituted and self._may_write:
            self._substitutes, self._has_substituted, self._nodes = False, False, 0
            root = self._tree(names[0], {}, 0, where)
        return root

    def _tree(self, name: str, values: Mapping[str, str], depth: int, where: str) -> Node:
        tree = self._document.trees.get(name)
        if self._stub_unknown and (tree is None or not len(tree.element)):
            return Coded(name, Stub, where, tree_id=name or "Main")
        if tree is None:
            raise InputError(unknown("tree", name, self._document.trees), where)
        if name in self._entered:
            raise InputError(f"SubTrees form a cycle: {' -> '.join([*self._entered, name])}", where)
        if len(tree.element) != 1:
            raise InputError("<BehaviorTree> needs exactly one child; wrap several in a Sequence", tree.where)
        outer, self._source = self._source, tree.source
        self._entered.append(name)
        node = self._node(tree.element[0], values, depth + 1)
        self._entered.pop()
        self._source = outer
        return node

    def _node(self, element: Element, values: Mapping[str, str], depth: int) -> Node:
        where = f"{self._source}:{element.sourceline}"
        self._nodes += 1
        if self._nodes > self._most_nodes or depth > MAX_DEPTH:
            raise InputError(f"past the limit of {MAX_NODES:,} nodes or {MAX_DEPTH} levels, SubTrees included", where)
        attributes, word, count = sort_out(element.items(), where), str(element.tag), len(element)
        form = folded(word)
        if form in _NAMED_BY_ID or _TAGS.get(form) == "SubTree":
            attributes = _with_identifier(attributes, word, where)
            word = attributes.identifier if form in _NAMED_BY_ID else word
        tag = _TAGS.get(folded(word), word)
        node: Node
        if word in self._registered:
            node = self._coded(word, self._registered[word], attributes.ports, count, where)
        elif self._domain and not count and tag not in _OWN_LEAVES and (behavior := self._domain.find_behavior(word)):
            node = self._call(self._domain, behavior, self._filled(attributes.ports, values), where)
        elif tag == "SubTree" or (tag not in BUILTINS and not count and word in self._document.trees):
            check_children((0, 0), count, tag, where)
            node = self._subtree(attributes.identifier or word, attributes.ports, values, depth, where)
        elif tag in BUILTINS and (tag != "Holds" or self._domain):
            node = self._builtin(tag, self._filled(attributes.ports, values), count, where)
        else:
            node = self._unknown(word, form, attributes.ports, count, where)
        if count:
            assert isinstance(node, Builtin | Coded)
            node.children = tuple([self._node(child, values, depth + 1) for child in element])
        node.name, node.scripts, node.tree_id = attributes.name, attributes.scripts, self._entered[-1] or "Main"
        if node.scripts or type(node) is Coded:
            self._may_write = True
        return node

    def _builtin(self, tag: str, given: Mapping[str, str], count: int, where: str) -> Node:
        code = BUILTINS[tag]
        if self._stub_unknown and (code in NAV2 or tag in self._document.models):
            # Another project may have its own version of the node, with other ports.
            given = {port: text for port, text in given.items() if port in code.port_types}
            if any(kind.is_required and port not in given for port, kind in code.port_types.items()):
                return Coded(tag, StubControl if count else Stub, where, ports=given)
        if tag not in _KINDS:
            return self._coded(tag, code, given, count, where)
        check_children(code.arity, count, tag, where)
        ports = checked_ports(code, given, count, tag, where) if given or code.port_types else {}
        if tag != "Holds":
            return Builtin(_KINDS[tag], "", where, ports={port: text.strip() for port, text in ports.items()})
        if key_in(ports["fact"], "fact"):
            raise InputError(f"Holds takes a formula, and {ports['fact']} has no value that is fixed", where)
        assert self._domain is not None
        return Holds(self._domain.formula(ports["fact"], where), where, ports=ports)

    def _coded(self, tag: str, code: type[TreeNode], given: Mapping[str, str], count: int, where: str) -> Coded:
        check_children(code.arity, count, tag, where)
        ports = checked_ports(code, given, count, tag, where) if given or code.port_types else {}
        return Coded(tag, code, where, ports=ports)

    def _call(self, domain: Domain, behavior: str, given: Mapping[str, str], where: str) -> Call | OpenCall:
        contract = domain.library.contracts[behavior]
        given = known_ports(given, contract.ports, behavior, where)
        ports = {port: given.get(port, "").strip() for port in contract.ports}
        for port, text in ports.items():
            if not text:
                raise missing_port(behavior, port, where)
        is_remote = behavior in domain.library.calls
        if any(key_in(text, port) for port, text in ports.items()):
            return OpenCall(behavior, domain, where, is_remote=is_remote, ports=ports)
        step = domain.checked_step(behavior, list(ports.values()), where)
        return Call(step, where, is_remote=is_remote, ports=ports)

    def _subtree(self, name: str, ports: dict[str, str], values: Mapping[str, str], depth: int, where: str) -> Node:
        try:
            autoremaps = TRUTH.convert(ports.get("_autoremap", "false"))
        except ValueError as error:
            raise InputError(f"_autoremap: {error}", where) from error
        model = self._document.models.get(name)
        for port in () if model is None or autoremaps else model.iterfind("*[@name]"):
            if default := port.get("default"):
                ports.setdefault(port.attrib["name"], default)
        filled = self._filled(ports, values)
        inner = {**(values if autoremaps else {}), **filled}
        inner = {port: text for port, text in inner.items() if key_in(text, port) is None}
        return Builtin(Kind.SUBTREE, "", where, (self._tree(name, inner, depth, where),), ports=ports)

    def _unknown(self, word: str, form: str, ports: Mapping[str, str], count: int, where: str) -> Node:
        behaviors = self._domain.library.contracts if self._domain else {}
        if self._domain and (behavior := self._domain.find_behavior(word)):
            check_children((0, 0), count, behavior, where)
        if not self._stub_unknown:
            known = [*behaviors, *self._registered, *BUILTINS]
            raise (Refusal if self._domain else InputError)(unknown("behavior or node", word, known), where)
        check_children(_NAMED_BY_ID.get(form, (0, MANY)), count, word, where)
        return Coded(word, StubControl if count else Stub, where, ports=ports)

    def _filled(self, ports: dict[str, str], values: Mapping[str, str]) -> dict[str, str]:
        if not (self._substitutes and values):
            return ports
        values = {folded(key): text for key, text in values.items()} | dict(values)
        filled = dict(ports)
        for port, text in ports.items():
            if (key := key_in(text, port)) and (value := values.get(key, values.get(folded(key)))) is not None:
                filled[port], self._has_substituted = value, True
        return filled


def _with_identifier(attributes: Attributes, tag: str, where: str) -> Attributes:
    if attributes.identifier:
        return attributes
    if (key := next((key for key in attributes.ports if key.lower() == "id"), None)) is None:
        raise InputError(f"<{tag}> needs an ID", where)
    return attributes._replace(identifier=attributes.ports.pop(key).strip())
