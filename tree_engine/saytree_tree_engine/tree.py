"""A loaded behavior tree: checked, and with the body of each SubTree in its place."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import Formula
from saytree_tree_engine.scripting.expressions import Script

if TYPE_CHECKING:
    from saytree_tree_engine.nodes.base import TreeNode
    from saytree_tree_engine.snapshot import Snapshot

FOR_EVER = -1


class Kind(StrEnum):
    """The XML tags of the plain nodes. Each runs one child at a time, to its end, and remembers nothing afterwards."""

    SEQUENCE = "Sequence"
    FALLBACK = "Fallback"
    IF_THEN_ELSE = "IfThenElse"
    RETRY = "RetryUntilSuccessful"
    REPEAT = "Repeat"
    INVERTER = "Inverter"
    FORCE_SUCCESS = "ForceSuccess"
    FORCE_FAILURE = "ForceFailure"
    ALWAYS_SUCCESS = "AlwaysSuccess"
    ALWAYS_FAILURE = "AlwaysFailure"
    SUBTREE = "SubTree"
    HOLDS = "Holds"


COUNT_PORTS = {Kind.RETRY: "num_attempts", Kind.REPEAT: "num_cycles"}


@dataclass(slots=True, eq=False, kw_only=True)
class _Written:
    ports: Mapping[str, str] = field(default_factory=dict)
    scripts: Mapping[str, Script] = field(default_factory=dict)
    """Its pre- and post-conditions, by attribute."""
    tree_id: str = "Main"
    """The BehaviorTree element that it is written in."""
    resumes: Snapshot | None = None
    """On the root of a tree that was cut off: where it stood."""


@dataclass(slots=True, eq=False)
class Builtin(_Written):
    kind: Kind
    name: str
    where: str
    children: tuple[Node, ...] = ()

    @property
    def tag(self) -> str:
        return self.kind.value

    @property
    def count(self) -> int | None:
        """A loop's rounds, unless they are endless or come from the blackboard."""
        text = self.ports[COUNT_PORTS[self.kind]]
        return int(text) if text.isdecimal() else None


@dataclass(slots=True, eq=False)
class Holds(_Written):
    """A condition on what the robot believes. It reads no sensor."""

    formula: Formula
    where: str
    name: str = ""
    tag: ClassVar[str] = Kind.HOLDS.value
    children: ClassVar[tuple[Node, ...]] = ()


@dataclass(slots=True, eq=False)
class Call(_Written):
    """A behavior of the library."""

    step: Step
    where: str
    name: str = ""
    is_remote: bool = False
    """Whether it is a ROS call, which never ends within one tick."""
    children: ClassVar[tuple[Node, ...]] = ()

    @property
    def tag(self) -> str:
        return self.step.behavior


@dataclass(slots=True, eq=False)
class OpenCall(_Written):
    """A behavior of the library that takes a port from the blackboard when it starts."""

    tag: str
    domain: Domain
    where: str
    name: str = ""
    is_remote: bool = False
    children: ClassVar[tuple[Node, ...]] = ()


@dataclass(slots=True, eq=False)
class Coded(_Written):
    """Any other node. Only its class says what it does."""

    tag: str
    code: type[TreeNode]
    where: str
    name: str = ""
    children: tuple[Node, ...] = ()


Node = Builtin | Holds | Call | OpenCall | Coded


def walk(root: Node) -> Iterator[Node]:
    """Every node, in the order of the file."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.children)


def is_plain(node: Node) -> bool:
    """Whether what it does follows from its children's results alone, however many ticks they take."""
    if node.scripts or node.resumes or isinstance(node, OpenCall | Coded):
        return False
    return not (isinstance(node, Builtin) and node.kind in COUNT_PORTS and node.count is None)


def title(node: Node) -> str:
    """The node in a message."""
    if isinstance(node, Call | Holds):
        return str(node.step if isinstance(node, Call) else node.formula)
    if isinstance(node, OpenCall):
        return f"{node.tag}({', '.join(node.ports.values())})"
    return f"{node.tag} {node.name!r}" if node.name else node.tag
