"""Explores every outcome of every leaf, to prove a tree or show the shortest path that breaks a rule."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula, conjuncts
from saytree_tree_engine.states import State, StateSpace, Test
from saytree_tree_engine.task import Task
from saytree_tree_engine.tree import COUNT_PORTS, FOR_EVER, Builtin, Call, Holds, Kind, Node, is_plain, walk

MAX_STATES_VISITED = 1_000_000


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Literal["proven", "rejected", "unproven"]
    reason: str = ""
    where: str = ""
    path: tuple[str, ...] = ()
    """What happens, leaf by leaf, before the rule is broken."""

    def __str__(self) -> str:
        heading = ": ".join(filter(None, (self.where, self.reason))) or self.status
        return "\n".join([heading, *(f"  {number}. {event}" for number, event in enumerate(self.path, 1))])


def verify(root: Node, facts: Facts, goal: Formula | None = None, task: Task | None = None) -> Verdict:
    """Prove that loops are bounded, that no behavior starts without its precondition or does what `task` rules out,
    and that SUCCESS is possible and implies `goal`."""
    try:
        _Explorer(root, facts, goal, task or Task(())).check()
    except _Decided as decided:
        return decided.verdict
    return Verdict("proven")


class _Decided(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class _Trace(NamedTuple):
    """How a state was reached, as a list linked backwards so that paths share their beginnings."""

    length: int = 0
    before: _Trace | None = None
    leaf: Call | Holds | None = None
    outcome: str = ""

    def then(self, leaf: Call | Holds, outcome: str) -> _Trace:
        return _Trace(self.length + 1, self, leaf, outcome)

    def events(self) -> tuple[str, ...]:
        events = []
        trace: _Trace | None = self
        while trace and trace.leaf:
            subject = trace.leaf.step if isinstance(trace.leaf, Call) else trace.leaf.formula
            events.append(f"{subject} {trace.outcome} (line {trace.leaf.where.rpartition(':')[2]})")
            trace = trace.before
        return tuple(reversed(events))


_States = dict[State, _Trace]
_Outcomes = tuple[_States, _States]
"""The states in which a node can succeed, and those in which it can fail."""


def _offer(states: _States, state: State, trace: _Trace) -> None:
    if state not in states or trace.length < states[state].length:
        states[state] = trace


def _union(first: _States, second: _States) -> _States:
    """Merge into `first`, keeping the shorter way to each state."""
    for state, trace in second.items():
        _offer(first, state, trace)
    return first


class _Explorer:
    def __init__(self, root: Node, facts: Facts, goal: Formula | None, task: Task) -> None:
        self._root = root
        self._goal = goal
        self._task = task
        self._nodes = list(walk(root))
        formulas = [node.formula for node in self._nodes if isinstance(node, Holds)]
        steps = dict.fromkeys(node.step for node in self._nodes if isinstance(node, Call))
        self._space = StateSpace(facts, steps, formulas if goal is None else [*formulas, goal])
        self._tests: dict[Formula, Test] = {}
        self._visited = 0

    def check(self) -> None:
        for node in self._nodes:
            if isinstance(node, Builtin) and node.ports.get(COUNT_PORTS.get(node.kind, "")) == str(FOR_EVER):
                reason = f"{node.kind} may never end; give {COUNT_PORTS[node.kind]} a limit"
                raise _Decided(Verdict("rejected", reason, node.where))
        for node in self._nodes:
            if not is_plain(node):
                raise _Decided(Verdict("unproven", f"{node.tag} is not a plain node", node.where))
        successes, failures = self._explore(self._root, {self._space.start: _Trace()})
        if self._goal is None:
            return
        self._demand(self._goal, successes, "the tree can report SUCCESS", self._root.where)
        if not successes:
            longest = max(failures.values(), key=lambda trace: trace.length)
            raise _Decided(Verdict("rejected", "the tree can never succeed", self._root.where, longest.events()))

    def _explore(self, node: Node, states: _States) -> _Outcomes:
        if not states:
            return {}, {}
        self._visited += len(states)
        if self._visited > MAX_STATES_VISITED:
            raise _Decided(Verdict("unproven", f"more than {MAX_STATES_VISITED:,} states to explore", node.where))
        if isinstance(node, Call):
            return self._call(node, states)
        if isinstance(node, Holds):
            test = self._test(node.formula)
            outcomes: _Outcomes = {}, {}
            for state, trace in states.items():
                holds = test(state)
                outcomes[not holds][state] = trace.then(node, "holds" if holds else "does not hold")
            return outcomes
        assert isinstance(node, Builtin)
        return self._builtin(node, states)

    def _builtin(self, node: Builtin, states: _States) -> _Outcomes:
        match node.kind:
            case Kind.SEQUENCE | Kind.FALLBACK:
                # A Sequence goes on from successes and a Fallback from failures; the other outcome ends either.
                onward = node.kind is Kind.FALLBACK
                ended: _States = {}
                for child in node.children:
                    outcomes = self._explore(child, states)
                    states = outcomes[onward]
                    _union(ended, outcomes[not onward])
                return (ended, states) if onward else (states, ended)
            case Kind.RETRY | Kind.REPEAT:
                return self._loop(node, states)
            case Kind.IF_THEN_ELSE:
                yes, no = self._explore(node.children[0], states)
                then = self._explore(node.children[1], yes)
                otherwise = self._explore(node.children[2], no) if len(node.children) == 3 else ({}, no)
                return _union(then[0], otherwise[0]), _union(then[1], otherwise[1])
        successes, failures = self._explore(node.children[0], states) if node.children else (dict(states), {})
        if node.kind is Kind.INVERTER:
            return failures, successes
        if node.kind is Kind.SUBTREE:
            return successes, failures
        either = _union(successes, failures)
        return (either, {}) if node.kind in (Kind.FORCE_SUCCESS, Kind.ALWAYS_SUCCESS) else ({}, either)

    def _loop(self, node: Builtin, states: _States) -> _Outcomes:
        onward = node.kind is Kind.RETRY
        ended: _States = {}
        for _ in range(node.count or 0):
            outcomes = self._explore(node.children[0], states)
            _union(ended, outcomes[not onward])
            settled = outcomes[onward].keys() == states.keys()
            states = outcomes[onward]
            if settled:
                break
        return (ended, states) if onward else (states, ended)

    def _call(self, node: Call, states: _States) -> _Outcomes:
        step = node.step
        self._demand(step.requires, states, f"{step} can start", node.where)
        if literal := self._task.forbids(step):
            reason = f"{step} brings about {literal.formula}, which was ruled out"
            raise _Decided(Verdict("rejected", reason, node.where, next(iter(states.values())).events()))
        may_succeed = None if step.senses is None or step.contract.discovers else self._test(step.senses)
        keeps, sets = self._space.change(step.effect)
        losses = [(f"fails: {cause}", *self._space.change(effect)) for cause, effect in step.failures.items()]
        successes: _States = {}
        failures: _States = {}
        for state, trace in states.items():
            if may_succeed is None or may_succeed(state):
                _offer(successes, state & keeps | sets, trace.then(node, "succeeds"))
            # A condition with no way to correct the facts can only repeat them.
            if may_succeed is None or losses or not may_succeed(state):
                _offer(failures, state, trace.then(node, "fails"))
            for outcome, kept, gained in losses:
                _offer(failures, state & kept | gained, trace.then(node, outcome))
        return successes, failures

    def _demand(self, formula: Formula, states: _States, event: str, where: str) -> None:
        test = self._test(formula)
        if broken := [state for state in states if not test(state)]:
            state = min(broken, key=lambda state: states[state].length)
            unmet = next(part for part in conjuncts(formula) if not self._test(part)(state))
            raise _Decided(Verdict("rejected", f"{event} while {unmet} does not hold", where, states[state].events()))

    def _test(self, formula: Formula) -> Test:
        if formula not in self._tests:
            self._tests[formula] = self._space.test(formula)
        return self._tests[formula]
