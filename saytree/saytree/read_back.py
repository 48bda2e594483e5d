"""A plan in plain words, for the person who must approve it."""

from collections.abc import Iterator, Sequence

from saytree.execution import rehearse
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import Formula
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import commands_of, formula_in_words
from saytree_tree_engine.plan import Plan
from saytree_tree_engine.task import Achieve, Perform, Stage
from saytree_tree_engine.tree import OpenCall, title, walk


def _is_told(step: Step) -> bool:
    """A condition moves nothing, but a question may drive to get a view."""
    return step.senses is None or bool(step.contract.asks)


class Reader:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._commands = {command.template.behavior: command for command in commands_of(domain)}

    def read_back(self, plan: Plan) -> tuple[str, ...]:
        """The goals, the steps if nothing fails, and any other step that the tree holds."""
        lines = []
        if plan.task:
            lines.append(f"Goal: {self._stages(plan.task.stages)}.")
            lines += [f"Never so that {self._formula(literal.formula)}." for literal in plan.task.never]
        elif plan.goal is not None:
            lines.append(f"Goal: {self._formula(plan.goal)}.")
        rehearsal = rehearse(self._domain, plan)
        expected = [step for step in rehearsal.succeeded if _is_told(step)]
        lines += [f"{number}. {self._step(step)}" for number, step in enumerate(expected, 1)] or ["Nothing to do."]
        lines += ["It goes on from there."] * rehearsal.is_cut_short
        usual = set(expected)
        if others := [step for step in plan.steps if _is_told(step) and step not in usual]:
            lines.append(f"If things go otherwise, it may also: {'; '.join(map(self._step, others))}.")
        if plan.verdict.status != "proven":
            if opened := [title(node) for node in walk(plan.root) if isinstance(node, OpenCall)]:
                lines.append(f"It takes names from its blackboard for: {'; '.join(opened)}.")
            lines.append(f"This tree is {plan.verdict.status}: {plan.verdict.reason}.")
        return tuple(lines)

    def _stages(self, stages: Sequence[Stage]) -> str:
        return "; then ".join(self._each_stage(stages)) or "nothing"

    def _each_stage(self, stages: Sequence[Stage]) -> Iterator[str]:
        for stage in stages:
            if isinstance(stage, Achieve):
                yield self._formula(stage.goal)
            elif isinstance(stage, Perform):
                yield self._step(stage.step)
            else:
                ways = f"{self._stages(stage.then)}] otherwise [{self._stages(stage.otherwise)}"
                condition = stage.condition
                test = self._step(condition) if isinstance(condition, Step) else self._formula(condition)
                yield f"if {test}: [{ways}]" if stage.then or stage.otherwise else test

    def _step(self, step: Step) -> str:
        if step.contract.asks:
            return f'look, and ask "{step.ports[step.contract.asks]}"'
        command = self._commands[step.behavior]
        text = command.describe(self._domain.world, [step.ports[port] for port in command.ports])
        others = [f"{spoken(port)}: {spoken(name)}" for port, name in step.ports.items() if port not in command.ports]
        return f"{text} ({', '.join(others)})" if others else text

    def _formula(self, formula: Formula) -> str:
        return formula_in_words(self._domain, formula)
