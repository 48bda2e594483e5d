"""What the verifier found."""

from collections.abc import Sized
from dataclasses import dataclass, field
from typing import Literal

from saytree_behavior_lib.contract import Step
from saytree_tree_engine.tree import Node, title

NODES_PER_LIMIT = 10_000


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Literal["proven", "rejected", "unproven"]
    reason: str = ""
    where: str = ""
    path: tuple[str, ...] = ()
    """What happens, leaf by leaf, before the rule is broken."""
    warnings: tuple[str, ...] = ()
    """The branches that can never run. They break no rule."""
    steps: tuple[Step, ...] = field(default=(), repr=False)
    """The steps that behaviors were seen to make of what the blackboard held."""

    def __str__(self) -> str:
        heading = ": ".join(filter(None, (self.where, self.reason))) or self.status
        return "\n".join([heading, *(f"  {number}. {event}" for number, event in enumerate(self.path, 1))])


class Decided(Exception):
    """Ends a search."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def event(node: Node, happening: str, subject: object = None) -> str:
    """One line of a path."""
    return f"{subject or title(node)} {happening} (line {node.where.rpartition(':')[2]})"


def limit_after(reached: Sized, limit: int) -> int:
    """A large tree earns more as the search gets through it, so that one runaway loop cannot spend all of that."""
    return limit * (1 + len(reached) // NODES_PER_LIMIT)


def past_the_limit(limit: int, where: str) -> Verdict:
    return Verdict("unproven", f"more than {limit:,} states to explore", where)
