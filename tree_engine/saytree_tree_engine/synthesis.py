"""A task to BehaviorTree.CPP v4 XML, from the behaviors' contracts alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from lxml import etree

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import (
    FALSE,
    TRUE,
    Atom,
    Effect,
    Formula,
    Literal,
    Or,
    all_of,
    any_of,
    conjuncts,
    literals,
    negate,
)
from saytree_tree_engine.loader import Element
from saytree_tree_engine.search import NoPlan, shortest_plan
from saytree_tree_engine.subtrees import Move, advance, call, holds, node, sensed, sequence, staircase
from saytree_tree_engine.task import Achieve, Choose, Perform, Stage, Task
from saytree_tree_engine.tree import Kind

MAX_BRANCHES = 64
REORDERINGS = 3


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """Where a run stands once the node of this name has started."""

    standing: tuple[Formula, ...]
    """Earlier goals that are meant to hold still."""
    stages: tuple[Stage, ...]
    """What is left, starting with this node's own stage."""

    def task(self, never: tuple[Literal, ...]) -> Task:
        restore = (Achieve(all_of(self.standing)),) if self.standing else ()
        return Task(restore + self.stages, never)


@dataclass(frozen=True, slots=True)
class Synthesis:
    xml: str
    goal: Formula
    """What SUCCESS must imply."""
    checkpoints: Mapping[str, Checkpoint]


def synthesize(
    domain: Domain, facts: Facts, task: Task, *, recovery: bool = True, avoid: Mapping[Step, str] | None = None
) -> Synthesis:
    """Write the tree, or raise NoPlan with the reason. `avoid` holds steps not to use, each with why."""
    writer = _Writer(domain, task, recovery, avoid or {})
    body = writer.write(task.stages, _Path(Facts(facts)))
    root = etree.Element("root", BTCPP_format="4", main_tree_to_execute="Mission")
    etree.SubElement(root, "BehaviorTree", ID="Mission").append(body)
    xml = etree.tostring(root, pretty_print=True, encoding="unicode")
    return Synthesis(xml, any_of(writer.endings), writer.checkpoints)


@dataclass
class _Path:
    """One way through the task's conditions, as far as it has been written."""

    facts: Facts
    standing: tuple[Formula, ...] = ()


@dataclass(frozen=True, slots=True)
class _Leg:
    """The steps to one goal, and the literals that then meet it. A leg with no goal ends in a Perform."""

    goal: Formula | None
    moves: list[Move]
    outcome: list[Literal]


class _Writer:
    def __init__(self, domain: Domain, task: Task, recovery: bool, avoid: Mapping[Step, str]) -> None:
        self._domain = domain
        self._task = task
        self._recovery = recovery
        self._avoid = avoid
        self.checkpoints: dict[str, Checkpoint] = {}
        self.endings: list[Formula] = []

    def write(self, stages: tuple[Stage, ...], path: _Path) -> Element:
        children: list[Element] = []
        for index, stage in enumerate(stages):
            if isinstance(stage, Choose):
                return sequence([*children, self._choice(stage, stages[index + 1 :], path)])
            children += self._stage(stage, stages[index:], path)
        self.endings.append(all_of(path.standing))
        ending = self._checkpoint("Check the result", path.standing, ())
        return node(Kind.SEQUENCE, [*children, node(Kind.SEQUENCE, [holds(self.endings[-1])], name=ending)])

    def _stage(self, stage: Achieve | Perform, remaining: tuple[Stage, ...], path: _Path) -> list[Element]:
        legs = self._legs(stage.goal, path) if isinstance(stage, Achieve) else [self._performance(stage.step, path)]
        earlier = tuple(filter(path.facts.holds, path.standing))
        path.standing = tuple(dict.fromkeys(earlier + (conjuncts(stage.goal) if isinstance(stage, Achieve) else ())))
        protected = Facts(part for part in earlier if isinstance(part, Atom) and part.is_ground)
        children = [self._subtree(leg, protected) for leg in legs if leg.moves]
        if isinstance(stage, Achieve) and len(remaining) > 1 and (len(legs) > 1 or not children):
            children.append(holds(stage.goal))
        title = f"Goal: {stage.goal}" if isinstance(stage, Achieve) and len(legs) == 1 else "Goals"
        name = self._checkpoint(f"Do: {stage.step}" if isinstance(stage, Perform) else title, earlier, remaining)
        return [node(Kind.SEQUENCE, children, name=name)] if children else []

    def _subtree(self, leg: _Leg, protected: Facts) -> Element:
        """A leg with its retries. It gives up at once if a failure costs an earlier goal, so the run can replan."""
        steps = [move.step for move in leg.moves]
        losses = [pattern for step in steps for effect in step.failures.values() for pattern in effect.deletes]
        at_risk = list(dict.fromkeys(fact for pattern in losses for fact in protected.matching(pattern)))
        kept = [Literal(fact, True) for fact in at_risk]
        kept = [literal for literal in kept if not any(step.effect.threatens(literal) for step in steps)]
        goal = None if leg.goal is None else all_of([leg.goal, *(literal.atom for literal in kept)])
        tree = staircase(self._domain, leg.moves, goal, leg.outcome + kept)
        attempts = min(step.contract.attempts for step in steps) if self._recovery else 1
        if attempts == 1:
            return tree
        return node(Kind.RETRY, [tree], name=str(leg.goal or steps[-1]), num_attempts=str(attempts))

    def _legs(self, goal: Formula, path: _Path) -> list[_Leg]:
        """Meet the goal's parts one at a time, in the order given unless a later one would undo an earlier."""
        parts = list(conjuncts(goal))
        for _ in range(REORDERINGS if len(parts) > 1 else 0):
            facts = Facts(path.facts)
            legs = []
            try:
                for part in parts:
                    legs.append(self._leg(part, facts))
            except NoPlan:
                if not legs:
                    raise
                parts.insert(0, parts.pop(len(legs)))
                continue
            if facts.holds(goal):
                path.facts = facts
                return legs
            parts.sort(key=lambda part: not facts.holds(part))
        return [self._leg(goal, path.facts)]

    def _leg(self, goal: Formula, facts: Facts) -> _Leg:
        moves = advance(facts, shortest_plan(self._domain, facts, goal, self._objection))
        return _Leg(goal, moves, facts.witness(goal))

    def _performance(self, step: Step, path: _Path) -> _Leg:
        if objection := self._objection(step):
            raise NoPlan(objection)
        return _Leg(None, self._leg(step.requires, path.facts).moves + advance(path.facts, [step]), [])

    def _choice(self, choice: Choose, rest: tuple[Stage, ...], path: _Path) -> Element:
        """Both ways, each followed by the rest of the task, since what the rest needs depends on the way taken."""
        if len(self.endings) >= MAX_BRANCHES:
            raise InputError(f"the conditions make more than {MAX_BRANCHES} ways through the task, which is the limit")
        name = self._checkpoint(f"If {choice.condition}", path.standing, (choice, *rest))
        yes: Formula = TRUE
        no: Formula = TRUE
        if isinstance(choice.condition, Step):
            test, titles = call(choice.condition), ("When yes", "When no")
        else:
            yes, no = choice.condition, negate(choice.condition)
            test, titles = sensed(self._domain, yes), (f"When {yes}", f"When {no}")
        ways = [
            self._way(titles[0], yes, choice.then + rest, path),
            self._way(titles[1], no, choice.otherwise + rest, path),
        ]
        return node(Kind.IF_THEN_ELSE, [test, *ways], name=name)

    def _way(self, title: str, condition: Formula, stages: tuple[Stage, ...], before: _Path) -> Element:
        name = self._checkpoint(title, before.standing, stages)
        facts = Facts(before.facts)
        if not (expected := facts.holds(condition)):
            facts.apply(Effect.of(all_of(_suppose(condition))))
        try:
            way = self.write(stages, _Path(facts, before.standing))
        except NoPlan:
            if expected:
                raise
            # Should the sensors lead here after all, the run replans from what they found.
            way = holds(FALSE)
        return node(Kind.SEQUENCE, [way], name=name)

    def _checkpoint(self, title: str, standing: Sequence[Formula], stages: tuple[Stage, ...]) -> str:
        name = f"{len(self.checkpoints) + 1}. {title}"
        self.checkpoints[name] = Checkpoint(tuple(standing), stages)
        return name

    def _objection(self, step: Step) -> str | None:
        if literal := self._task.forbids(step):
            return f"{step} would bring about {literal.formula}, which was ruled out"
        return self._avoid.get(step)


def _suppose(condition: Formula) -> Iterable[Formula]:
    """Definite changes that would make a condition hold."""
    for part in conjuncts(condition):
        if isinstance(part, Or):
            yield from (change for option in part.parts[:1] for change in _suppose(option))
        else:
            yield from (lit.formula for lit in literals(part) if lit.atom.is_ground or not lit.positive)
