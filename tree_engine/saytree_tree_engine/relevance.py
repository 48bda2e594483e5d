"""The steps that can help towards a goal, found backwards from it. The rest of a large world is never looked at."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain, unify
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, And, Formula, Literal, Or, literals
from saytree_tree_engine.atom_index import AtomIndex
from saytree_tree_engine.casting import Call, Cast
from saytree_tree_engine.mechanics import mechanics_of
from saytree_tree_engine.restrictions import Restrictions

MAX_STEPS_CONSIDERED = 20_000


class TooManySteps(Exception):
    pass


class _Origin(NamedTuple):
    rank: int
    is_afterthought: bool
    """Whether it is wanted only to remove a fact that another step adds, or for a need that anything would meet."""


class Relevance:
    def __init__(self, domain: Domain, facts: Facts, goal: Formula, restrictions: Restrictions, spares: int) -> None:
        self.met_objection = False
        self._domain = domain
        self._mechanics = mechanics_of(domain)
        self._facts = facts
        self._restrictions = restrictions
        self._added = AtomIndex[None]()
        self._unwanted = AtomIndex[None]()
        self._origins: dict[Call, _Origin] = {}
        self._ranks: dict[Step, tuple[int, int]] = {}
        self._wanted: set[Literal] = set()
        self._pending: deque[Literal] = deque()
        self._late: deque[tuple[Call, int, str]] = deque()
        named = {arg for literal in literals(goal) for arg in literal.atom.args}
        self.cast = Cast(domain, facts, restrictions, spares, named)
        self._want(literals(goal))
        while self._pending or self._late:
            if self._pending:
                self._support(self._pending.popleft())
            else:
                call, port, entity = self._late.popleft()
                self._ground(call.filled(port, entity), self._origins[call])
        self.steps = sorted(self._ranks, key=self._ranks.__getitem__)
        """In the order in which preconditions are written. Of two equal ways, the one that assumes less is first."""

    def is_afterthought(self, step: Step) -> bool:
        return self._origins[Call(step.behavior, step.args)].is_afterthought

    def _want(self, needs: Iterable[Literal]) -> None:
        for literal in needs:
            if literal not in self._wanted:
                self._wanted.add(literal)
                self._pending.append(literal)
                for entity in literal.atom.args:
                    self._late += [(call, port, entity) for call, port in self.cast.admit(entity)]

    def _support(self, literal: Literal) -> None:
        targets = [literal.atom]
        if not literal.positive:
            # Only a fact that is true now, or that a useful step makes true, ever needs removing.
            self._unwanted.add(literal.atom, None)
            targets = self._facts.matching(literal.atom) + [fact for fact, _ in self._added.overlapping(literal.atom)]
        for target in targets:
            is_afterthought = not (target.is_ground if literal.positive else target in self._facts)
            for template, atom in self._mechanics.achievers(literal):
                if (binding := unify(atom, target)) is not None and self._domain.misfit(template, binding) is None:
                    call = Call(template.behavior, tuple([binding.get(slot, ANY) for slot in template.args]))
                    self._ground(call, _Origin(len(self._origins), is_afterthought))

    def _ground(self, call: Call, origin: _Origin) -> None:
        if call in self._origins:
            return
        self._origins[call] = origin
        if len(self._origins) > MAX_STEPS_CONSIDERED:
            raise TooManySteps
        if ANY not in call.args:
            self._include(self._domain.step(*call), origin.rank)
            return
        template = self._domain.template(call.behavior)
        ports = [port for port, arg in enumerate(call.args) if arg == ANY]
        port = min(ports, key=lambda port: not self._mechanics.bearing(template, template.args[port]).fixed)
        for entity in self.cast.candidates(call, port, is_afterthought=origin.is_afterthought):
            self._ground(call.filled(port, entity), origin)

    def _include(self, step: Step, rank: int) -> None:
        if self._is_fixed_against(step.requires):
            return
        if self._restrictions.objection(step, self._facts):
            self.met_objection = True
            return
        needs = list(literals(step.requires))
        self._ranks[step] = rank, len(needs)
        for fact in step.effect.adds:
            if self._unwanted.overlapping(fact):
                needs.append(Literal(fact, False))
            self._added.add(fact, None)
        self._want(needs)

    def _is_fixed_against(self, need: Formula) -> bool:
        """Whether it is false by facts that nothing changes."""
        if isinstance(need, And | Or):
            return (any if isinstance(need, And) else all)(map(self._is_fixed_against, need.parts))
        return next(literals(need)).atom.name not in self._mechanics.changing and not self._facts.holds(need)
