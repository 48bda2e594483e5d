"""An element's attributes, sorted out and checked against the node's ports."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import fold
from saytree_tree_engine.format3 import OLD_PORTS
from saytree_tree_engine.nodes.base import CONDITIONS, MANY, TreeNode
from saytree_tree_engine.ports import key_in
from saytree_tree_engine.scripting.expressions import Script
from saytree_tree_engine.scripting.parser import parse_script

folded = lru_cache(maxsize=4096)(fold)
_SPECIAL = {name.lower(): name for name in (*CONDITIONS, "_autoremap")}
_COUNTS = ("no children", "one child", "two children", "three children")


class Attributes(NamedTuple):
    identifier: str
    name: str
    ports: dict[str, str]
    scripts: dict[str, Script]


def sort_out(items: Iterable[tuple[str, str]], where: str) -> Attributes:
    """Any other attribute that starts with an underscore belongs to an editor."""
    identifier = name = ""
    ports, scripts = {}, {}
    for key, text in items:
        if key == "name":
            name = text
        elif key == "ID":
            identifier = text.strip()
        elif key[0] != "_":
            ports[key] = text
        elif (special := _special(key, where)) == "_autoremap" and text.strip():
            ports[special] = text
        elif special and text.strip():
            try:
                scripts[special] = parse_script(text)
            except ValueError as error:
                raise InputError(f"{special}: {error}", where) from error
    return Attributes(identifier, name, ports, scripts)


def _special(key: str, where: str) -> str | None:
    lowered = OLD_PORTS.get(key, key).lower()
    if lowered not in _SPECIAL and _is_misspelt(lowered):
        raise InputError(unknown("attribute", key, _SPECIAL.values()), where)
    return _SPECIAL.get(lowered)


@lru_cache(maxsize=256)
def _is_misspelt(key: str) -> bool:
    """A guard such as `_skip_if` must not be passed over as an editor's note."""
    return bool(get_close_matches(key, _SPECIAL, cutoff=0.82))


def known_ports(given: Mapping[str, str], ports: Collection[str], node: str, where: str) -> dict[str, str]:
    """`given`, with each port spelled as the node spells it."""
    found: dict[str, str] = {}
    for key, text in given.items():
        if (port := key) not in ports:
            wanted = OLD_PORTS.get(key, folded(key))
            port = next((each for each in ports if folded(each) in (wanted, folded(key))), "")
        if not port and folded(key) in ("name", "id"):
            continue
        if not port:
            raise InputError(f"{node} has {unknown('port', key, ports)}", where)
        if port in found:
            raise InputError(f"{key} is given twice", where)
        found[port] = text
    return found


def missing_port(node: str, port: str, where: str) -> InputError:
    return InputError(f"{node} needs a value for its port {port!r}", where)


def checked_ports(
    code: type[TreeNode], given: Mapping[str, str], children: int, tag: str, where: str
) -> dict[str, str]:
    """An empty attribute leaves a port unset, unless it is text."""
    ports, literals = known_ports(given, code.port_types, tag, where), {}
    for port, kind in code.port_types.items():
        text = ports.get(port)
        if text is None:
            if kind.is_required:
                raise missing_port(tag, port, where)
        elif key_in(text, port) is None:
            try:
                if kind.direction == "output":
                    raise ValueError(f"an output names an entry, as {{{text}}} does")
                literals[port] = kind.convert(text)
            except ValueError as error:
                if text.strip():
                    raise InputError(f"{tag}'s {port}: {error}", where) from error
                if kind.is_required:
                    raise missing_port(tag, port, where) from error
                del ports[port]
    try:
        code.check(literals, children)
    except ValueError as error:
        raise InputError(f"{tag}: {error}", where) from error
    return ports


def check_children(arity: tuple[int, int], children: int, tag: str, where: str) -> None:
    fewest, most = arity
    if not fewest <= children <= most:
        wanted = _COUNTS[fewest] if fewest < len(_COUNTS) else f"{fewest} children"
        if most != fewest:
            wanted = f"at least {wanted}" if most == MANY else f"{fewest} to {most} children"
        raise InputError(f"{tag} takes {wanted}, and has {children}", where)
