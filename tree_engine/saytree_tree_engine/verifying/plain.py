"""The search for a tree of plain nodes: each node takes a set of states to those in which it succeeds and fails."""

from functools import cached_property
from typing import Any

from saytree_tree_engine.states import State
from saytree_tree_engine.tree import COUNT_PORTS, Builtin, Call, Holds, Kind, Node, walk
from saytree_tree_engine.verifying.rules import Rules
from saytree_tree_engine.verifying.verdict import Decided, Verdict, event, limit_after, past_the_limit

FEW_STATES = 4
"""With more than these between two children of a Sequence, the facts that nothing will read again are forgotten."""

_Trace = tuple[int, Any, Any, str]
"""How a state was reached: the number of events, the trace before the last, and that one's leaf and words."""
_States = dict[State, _Trace]
_Outcomes = tuple[_States, _States]
"""The states in which a node can succeed, and those in which it can fail."""


def _events(trace: _Trace) -> tuple[str, ...]:
    events = []
    while trace[0]:
        _, trace, leaf, words = trace
        events.append(event(leaf, words))
    return tuple(reversed(events))


def _offer(states: _States, state: State, trace: _Trace) -> None:
    if trace[0] < states.setdefault(state, trace)[0]:
        states[state] = trace


def _union(first: _States, second: _States) -> _States:
    """Merge into `first`, keeping the shorter way to each state."""
    for state, trace in second.items():
        _offer(first, state, trace)
    return first


def _nearest(states: _States) -> list[State]:
    return sorted(states, key=lambda state: states[state][0])


class PlainSearch:
    def __init__(self, root: Node, rules: Rules, limit: int) -> None:
        self.reached: set[Node] = set()
        self._root = root
        self._rules = rules
        self._limit = limit
        self._visited = 0
        self._loops_entered = 0

    def check(self) -> None:
        """Raises Decided, unless the tree is proven."""
        successes, failures = self._explore(self._root, {self._rules.space.start: (0, None, None, "")})
        for state in _nearest(successes):
            if reason := self._rules.false_success(state):
                raise Decided(Verdict("rejected", reason, self._root.where, _events(successes[state])))
        if self._rules.goal is not None and not successes:
            longest = failures[_nearest(failures)[-1]]
            raise Decided(Verdict("rejected", "the tree can never succeed", self._root.where, _events(longest)))

    def _explore(self, node: Node, states: _States) -> _Outcomes:
        if not states:
            return {}, {}
        self.reached.add(node)
        self._visited += len(states)
        if self._visited > self._limit and self._visited > (limit := limit_after(self.reached, self._limit)):
            raise Decided(past_the_limit(limit, node.where))
        if isinstance(node, Builtin):
            return self._builtin(node, states)
        outcomes: _Outcomes = {}, {}
        if isinstance(node, Holds):
            test = self._rules.test(node.formula)
            for state, trace in states.items():
                holds = test(state)
                outcomes[not holds][state] = (trace[0] + 1, trace, node, "holds" if holds else "does not hold")
            return outcomes
        assert isinstance(node, Call)
        model = self._rules.model(node.step)
        for state, trace in states.items():
            if not model.may_start(state):
                state = next(each for each in _nearest(states) if not model.may_start(each))
                reason = self._rules.objection(node.step, state)
                raise Decided(Verdict("rejected", reason, node.where, _events(states[state])))
            for succeeded, after, words in model.outcomes(state):
                _offer(outcomes[not succeeded], after, (trace[0] + 1, trace, node, words))
        return outcomes

    def _builtin(self, node: Builtin, states: _States) -> _Outcomes:
        kind = node.kind
        if kind in _FAILURE_GOES_ON:
            onward = _FAILURE_GOES_ON[kind]
            ended, states = (self._loop if kind in COUNT_PORTS else self._in_order)(node, states, onward)
            return (ended, states) if onward else (states, ended)
        if kind is Kind.IF_THEN_ELSE:
            yes, no = self._explore(node.children[0], states)
            then = self._explore(node.children[1], yes)
            otherwise = self._explore(node.children[2], no) if len(node.children) == 3 else ({}, no)
            return _union(then[0], otherwise[0]), _union(then[1], otherwise[1])
        successes, failures = self._explore(node.children[0], states) if node.children else (dict(states), {})
        if kind in (Kind.SUBTREE, Kind.INVERTER):
            return (successes, failures) if kind is Kind.SUBTREE else (failures, successes)
        either = _union(successes, failures)
        return (either, {}) if kind in (Kind.FORCE_SUCCESS, Kind.ALWAYS_SUCCESS) else ({}, either)

    def _in_order(self, node: Builtin, states: _States, onward: bool) -> _Outcomes:
        ended: _States = {}
        for child in node.children:
            if len(states) > FEW_STATES and not self._loops_entered:
                alive, many, states = self._read_from[child], states, {}
                for state, trace in many.items():
                    _offer(states, state & alive, trace)
            outcomes = self._explore(child, states)
            states = outcomes[onward]
            ended = _union(ended, outcomes[not onward]) if ended else outcomes[not onward]
        return ended, states

    def _loop(self, node: Builtin, states: _States, onward: bool) -> _Outcomes:
        ended: _States = {}
        states = dict(states)
        self._loops_entered += 1
        for _ in range(node.count or 0):
            outcomes = self._explore(node.children[0], states)
            _union(ended, outcomes[not onward])
            settled = outcomes[onward].keys() == states.keys()
            states = outcomes[onward]
            if settled:
                break
        self._loops_entered -= 1
        return ended, states

    @cached_property
    def _read_from(self) -> dict[Node, State]:
        """For each node, the facts that it, a later node or the goal can read."""
        space, goal = self._rules.space, self._rules.goal
        read = 0 if goal is None else space.read_by(goal)
        found = {}
        for node in reversed(list(walk(self._root))):
            if isinstance(node, Call | Holds):
                formulas = (node.step.requires, node.step.senses) if isinstance(node, Call) else (node.formula,)
                for formula in filter(None, formulas):
                    # Unchanged masks are shared, since each is as long as there are facts.
                    read = more if (more := read | space.read_by(formula)) != read else read
            found[node] = read
        return found


_FAILURE_GOES_ON = {Kind.SEQUENCE: False, Kind.FALLBACK: True, Kind.REPEAT: False, Kind.RETRY: True}
