"""The search for any tree: every moment between two ticks that it can reach, the nearest first."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import count

from saytree_tree_engine.nodes import leaves
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.runtime import Watcher
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState, TreeError
from saytree_tree_engine.tree import COUNT_PORTS, FOR_EVER, Builtin, Node, is_plain, title, walk
from saytree_tree_engine.verifying.cycles import Edge, endless_cycle
from saytree_tree_engine.verifying.rules import Rules
from saytree_tree_engine.verifying.simulation import Moment, Simulation, Tick
from saytree_tree_engine.verifying.verdict import Decided, Verdict, event, limit_after, past_the_limit

TICK_COST = 10
"""What a tick counts towards the limit, besides its nodes and entries."""
CHOICE_COST = 2
"""For each outcome that it picks. With this, a wide Parallel takes as long to reach the limit as a narrow loop."""


class TickSearch:
    def __init__(self, root: Node, rules: Rules, limit: int) -> None:
        self.reached: set[Node] = set()
        self._root = root
        self._rules = rules
        self._limit = limit
        self._work = 0
        self._is_cut_short = False
        self._simulation = Simulation(root, rules)
        self._numbers: dict[Moment, int] = {}
        self._arrivals: list[Tick | None] = []
        self._edges: list[Edge] = []

    def check(self) -> None:
        """Raises Decided, unless the tree is proven."""
        # A loop with no limit is the first thing to mend, so the search then goes on past any other fault.
        has_open_loop = any(
            str(FOR_EVER) in node.ports.values() for node in walk(self._root) if node.tag in COUNT_PORTS
        )
        can_succeed, fault, last_failure = False, None, None
        for tick in self._endings():
            fault = fault or (tick if tick.error else None)
            if fault and not has_open_loop:
                break
            can_succeed |= tick.result is SUCCESS
            last_failure = tick
        certain = [edge for edge in self._edges if not edge.tick.slow_sensor] if has_open_loop or not fault else []
        if cycle := endless_cycle(certain):
            raise Decided(self._endless(cycle))
        if fault and fault.error:
            raise Decided(Verdict("rejected", fault.error.reason, fault.error.where, self._story(self._to(fault))))
        if self._is_cut_short:
            raise Decided(past_the_limit(limit_after(self.reached, self._limit), self._root.where))
        if self._rules.goal is not None and not can_succeed:
            path = self._story(self._to(last_failure))
            raise Decided(Verdict("rejected", "the tree can never succeed", self._root.where, path))
        if any(edge.tick.slow_sensor for edge in self._edges) and (cycle := endless_cycle(self._edges)):
            raise Decided(self._endless(cycle))

    def _endings(self) -> Iterator[Tick]:
        """The ticks that end the tree or break a rule, by the number of events up to then."""
        order = count()
        pending: list[tuple[int, int, Tick | None]] = [(0, next(order), None)]
        while pending:
            length, _, arrival = heapq.heappop(pending)
            if arrival and (arrival.error or arrival.result is not RUNNING):
                yield arrival
                continue
            moment = arrival.end if arrival else self._simulation.beginning
            assert moment is not None
            if is_new := self._numbers.setdefault(moment, len(self._arrivals)) == len(self._arrivals):
                self._arrivals.append(arrival)
            if arrival:
                self._edges.append(Edge(self._numbers[arrival.start], self._numbers[moment], arrival))
                arrival.end = None
            for tick in self._ticks(moment) if is_new else ():
                heapq.heappush(pending, (length + len(tick.events), next(order), tick))

    def _ticks(self, moment: Moment) -> Iterator[Tick]:
        tree, size = self._simulation.tree, TICK_COST + len(moment.snapshot.nodes) + len(moment.snapshot.entries)
        ticks = self._simulation.ticks(moment)
        while not self._is_cut_short and (tick := next(ticks, None)):
            self._work += size + len(tree.nodes if tick.error else tree.ticked) + CHOICE_COST * len(tick.choices)
            self.reached.update(node.definition for node in tree.ticked if node.result is not SKIPPED or node.children)
            self._is_cut_short = self._work > limit_after(self.reached, self._limit)
            if tick.end and tick.result is SUCCESS and (reason := self._rules.false_success(tick.end.facts)):
                tick.error = TreeError(reason, self._root.where)
            yield tick

    def _to(self, tick: Tick | None) -> list[Tick]:
        """The shortest run that ends with this tick."""
        ticks = []
        while tick:
            ticks.append(tick)
            tick = self._arrivals[self._numbers[tick.start]]
        return ticks[::-1]

    def _story(self, ticks: Iterable[Tick], narrator: "_Narrator | None" = None) -> tuple[str, ...]:
        simulation = self._simulation
        simulation.tree.watchers = [narrator or _Narrator(simulation)]
        events = (each for tick in ticks for each in simulation.play(tick.start, tick.choices).events)
        return tuple(event(node.definition, happening, step) for node, happening, step in events)

    def _endless(self, cycle: list[Edge]) -> Verdict:
        before, narrator = self._story(self._to(self._arrivals[cycle[0].source])), _Narrator(self._simulation)
        repeated = self._story((edge.tick for edge in cycle), narrator)
        path = (*before, *(f"again and again: {line}" for line in repeated))
        if sensor := next(filter(None, (edge.tick.slow_sensor for edge in cycle)), None):
            reason = f"the tree may never end if {title(sensor.definition)} takes more than one tick to answer"
            return Verdict("unproven", reason, sensor.where, path)
        looping = [node for node in narrator.ticked - narrator.ended if node.children and not is_plain(node.definition)]
        culprit = max(looping, key=lambda node: node.uid, default=self._simulation.tree.root)
        loop = culprit.definition
        if isinstance(loop, Builtin) and loop.kind in COUNT_PORTS:
            remedy = f"give {COUNT_PORTS[loop.kind]} a limit"
        else:
            remedy = "it can halt and restart its children for ever" if culprit.interrupts else "put it in a Timeout"
        return Verdict("rejected", f"{title(loop)} may never end; {remedy}", loop.where, path)


class _Narrator(Watcher):
    """Adds to a tick's events what its scripts did, which the search itself has no need to know."""

    def __init__(self, simulation: Simulation) -> None:
        self.ticked: set[TreeNode] = set()
        self.ended: set[TreeNode] = set()
        self._simulation = simulation
        self._admitted: set[TreeNode] = set()

    def before_tick(self, node: TreeNode) -> None:
        self._admitted.add(node)

    def after_tick(self, node: TreeNode, result: NodeState) -> None:
        (self.ticked if result is RUNNING else self.ended).add(node)
        words = {SUCCESS: "succeeds", FAILURE: "fails", SKIPPED: "is skipped"}.get(result)
        if node.scripts and node not in self._admitted and node.state is IDLE:
            self._simulation.note(node, f"{words} by its precondition, without running")
        elif type(node).__module__ == leaves.__name__ and node.ports:
            self._simulation.note(node, f"{' '.join(f'{port}={text!r}' for port, text in node.ports.items())} {words}")
        self._admitted.discard(node)

    def changed(self, node: TreeNode, previous: NodeState) -> None:
        if previous is RUNNING:
            self.ended.add(node)
