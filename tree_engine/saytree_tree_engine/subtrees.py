"""The XML that carries out a sequence of steps, and recovers along it."""

from collections.abc import Sequence

from lxml import etree

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import TRUE, Atom, Formula, Literal, all_of
from saytree_tree_engine.legs import Move
from saytree_tree_engine.tree import Kind

Element = etree._Element

STEPS_A_STAIRCASE = 20
"""Each step nests two levels deeper, and XML parsers limit depth."""
_TAGS_THAT_NEED_AN_ID = ("action", "condition", "control", "decorator", "subtree")


def node(kind: Kind, children: Sequence[Element] = (), **attributes: str) -> Element:
    element = etree.Element(kind, attributes)
    element.extend(children)
    return element


def sequence(children: Sequence[Element]) -> Element:
    return children[0] if len(children) == 1 else node(Kind.SEQUENCE, children)


def holds(formula: Formula) -> Element:
    return node(Kind.HOLDS, fact=str(formula))


def call(step: Step) -> Element:
    if step.behavior.lower() in _TAGS_THAT_NEED_AN_ID:
        return etree.Element("Action", step.ports, ID=step.behavior)
    return etree.Element(step.behavior, step.ports)


def sensed(domain: Domain, formula: Formula) -> Element:
    """A condition that reads the sensors of a formula's facts before it judges it."""
    readings = [step for sensor in domain.sensors(formula) for step in (*domain.confirmations(sensor), sensor)]
    return sequence([*(node(Kind.FORCE_SUCCESS, [call(step)]) for step in dict.fromkeys(readings)), holds(formula)])


def staircases(domain: Domain, moves: Sequence[Move], goal: Formula | None, outcome: list[Literal]) -> list[Element]:
    """Each step as "already past it? else reach it, do it and sense it", so a retry resumes at the last sound step.

    A step's guard is what the remaining steps need for `outcome`, the literals that meet `goal`. With no goal the
    last step always runs.
    """
    needs, guards, rechecks = outcome, [goal], list[bool]()
    for count in reversed(range(len(moves))):
        move = moves[count]
        open_needs = [need for need in needs if not move.step.effect.establishes(need)]
        in_part = [need for need in open_needs if any(map(need.atom.overlaps, move.step.effect.deletes))]
        # "Nothing is held" cannot be asked for before the step that lets go of the last thing, only checked after it.
        carried = [need for need in open_needs if need.positive or need not in in_part]
        carried += [each for need in in_part if not need.positive for each in _removed(moves[:count], need.atom)]
        needs = list(dict.fromkeys([*move.support, *carried]))
        guards.append(_conjunction(needs))
        rechecks.append(bool(in_part))

    flights, reach = [], list[Element]()
    for count, move in enumerate(moves):
        before = guards.pop()
        if count % STEPS_A_STAIRCASE == 0:
            flights += reach
            reach = [] if before is None or before == TRUE else [holds(before)]
        body, guard = [*reach, call(move.step), *map(call, domain.confirmations(move.step))], guards[-1]
        if rechecks.pop() and guard is not None:
            body.append(holds(guard))
        reach = [sequence(body) if guard is None else node(Kind.FALLBACK, [holds(guard), sequence(body)])]
    return flights + reach


def _removed(moves: Sequence[Move], pattern: Atom) -> list[Literal]:
    """That the facts which these moves remove, of those that match the pattern, are gone."""
    gone: dict[Atom, None] = {}
    for move in moves:
        gone |= dict.fromkeys(filter(pattern.covers, move.undo.adds))
        for fact in move.step.effect.adds:
            gone.pop(fact, None)
    return [Literal(fact, False) for fact in gone]


def _conjunction(need: Sequence[Literal]) -> Formula:
    """Leaves out `holding(_)` beside `holding(cup)`."""
    facts = [literal.atom for literal in need if literal.positive and literal.atom.is_ground]
    return all_of(
        literal.formula for literal in need if literal.atom.is_ground or not any(map(literal.atom.covers, facts))
    )
