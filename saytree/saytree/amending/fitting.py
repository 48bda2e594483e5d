"""One verified plan from what is left of the old one and a new instruction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from saytree.amending.placement import Placement
from saytree.events import Joined
from saytree.execution import rehearse
from saytree.runs.resuming import joined_root
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula, all_of, conjuncts
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.search import NoPlan
from saytree_tree_engine.synthesis import synthesize
from saytree_tree_engine.task import Achieve, Stage, Task
from saytree_tree_engine.verifier import verify


@dataclass(frozen=True, slots=True)
class Fit:
    plan: Plan
    placement: Placement
    joined: Joined | None = None
    """If the old tree was not planned anew, how the new one is joined to it."""


class Fitter:
    def __init__(self, domain: Domain, facts: Facts, *, recovery: bool) -> None:
        self._domain = domain
        self._facts = facts
        self._recovery = recovery

    def fit(self, rest: Plan, new: Plan, placement: Placement | None) -> Fit:
        """Raises Refusal or Question if the two do not go together."""
        if rest.task and new.task:
            fit = self._merge(rest.task, new.task, placement)
        else:
            fit = Fit(new, "instead") if placement == "instead" else self._join(rest, new, placement or "first")
        if fit.plan.verdict.status != "rejected":
            return fit
        if fit.joined:
            raise Question(
                f"I cannot do that {fit.placement}, since {fit.plan.verdict.reason}. "
                "Say it again with 'first', 'afterwards' or 'instead'."
            )
        raise Refusal(f"the tree is rejected: {fit.plan.verdict}")

    def _merge(self, left: Task, new: Task, placement: Placement | None) -> Fit:
        """With no order spoken, the newer words win: a goal that cannot hold together with them is dropped."""
        done = tuple(takewhile(self._is_met, left.stages))
        rest = left.stages[len(done) :]
        wanted = all_of(stage.goal for stage in new.stages if isinstance(stage, Achieve))
        if placement in (None, "instead"):
            kept = self._without_rivals(rest, wanted)
            if placement == "instead" and kept == rest:
                kept = ()
            if kept:
                placement = "first" if self._survives(wanted, kept) else "afterwards"
            else:
                placement = "instead" if rest else "afterwards"
            rest = kept
        stages = rest + new.stages if placement == "afterwards" else new.stages + rest
        task = Task(done + stages, tuple(dict.fromkeys(left.never + new.never)))
        return Fit(plan_task(self._domain, self._facts, task, recovery=self._recovery), placement)

    def _join(self, rest: Plan, new: Plan, placement: Placement) -> Fit:
        """A tree that was not synthesized is kept as it is, and the new one runs before or after it."""
        is_first = placement == "first"
        if new.task and not is_first:
            new = plan_task(self._domain, rehearse(self._domain, rest).facts, new.task, recovery=self._recovery)
        root, goal = joined_root(rest.root, new.root, is_first=is_first), (rest if is_first else new).goal
        limits = Task((), tuple(literal for task in (rest.task, new.task) if task for literal in task.never))
        plan = Plan(rest.xml, root, verify(root, self._facts, goal, limits), goal, frozenset(self._facts))
        return Fit(plan, placement, Joined(new.xml, is_first))

    def _is_met(self, stage: Stage) -> bool:
        return isinstance(stage, Achieve) and self._facts.holds(stage.goal)

    def _without_rivals(self, stages: Sequence[Stage], wanted: Formula) -> tuple[Stage, ...]:
        kept: list[Stage] = []
        for stage in stages:
            if not isinstance(stage, Achieve):
                kept.append(stage)
            elif goals := [goal for goal in conjuncts(stage.goal) if self._go_together(goal, wanted)]:
                kept.append(replace(stage, goal=all_of(goals)))
        return tuple(kept)

    def _go_together(self, goal: Formula, other: Formula) -> bool:
        return self._survives(goal, (Achieve(other),)) or self._survives(other, (Achieve(goal),))

    def _survives(self, goal: Formula, later: tuple[Stage, ...]) -> bool:
        """Whether a goal, once met, still holds after the later stages."""
        try:
            ending = synthesize(self._domain, self._facts, Task((Achieve(goal), *later))).goal
        except NoPlan:
            return False
        return set(conjuncts(goal)) <= set(conjuncts(ending))
