"""The shortest sequence of steps from the facts now known to a goal."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import product

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain, unify
from saytree_behavior_lib.errors import Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import FALSE, Atom, Formula, Literal, literals
from saytree_tree_engine.states import State, StateSpace

MAX_STEPS_CONSIDERED = 50_000
MAX_TRANSITIONS = 20_000_000

Objection = Callable[[Step], str | None]
"""Says why a step may not be used, if it may not."""


class NoPlan(Refusal):
    """No sequence of the robot's behaviors meets a goal."""


def shortest_plan(domain: Domain, facts: Facts, goal: Formula, objection: Objection) -> list[Step]:
    """Among plans of one length, the first that meets preconditions in the order in which they are written."""
    if facts.holds(goal):
        return []
    relevant = _Relevance(domain, facts, goal, objection)
    space = StateSpace(facts, relevant.steps, [goal])
    moves = [(step, space.test(step.requires), *space.change(step.effect)) for step in relevant.steps]
    reached = space.test(goal)
    came_from: dict[State, tuple[State, Step] | None] = {space.start: None}
    frontier = deque([space.start])
    for _ in range(MAX_TRANSITIONS // (len(moves) + 1)):
        if not frontier:
            raise NoPlan(f"cannot bring about {goal}: {relevant.obstacle()}")
        state = frontier.popleft()
        for step, allowed, keeps, sets in moves:
            if (following := state & keeps | sets) not in came_from and allowed(state):
                came_from[following] = (state, step)
                if reached(following):
                    return list(_path_back(came_from, following))[::-1]
                frontier.append(following)
    raise NoPlan(f"found no way to bring about {goal} within the limit of the search")


def _path_back(came_from: dict[State, tuple[State, Step] | None], state: State) -> Iterator[Step]:
    while link := came_from[state]:
        state, step = link
        yield step


class _Relevance:
    """The steps that can help towards a goal, found backwards from it. The rest of a large world is never grounded."""

    def __init__(self, domain: Domain, facts: Facts, goal: Formula, objection: Objection) -> None:
        self.steps: dict[Step, None] = {}
        self._domain = domain
        self._facts = facts
        self._goal = goal
        self._objection = objection
        self._objections: list[str] = []
        self._added = Facts()
        self._unwanted: list[Atom] = []
        self._wanted = dict.fromkeys(literals(goal))
        self._pending = deque(self._wanted)
        self._grounded: set[tuple[str, tuple[str | None, ...]]] = set()
        while self._pending:
            self._support(self._pending.popleft())

    def obstacle(self) -> str:
        """The likeliest reason that the search failed."""
        if self._objections:
            return self._objections[0]
        for literal in self._wanted:
            if not self._facts.holds(literal.formula) and not any(s.effect.establishes(literal) for s in self.steps):
                direct = literal.formula == self._goal
                return "no behavior does that" if direct else f"it needs {literal.formula}, which no behavior gives"
        return "each way to one part of it undoes another"

    def _support(self, literal: Literal) -> None:
        if literal.positive:
            targets = [literal.atom]
        else:
            # Only a fact that is true now, or that a useful step makes true, ever needs removing.
            self._unwanted.append(literal.atom)
            targets = self._facts.matching(literal.atom) + self._added.matching(literal.atom)
        for target, behavior in product(targets, self._domain.library.contracts):
            template = self._domain.template(behavior)
            if template.senses is None:
                for atom in template.effect.adds if literal.positive else template.effect.deletes:
                    if (binding := unify(atom, target)) is not None:
                        self._ground(template, tuple(binding.get(slot) for slot in template.args))

    def _ground(self, template: Step, bound: tuple[str | None, ...]) -> None:
        if (template.behavior, bound) in self._grounded:
            return
        self._grounded.add((template.behavior, bound))
        contract, entities = template.contract, self._domain.world.entities
        choices = [
            self._domain.choices(contract, port) if name is None else [name] if tag in entities[name].tags else []
            for name, (port, tag) in zip(bound, contract.ports.items(), strict=True)
        ]
        found: list[Step] = []
        for args in product(*choices):
            if len(self.steps) + len(found) > MAX_STEPS_CONSIDERED:
                raise NoPlan(f"more than {MAX_STEPS_CONSIDERED:,} steps bear on {self._goal}, which is past the limit")
            found.append(self._domain.step(template.behavior, args))
        # Of two equal ways, the one that assumes less is the likelier to work.
        for step in sorted(found, key=lambda step: sum(1 for _ in literals(step.requires))):
            if objection := self._objection(step):
                self._objections.append(objection)
            elif step not in self.steps and step.requires != FALSE:
                self._include(step)

    def _include(self, step: Step) -> None:
        self.steps[step] = None
        needed = list(literals(step.requires))
        for fact in step.effect.adds:
            if fact not in self._added and any(pattern.covers(fact) for pattern in self._unwanted):
                self._pending.append(Literal(fact, False))
            self._added.add(fact)
        for literal in needed:
            if literal not in self._wanted:
                self._wanted[literal] = None
                self._pending.append(literal)
