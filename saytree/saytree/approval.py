"""Who must agree before a plan moves the robot."""

from collections.abc import Callable

from saytree_behavior_lib.errors import Question
from saytree_tree_engine.plan import Plan

Approver = Callable[[tuple[str, ...]], bool]
"""Shown a plan's read-back, says whether a person approves it. Asked on hardware, and of any unproven tree."""


def approved_by(plan: Plan, read_back: tuple[str, ...], approve: Approver | None, *, is_hardware: bool) -> str:
    """Raises Question if a person must approve, and none has."""
    is_proven = plan.verdict.status == "proven"
    if is_proven and not is_hardware:
        return "the verifier"
    if approve and approve(read_back):
        return "a person"
    doubt = ": ".join(filter(None, (plan.verdict.where, plan.verdict.reason)))
    why = "this is a real robot" if is_proven else f"the tree is unproven ({doubt})"
    raise Question(f"{why}, so a person must approve the plan: {' '.join(read_back)}")
