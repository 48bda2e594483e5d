"""A task to BehaviorTree.CPP v4 XML, from the behaviors' contracts alone."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

from lxml import etree

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import (
    FALSE,
    TRUE,
    And,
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
from saytree_tree_engine.checkpoints import Checkpoint, Checkpoints, Standing
from saytree_tree_engine.legs import Leg, Router, steps_of
from saytree_tree_engine.obstacles import in_short, obstacle
from saytree_tree_engine.restrictions import Restrictions
from saytree_tree_engine.search import NoPlan, Stuck
from saytree_tree_engine.subtrees import Element, call, holds, node, sensed, sequence, staircases
from saytree_tree_engine.task import Achieve, Choose, Perform, Stage, Task
from saytree_tree_engine.tree import Kind

MAX_BRANCHES = 64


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
    writer = _Writer(domain, Restrictions.of(task.never, avoid or {}), recovery)
    body = writer.write(task.stages, Facts(facts), ())
    root = etree.Element("root", BTCPP_format="4", main_tree_to_execute="Mission")
    etree.SubElement(root, "BehaviorTree", ID="Mission").append(body)
    xml = etree.tostring(root, pretty_print=True, encoding="unicode")
    return Synthesis(xml, any_of(writer.endings), writer.checkpoints)


@dataclass(frozen=True, slots=True)
class _Path:
    """One way through the task's conditions, as far as it has been written."""

    facts: Facts
    standing: Standing
    router: Router


class _Writer:
    def __init__(self, domain: Domain, restrictions: Restrictions, recovery: bool) -> None:
        self._domain = domain
        self._restrictions = restrictions
        self._recovery = recovery
        self.checkpoints = Checkpoints()
        self.endings: list[Formula] = []

    def write(self, stages: tuple[Stage, ...], facts: Facts, standing: Iterable[Formula]) -> Element:
        path = _Path(facts, Standing(standing, facts), Router(self._domain, facts, self._restrictions))
        children: list[Element] = []
        for index, stage in enumerate(stages):
            if isinstance(stage, Choose):
                return sequence([*children, self._choice(stage, stages[index + 1 :], path)])
            children += self._stage(stage, stages, index, path)
        self.endings.append(all_of(path.standing.goals()))
        ending = self.checkpoints.mark("Check the result", path.standing, ())
        return node(Kind.SEQUENCE, [*children, node(Kind.SEQUENCE, [holds(self.endings[-1])], name=ending)])

    def _stage(self, stage: Achieve | Perform, stages: tuple[Stage, ...], index: int, path: _Path) -> list[Element]:
        legs, watch = self._legs(stage, path), path.standing.watch
        touched = dict.fromkeys(goal for step in steps_of(legs) for goal in watch.threatened_by(step.effect))
        children = [subtree for leg in legs for subtree in self._subtrees(leg, path, touched)]
        path.standing.review(touched, path.facts)
        name = self.checkpoints.mark(_title(stage), path.standing, stages, index)
        if isinstance(stage, Achieve):
            for part in conjuncts(stage.goal):
                path.standing.add(part, path.facts)
            if index + 1 < len(stages) and [leg.goal for leg in legs] != [stage.goal]:
                children.append(holds(stage.goal))
        return [node(Kind.SEQUENCE, children, name=name)] if children else []

    def _legs(self, stage: Achieve | Perform, path: _Path) -> list[Leg]:
        kept = (path.standing.watch,)
        if isinstance(stage, Perform) and (objection := self._restrictions.objection(stage.step, path.facts)):
            raise NoPlan(objection)
        try:
            if isinstance(stage, Achieve):
                return path.router.legs(stage.goal, kept)
            return [path.router.performance(stage.step, kept)]
        except Stuck as stuck:
            reason = obstacle(self._domain, path.facts, stuck, self._restrictions)
            raise NoPlan(f"{_complaint(stage, stuck.goal)}: {reason}") from None

    def _subtrees(self, leg: Leg, path: _Path, touched: Container[Formula]) -> list[Element]:
        """A leg with its retries. It gives up at once if a failure costs an earlier goal, so the run can replan."""
        steps = steps_of([leg])
        losses = (effect for step in steps for effect in step.failures.values())
        at_risk = dict.fromkeys(goal for loss in losses for goal in path.standing.watch.threatened_by(loss))
        kept = [goal for goal in at_risk if isinstance(goal, Atom) and goal.is_ground and goal not in touched]
        goal = None if leg.goal is None else all_of([leg.goal, *kept])
        trees = staircases(self._domain, leg.moves, goal, leg.outcome + [Literal(fact, True) for fact in kept])
        attempts = min(step.contract.attempts for step in steps) if self._recovery else 1
        if attempts == 1:
            return trees
        name = str(steps[-1]) if leg.goal is None else in_short(leg.goal)
        return [node(Kind.RETRY, [tree], name=name, num_attempts=str(attempts)) for tree in trees]

    def _choice(self, choice: Choose, rest: tuple[Stage, ...], path: _Path) -> Element:
        """Both ways, each followed by the rest of the task, since what the rest needs depends on the way taken."""
        if len(self.endings) >= MAX_BRANCHES:
            raise InputError(f"the conditions make more than {MAX_BRANCHES} ways through the task, which is the limit")
        name = self.checkpoints.mark(f"If {choice.condition}", path.standing, (choice, *rest))
        yes: Formula = TRUE
        no: Formula = TRUE
        if isinstance(choice.condition, Step):
            test, titles = call(choice.condition), ("When yes", "When no")
        else:
            yes, no = choice.condition, negate(choice.condition)
            test, titles = sensed(self._domain, yes), (f"When {in_short(yes)}", f"When {in_short(no)}")
        ways = [
            self._way(titles[0], yes, choice.then + rest, path),
            self._way(titles[1], no, choice.otherwise + rest, path),
        ]
        return node(Kind.IF_THEN_ELSE, [test, *ways], name=name)

    def _way(self, title: str, condition: Formula, stages: tuple[Stage, ...], before: _Path) -> Element:
        name = self.checkpoints.mark(title, before.standing, stages)
        facts = Facts(before.facts)
        if not (expected := facts.holds(condition)):
            facts.apply(Effect.of(all_of(_suppose(condition))))
        try:
            way = self.write(stages, facts, before.standing.goals())
        except NoPlan:
            if expected:
                raise
            # Should the sensors lead here after all, the run replans from what they found.
            way = holds(FALSE)
        return node(Kind.SEQUENCE, [way], name=name)


def _title(stage: Achieve | Perform) -> str:
    if isinstance(stage, Perform):
        return f"Do: {stage.step}"
    return "Goals" if isinstance(stage.goal, And) else f"Goal: {in_short(stage.goal)}"


def _complaint(stage: Achieve | Perform, stuck_at: Formula) -> str:
    if isinstance(stage, Perform):
        return f"cannot do {stage.step}, since I cannot bring about {in_short(stuck_at)}"
    choices = (part for part in conjuncts(stage.goal) if isinstance(part, Or) and part != stuck_at)
    choice = next((part for part in choices if set(literals(stuck_at)) <= set(literals(part))), None)
    return "cannot bring about " + (f"{in_short(choice)}. As for " if choice else "") + in_short(stuck_at)


def _suppose(condition: Formula) -> Iterable[Formula]:
    """Definite changes that would make a condition hold."""
    for part in conjuncts(condition):
        if isinstance(part, Or):
            yield from (change for option in part.parts[:1] for change in _suppose(option))
        else:
            yield from (lit.formula for lit in literals(part) if lit.atom.is_ground or not lit.positive)
