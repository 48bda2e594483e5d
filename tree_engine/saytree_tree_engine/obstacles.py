"""Why a goal cannot be met, in terms that a person can act on: a prohibition, a fact that is lacking, or a conflict."""

from contextlib import suppress

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain, bind, unify
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, FALSE, And, Atom, Formula, Literal, Or, conjuncts, literals, rewrite
from saytree_tree_engine.mechanics import mechanics_of
from saytree_tree_engine.relaxation import Relaxation
from saytree_tree_engine.relevance import Relevance, TooManySteps
from saytree_tree_engine.restrictions import Restrictions
from saytree_tree_engine.search import Search, Stuck
from saytree_tree_engine.states import StateSpace

PARTS_QUOTED = 4
LINKS_QUOTED = 6


def in_short(formula: Formula) -> str:
    """The formula, or the beginning of a long one."""
    if not isinstance(formula, And | Or) or len(formula.parts) <= PARTS_QUOTED:
        return str(formula)
    joint = "and" if isinstance(formula, And) else "or"
    return f"{type(formula)(formula.parts[: PARTS_QUOTED - 1])} {joint} {len(formula.parts) - PARTS_QUOTED + 1} more"


def obstacle(domain: Domain, facts: Facts, stuck: Stuck, restrictions: Restrictions) -> str:
    with suppress(TooManySteps):
        if not stuck.gave_up:
            return _prohibition(domain, facts, stuck.goal, restrictions) or _Diagnosis(domain, facts, stuck.goal).text()
    return "no way was found within the limit of the search; ask for it in smaller steps"


def _prohibition(domain: Domain, facts: Facts, goal: Formula, restrictions: Restrictions) -> str | None:
    """What is in the way of the plan that there would otherwise be."""
    if Relevance(domain, facts, goal, restrictions, spares=1).met_objection:
        with suppress(Stuck):
            plan = Search(domain, facts).thoroughly(goal, Restrictions())
            return next(filter(None, (restrictions.objection(step, facts) for step in plan)), None)
    return None


class _Diagnosis:
    def __init__(self, domain: Domain, facts: Facts, goal: Formula) -> None:
        self._domain = domain
        self._facts = facts
        self._goal = goal
        self._steps = Relevance(domain, facts, goal, Restrictions(), spares=1).steps
        space = StateSpace(facts, self._steps, [goal])
        self._reachable = Relaxation(space, self._steps, goal).reachable(space.start)

    def text(self) -> str:
        """Follows the most promising step towards what is out of reach, down to what no step gives."""
        if self._goal == FALSE:
            return "it can never hold"
        if not (chain := self._unmet(self._goal)[:1]):
            return self._conflict()
        links = [] if chain[0].formula == self._goal else [f"it needs {chain[0].formula}"]
        while chain[-1] not in chain[:-1]:
            if not (ways := [step for step in self._steps if _helps(step, chain[-1])]):
                return _joined([*links, self._lack(chain[-1])])
            step = min(ways, key=lambda step: (len(self._unmet(step.requires)), -self._readiness(step)))
            chain.append(self._unmet(step.requires)[0])
            links.append(f"{step} needs {chain[-1].formula}")
        for at in range(max(chain.index(chain[-1]), 1), len(chain)):
            name, args = chain[at].atom
            anywhere = Atom(name, args[:1] + (ANY,) * len(args[1:]))
            if chain[at].positive and args[1:] and not self._facts.holds(anywhere):
                return _joined([*links[: len(links) - len(chain) + at + 1], f"no fact {anywhere} is known"])
        return _joined([*links, "that goes round in a circle"])

    def _unmet(self, formula: Formula) -> list[Literal]:
        if formula in self._reachable:
            return []
        if isinstance(formula, And):
            return [literal for part in formula.parts for literal in self._unmet(part)]
        return min(map(self._unmet, formula.parts), key=len) if isinstance(formula, Or) else list(literals(formula))

    def _readiness(self, step: Step) -> int:
        """Picking a cup up where it is says more than picking it up where the robot is."""
        return sum(len(atom.args) for atom, positive in literals(step.requires) if positive and atom in self._facts)

    def _lack(self, literal: Literal) -> str:
        """Why no step at all brings the literal about."""
        misfits, reasons = [], []
        for template, atom in mechanics_of(self._domain).achievers(literal):
            if (binding := unify(atom, literal.atom)) is not None:
                if misfit := self._domain.misfit(template, binding):
                    misfits.append(misfit)
                else:
                    reasons.append(self._never_ready(template, binding))
        return "; ".join(reasons[:PARTS_QUOTED] or ["no behavior does that", *misfits[:PARTS_QUOTED]])

    def _never_ready(self, template: Step, binding: dict[str, str]) -> str:
        contract, binding = template.contract, dict.fromkeys(template.args, ANY) | binding
        for port, tag in contract.ports.items():
            if not self._domain.choices(contract, port):
                return f"{template.behavior} needs something that is {tag}, and the world has none"
        call = bind(Atom(template.behavior, template.args), binding)
        needs = [rewrite(part, lambda atom: bind(atom, binding)) for part in conjuncts(template.requires)]
        changing = mechanics_of(self._domain).changing
        fixed = [need for need in needs if not any(literal.atom.name in changing for literal in literals(need))]
        false = [need for need in fixed if not self._facts.holds(self._domain.with_tags_decided(need, {}))]
        return f"{call} needs {in_short(And(tuple(false or fixed or needs)))}, and no behavior can make that so"

    def _conflict(self) -> str:
        parts = conjuncts(self._goal)
        if len(parts) > 1:
            return "these cannot hold together, since each way to one undoes another"
        ways = [step for step in self._steps if any(_helps(step, literal) for literal in literals(self._goal))]
        step = max(ways, key=lambda step: (not self._unmet(step.requires), self._readiness(step)))
        if self._facts.holds(step.requires):
            return f"{step} would meet it only in part, and no other way leads there"
        return f"{step} needs {in_short(step.requires)}, and each way to one part of that undoes another"


def _helps(step: Step, literal: Literal) -> bool:
    return any(map(literal.atom.overlaps, step.effect.adds if literal.positive else step.effect.deletes))


def _joined(links: list[str]) -> str:
    if len(links) > LINKS_QUOTED:
        links = [*links[:2], "in the end", *links[3 - LINKS_QUOTED :]]
    return "; ".join(links)
