"""What a tree that came with no goal is for: what its steps bring about, apart from what only serves a later one."""

from collections.abc import Iterable
from functools import reduce
from itertools import chain

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import TRUE, Effect, Formula, Literal, Or, all_of, any_of, conjuncts, literals
from saytree_tree_engine.tree import Builtin, Call, Holds, Kind, Node, is_plain, walk

MAX_WAYS = 64

_Ends = tuple[Literal, ...]


class _TooManyWays(Exception):
    pass


def ends_of(steps: Iterable[Step]) -> Formula:
    """Of steps that succeeded in this order."""
    return _formula(_after((), steps))


def aim_of(root: Node) -> Formula:
    """The ends of any one way through the tree on which no failure is passed over. TRUE if that cannot be told."""
    try:
        ways = _ways(root, [()]) if all(map(is_plain, walk(root))) else []
    except _TooManyWays:
        return TRUE
    return any_of(_formula(way) for way in ways if not any(set(other) < set(way) for other in ways)) if ways else TRUE


def _formula(ends: _Ends) -> Formula:
    return all_of(end.formula for end in ends)


def _after(before: _Ends, steps: Iterable[Step]) -> _Ends:
    made, unmade = (Facts(end.atom for end in before if end.positive is side) for side in (True, False))
    for step in (step for step in steps if step.senses is None):
        adds, deletes = step.effect.adds, step.effect.deletes
        for means in literals(step.requires):
            (made if means.positive else unmade).forget(means.atom)
        made.apply(step.effect)
        # Only a step that adds nothing is done for what it deletes.
        unmade.apply(Effect(adds, () if adds else tuple(fact for fact in deletes if fact.is_ground)))
    return (*(Literal(fact, True) for fact in made), *(Literal(fact, False) for fact in unmade))


def _ways(node: Node, before: list[_Ends]) -> list[_Ends]:
    if isinstance(node, Call):
        return _distinct(_after(ends, [node.step]) for ends in before)
    if not isinstance(node, Builtin) or node.kind is Kind.INVERTER:
        return before
    if node.kind in (Kind.FORCE_FAILURE, Kind.ALWAYS_FAILURE):
        return []
    if node.kind is Kind.FALLBACK and (acting := [child for child in node.children if _acts(child)]):
        # A check before the first action says that there is no need of it. One after it only hides its failure.
        guards = node.children[: node.children.index(acting[0])]
        spared = (tuple(dict.fromkeys((*ends, *_checked(guard)))) for guard in guards for ends in before)
        return _distinct(chain(spared, *(_ways(child, before) for child in acting)))
    if node.kind is Kind.IF_THEN_ELSE:
        condition, then, *otherwise = node.children
        return _distinct(chain(_ways(then, _ways(condition, before)), *(_ways(child, before) for child in otherwise)))
    return reduce(lambda ways, child: _ways(child, ways), node.children, before)


def _acts(node: Node) -> bool:
    return any(isinstance(leaf, Call) and leaf.step.senses is None for leaf in walk(node))


def _checked(guard: Node) -> list[Literal]:
    """What is so for certain once a guard has passed."""
    if isinstance(guard, Builtin):
        return [each for child in guard.children for each in _checked(child)] if guard.kind is Kind.SEQUENCE else []
    formula = guard.formula if isinstance(guard, Holds) else guard.step.senses if isinstance(guard, Call) else None
    certain = all_of(part for part in conjuncts(formula or TRUE) if not isinstance(part, Or))
    return [each for each in literals(certain) if each.atom.is_ground]


def _distinct(ways: Iterable[_Ends]) -> list[_Ends]:
    distinct = list({frozenset(way): way for way in ways}.values())
    if len(distinct) > MAX_WAYS:
        raise _TooManyWays
    return distinct
