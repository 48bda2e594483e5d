"""A loaded behavior tree: checked against a domain, with its SubTrees expanded."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.formula import Formula

FOR_EVER = -1


class Kind(StrEnum):
    """The built-in nodes, by their XML tags. All but Holds are BehaviorTree.CPP's."""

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
    HOLDS = "Holds"


COUNT_PORTS = {Kind.RETRY: "num_attempts", Kind.REPEAT: "num_cycles"}


@dataclass(frozen=True, slots=True, eq=False)
class Builtin:
    kind: Kind
    name: str
    where: str
    children: tuple[Node, ...] = ()
    count: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Holds:
    """A condition on what the robot believes. It reads no sensor."""

    formula: Formula
    where: str


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A behavior of the library."""

    step: Step
    where: str


Node = Builtin | Holds | Call


def walk(root: Node) -> Iterator[Node]:
    """Every node, in the order of the file."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Builtin):
            pending += reversed(node.children)
