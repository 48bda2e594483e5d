"""A plan in plain words, for the person who must approve it."""

import re
from collections.abc import Iterator, Sequence

from saytree.execution import rehearse
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import ANY, And, Atom, Formula, Not
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import commands_of
from saytree_tree_engine.plan import Plan
from saytree_tree_engine.task import Achieve, Perform, Stage
from saytree_tree_engine.tree import Call, walk


def _is_told(step: Step) -> bool:
    """A condition moves nothing, but a question may drive to get a view."""
    return step.senses is None or bool(step.contract.asks)


class Reader:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._commands = {command.template.behavior: command for command in commands_of(domain).values()}

    def read_back(self, plan: Plan) -> tuple[str, ...]:
        """The goals, the steps if nothing fails, and any other step that the tree holds."""
        lines = []
        if plan.task:
            lines.append(f"Goal: {self._stages(plan.task.stages)}.")
            lines += [f"Never so that {self._formula(literal.formula)}." for literal in plan.task.never]
        elif plan.goal is not None:
            lines.append(f"Goal: {self._formula(plan.goal)}.")
        expected = [step for step in rehearse(self._domain, plan).succeeded if _is_told(step)]
        lines += [f"{number}. {self._step(step)}" for number, step in enumerate(expected, 1)] or ["Nothing to do."]
        in_tree = dict.fromkeys(node.step for node in walk(plan.root) if isinstance(node, Call))
        usual = set(expected)
        if others := [step for step in in_tree if _is_told(step) and step not in usual]:
            lines.append(f"If things go otherwise, it may also: {'; '.join(map(self._step, others))}.")
        if plan.verdict.status != "proven":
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

    def _formula(self, formula: Formula, nested: bool = False) -> str:
        if isinstance(formula, Atom):
            return self._fact(formula)
        if isinstance(formula, Not):
            return f"it is not so that {self._formula(formula.part)}"
        joined = (", and " if isinstance(formula, And) else ", or ").join(self._formula(p, True) for p in formula.parts)
        return f"({joined})" if nested else joined or str(formula)

    def _fact(self, atom: Atom) -> str:
        """The fact's `means`, with each argument in place of "the <its tag>" or "it"; failing that, the fact itself."""
        kind = self._domain.library.facts[atom.name]
        text = kind.means
        for name, tag in zip(atom.args, kind.args, strict=True):
            slot = re.search(rf"\b((?:at|on|in) )?the {re.escape(spoken(tag))}\b", text) or re.search(r"\b()it\b", text)
            if slot is None:
                return str(atom)
            position = slot[1] and name != ANY and self._domain.world.entities[name].position
            thing = position or (slot[1] or "") + (f"any {spoken(tag)}" if name == ANY else f"the {spoken(name)}")
            text = text[: slot.start()] + thing + text[slot.end() :]
        return text or str(atom)
