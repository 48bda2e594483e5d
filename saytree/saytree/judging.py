"""Judging a run by replaying its steps against the contracts."""

from collections.abc import Sequence
from itertools import accumulate

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, Atom, Formula


class Judge:
    def __init__(self, domain: Domain) -> None:
        self._passing = _passing_facts(domain)

    def fault(self, goals: Sequence[Formula], start: Facts, steps: Sequence[Step]) -> str:
        """Why the steps do not meet the goals in order and change nothing else, or nothing if they do."""
        states = _states(start, steps)
        if fault := _shortfall(goals, states):
            return fault
        end = set(states[-1])
        changed = {fact for fact in end ^ set(start) if fact.name not in self._passing}
        for subject in sorted({fact.args[0] for fact in changed}):
            is_asked = not Facts(end ^ {fact for fact in changed if fact.args[0] == subject}).holds(goals[-1])
            if not (is_asked or self._is_needed(subject, goals, start, steps)):
                return f"changed {subject} unasked"
        return ""

    def _is_needed(self, subject: str, goals: Sequence[Formula], start: Facts, steps: Sequence[Step]) -> bool:
        """Whether the run would break without the steps that change it, as it would without a tool or a key."""

        def changes_it(step: Step) -> bool:
            touched = (*step.effect.adds, *step.effect.deletes)
            return any(fact.name not in self._passing and fact.args[0] == subject for fact in touched)

        kept = [step for step in steps if step.senses is None and not changes_it(step)]
        states = _states(start, kept)
        is_sound = all(state.holds(step.requires) for state, step in zip(states, kept, strict=False))
        return not is_sound or bool(_shortfall(goals, states))


def _states(start: Facts, steps: Sequence[Step]) -> list[Facts]:
    def after(state: Facts, step: Step) -> Facts:
        (state := Facts(state)).apply(step.effect)
        return state

    return list(accumulate(steps, after, initial=start))


def _shortfall(goals: Sequence[Formula], states: Sequence[Facts]) -> str:
    if not states[-1].holds(goals[-1]):
        return f"{goals[-1]} is not met"
    reached = 0
    for goal in goals:
        came_early = reached > 0 and not states[0].holds(goal) and all(s.holds(goal) for s in states[reached - 1 :])
        reached = next((index for index in range(reached, len(states)) if states[index].holds(goal)), -1)
        if came_early or reached < 0:
            return "wrong order" if any(state.holds(goal) for state in states) else f"{goal} is never met"
    return ""


def _passing_facts(domain: Domain) -> set[str]:
    """Facts of the robot itself, which change on the way to anything: its pose, where it is and what it has seen."""
    passing = {name for name, kind in domain.library.facts.items() if not kind.args}
    for template in map(domain.template, domain.library.contracts):
        for fact in template.effect.adds:
            observed = template.contract.type == "perception" and template.senses is None
            if observed or Atom(fact.name, (ANY,) * len(fact.args)) in template.effect.deletes:
                passing.add(fact.name)
    return passing
