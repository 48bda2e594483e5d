"""BehaviorTree.CPP v4 XML to a checked tree. Every error gives its line."""

import re
from collections.abc import Mapping, Sequence

from lxml import etree

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, Refusal, unknown
from saytree_behavior_lib.names import fold
from saytree_tree_engine.tree import COUNT_PORTS, FOR_EVER, Builtin, Call, Holds, Kind, Node

MAX_NODES = 100_000
MAX_DEPTH = 200
MAX_COUNT = 10_000

Element = etree._Element

_KINDS = {fold(kind): kind for kind in Kind}
_CHILDREN = {
    Kind.SEQUENCE: (1, MAX_NODES, "at least one child"),
    Kind.FALLBACK: (1, MAX_NODES, "at least one child"),
    Kind.IF_THEN_ELSE: (2, 3, "two or three children"),
    Kind.ALWAYS_SUCCESS: (0, 0, "no children"),
    Kind.ALWAYS_FAILURE: (0, 0, "no children"),
    Kind.HOLDS: (0, 0, "no children"),
}
_ONE_CHILD = (1, 1, "exactly one child")
_TAGS_NAMED_BY_ID = {"action", "condition", "control", "decorator"}
_SCRIPT_ATTRIBUTES = {"_skipif", "_successif", "_failureif", "_while", "_onsuccess", "_onfailure", "_onhalted", "_post"}


def load_tree(xml: bytes, domain: Domain, source: str) -> Node:
    """Malformed XML is an InputError. A node or an entity that the robot does not have is a Refusal."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(xml.lstrip() if xml.lstrip().startswith(b"<?xml") else xml, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not valid XML: {error.msg}", f"{source}:{error.lineno or 1}") from error
    return _Loader(domain, source).document(root)


class _Loader:
    def __init__(self, domain: Domain, source: str) -> None:
        self._domain = domain
        self._source = source
        self._trees: dict[str, Element] = {}
        self._entered: list[str] = []
        self._nodes = 0

    def document(self, root: Element) -> Node:
        where = self._where(root)
        if root.getroottree().docinfo.doctype:
            raise InputError("a DOCTYPE, and so any entity, is not allowed in a behavior tree", where)
        if _tag(root) != "root":
            raise InputError(f"the outermost element must be <root>, not <{root.tag!s}>", where)
        if (version := root.get("BTCPP_format", "4")) != "4":
            raise InputError(f"BTCPP_format is {version!r}; only format 4 is read", where)
        for element in root:
            name = element.get("ID", "")
            if _tag(element) == "behaviortree" and name not in self._trees:
                self._trees[name] = element
            elif _tag(element) == "behaviortree":
                raise InputError(f"a second tree with the ID {name!r}", self._where(element))
            elif _tag(element) != "treenodesmodel":
                raise InputError(f"expected <BehaviorTree>, found <{element.tag!s}>", self._where(element))
        main = root.get("main_tree_to_execute")
        if main is None and len(self._trees) != 1:
            raise InputError(f"{len(self._trees)} trees: give one, or name one in main_tree_to_execute", where)
        return self._tree(next(iter(self._trees)) if main is None else main, {}, 0, where)

    def _tree(self, name: str, values: Mapping[str, str], depth: int, where: str) -> Node:
        if name not in self._trees:
            raise InputError(unknown("tree", name, self._trees), where)
        if name in self._entered:
            raise InputError(f"SubTrees form a cycle: {' -> '.join([*self._entered, name])}", where)
        tree = self._trees[name]
        if len(tree) != 1:
            raise InputError("<BehaviorTree> needs exactly one child; wrap several in a Sequence", self._where(tree))
        self._entered.append(name)
        node = self._node(tree[0], values, depth + 1)
        self._entered.pop()
        return node

    def _node(self, element: Element, values: Mapping[str, str], depth: int) -> Node:
        where = self._where(element)
        self._nodes += 1
        if self._nodes > MAX_NODES or depth > MAX_DEPTH:
            raise InputError(f"past the limit of {MAX_NODES:,} nodes or {MAX_DEPTH} levels", where)
        ports = _attributes(element, where)
        label, identifier = ports.pop("name", ""), ports.pop("id", "")
        word = identifier if _tag(element) in _TAGS_NAMED_BY_ID else str(element.tag)
        kind, behavior = _KINDS.get(fold(word)), self._domain.find_behavior(word)
        if kind is None and behavior is None and fold(word) != "subtree":
            raise Refusal(unknown("behavior or node", word, [*self._domain.library.contracts, *Kind, "SubTree"]), where)
        fewest, most, wanted = _CHILDREN.get(kind, _ONE_CHILD) if kind else _CHILDREN[Kind.HOLDS]
        if not fewest <= len(element) <= most:
            raise InputError(f"{word} takes {wanted}, and has {len(element)}", where)
        ports = {port: _substitute(value, values, where) for port, value in ports.items()}
        if kind is Kind.HOLDS:
            return Holds(self._domain.formula(_take(ports, ["fact"], word, where)[0], where), where)
        if kind is not None:
            count = _count(ports, kind, where)
            return Builtin(kind, label, where, tuple(self._node(child, values, depth + 1) for child in element), count)
        if behavior is not None:
            return self._call(behavior, ports, where)
        inherited = values if element.get("_autoremap", "").lower() in ("true", "1") else {}
        return self._tree(identifier, {**inherited, **ports}, depth, where)

    def _call(self, behavior: str, ports: Mapping[str, str], where: str) -> Call:
        words = _take(ports, list(self._domain.library.contracts[behavior].ports), behavior, where)
        return Call(self._domain.checked_step(behavior, words, where), where)

    def _where(self, element: Element) -> str:
        return f"{self._source}:{element.sourceline}"


def _tag(element: Element) -> str:
    return str(element.tag).lower()


def _attributes(element: Element, where: str) -> dict[str, str]:
    """The attributes that mean something, by their folded names. Groot2's own start with an underscore."""
    attributes = {}
    for key, value in element.items():
        if key.lower() in _SCRIPT_ATTRIBUTES:
            raise Refusal(f"{key} holds a script, and scripts can be neither verified nor run", where)
        if fold(key) in attributes:
            raise InputError(f"{key} is given twice", where)
        if not key.startswith("_"):
            attributes[fold(key)] = value.strip()
    return attributes


def _substitute(value: str, values: Mapping[str, str], where: str) -> str:
    if not (key := re.fullmatch(r"\{(.*)\}", value)):
        return value
    if fold(key[1]) not in values:
        raise InputError(f"{value} has no value: write the name itself, or pass it in from a SubTree's port", where)
    return values[fold(key[1])]


def _take(given: Mapping[str, str], ports: Sequence[str], node: str, where: str) -> list[str]:
    """The values of `ports`, which must be exactly those given."""
    for port in given:
        if port not in ports:
            raise InputError(f"{node} has {unknown('port', port, ports)}", where)
    for port in ports:
        if not given.get(port):
            raise InputError(f"{node} needs a value for its port {port!r}", where)
    return [given[port] for port in ports]


def _count(ports: Mapping[str, str], kind: Kind, where: str) -> int:
    for text in _take(ports, [COUNT_PORTS[kind]] if kind in COUNT_PORTS else [], kind, where):
        if not re.fullmatch(r"-?[0-9]{1,9}", text) or not (1 <= int(text) <= MAX_COUNT or int(text) == FOR_EVER):
            raise InputError(f"{COUNT_PORTS[kind]} must be a whole number from 1 to {MAX_COUNT:,}, not {text!r}", where)
        return int(text)
    return 0
