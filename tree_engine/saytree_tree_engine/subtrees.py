"""The XML that carries out a sequence of steps, and recovers along it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import TRUE, Formula, Literal, all_of
from saytree_tree_engine.loader import Element
from saytree_tree_engine.tree import Kind


@dataclass(frozen=True, slots=True)
class Move:
    """A step in a plan, and the literals that made its precondition hold there."""

    step: Step
    support: tuple[Literal, ...]


def advance(facts: Facts, steps: Sequence[Step]) -> list[Move]:
    """Apply the steps to `facts`."""
    moves = []
    for step in steps:
        moves.append(Move(step, tuple(facts.witness(step.requires))))
        facts.apply(step.effect)
    return moves


def node(kind: Kind, children: Sequence[Element] = (), **attributes: str) -> Element:
    element = etree.Element(kind, attributes)
    element.extend(children)
    return element


def sequence(children: Sequence[Element]) -> Element:
    return children[0] if len(children) == 1 else node(Kind.SEQUENCE, children)


def holds(formula: Formula) -> Element:
    return node(Kind.HOLDS, fact=str(formula))


def call(step: Step) -> Element:
    return etree.Element(step.behavior, step.ports)


def sensed(domain: Domain, formula: Formula) -> Element:
    """A condition that reads the sensors of a formula's facts before it judges it."""
    readings = [step for sensor in domain.sensors(formula) for step in (*domain.confirmations(sensor), sensor)]
    return sequence([*(node(Kind.FORCE_SUCCESS, [call(step)]) for step in dict.fromkeys(readings)), holds(formula)])


def staircase(domain: Domain, moves: Sequence[Move], goal: Formula | None, outcome: Sequence[Literal]) -> Element:
    """Each step as "already past it? else reach it, do it and sense it", so a retry resumes at the last sound step.

    A step's guard is what the remaining steps need for `outcome`, the literals that meet `goal`. With no goal the
    last step always runs.
    """
    needs = [list(outcome)]
    rechecked: list[bool] = []
    for move in reversed(moves):
        effect = move.step.effect
        open_needs = [literal for literal in needs[0] if not effect.establishes(literal)]
        # A wildcard that this step meets only in part cannot be stated as a need before it, so it is checked after.
        carried = [literal for literal in open_needs if not _touches(move.step, literal)]
        rechecked.insert(0, len(carried) < len(open_needs))
        needs.insert(0, list(dict.fromkeys([*move.support, *carried])))
    guards: list[Formula | None] = [_conjunction(need) for need in needs[:-1]]
    guards.append(goal)

    reach = [] if guards[0] in (TRUE, None) else [holds(guards[0] or TRUE)]
    for move, guard, recheck in zip(moves, guards[1:], rechecked, strict=True):
        body = [*reach, call(move.step), *map(call, domain.confirmations(move.step))]
        if guard is not None and recheck:
            body.append(holds(guard))
        reach = [sequence(body) if guard is None else node(Kind.FALLBACK, [holds(guard), sequence(body)])]
    return reach[0]


def _conjunction(need: Sequence[Literal]) -> Formula:
    """Leaves out `holding(_)` beside `holding(cup)`."""
    facts = [literal.atom for literal in need if literal.positive and literal.atom.is_ground]
    return all_of(
        literal.formula for literal in need if literal.atom.is_ground or not any(map(literal.atom.covers, facts))
    )


def _touches(step: Step, literal: Literal) -> bool:
    return any(literal.atom.overlaps(atom) for atom in (*step.effect.deletes, *step.effect.adds))
