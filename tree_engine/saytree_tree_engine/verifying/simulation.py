"""One tick of the real nodes, with contracts for leaves, in each way that it can go."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from saytree_behavior_lib.contract import Step
from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import CallNode, FactCheck
from saytree_tree_engine.nodes.timed import Timed, Timeout
from saytree_tree_engine.runtime import Tree
from saytree_tree_engine.snapshot import Snapshot, restore, snapshot_of
from saytree_tree_engine.states import State
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SUCCESS, NodeState, TreeError
from saytree_tree_engine.timers import Timers
from saytree_tree_engine.tree import Call, Holds, Node, OpenCall
from saytree_tree_engine.verifying.rules import Rules


class Moment(NamedTuple):
    """The tree and the facts, between two ticks."""

    snapshot: Snapshot
    facts: State


@dataclass(slots=True, eq=False)
class Tick:
    start: Moment
    choices: list[int]
    """Which way was taken wherever there were several. They are enough to tick the same way again."""
    end: Moment | None = None
    result: NodeState = IDLE
    error: TreeError | None = None
    events: list[tuple[TreeNode, str, Step | None]] = field(default_factory=list)
    started: set[int] = field(default_factory=set)
    stayed: set[int] = field(default_factory=set)
    """The uids of the behaviors and timers that could have ended and did not."""
    slow_sensor: CallNode | None = None
    """Perception that was taken to need more than one tick, which its contract does not tell."""


class Simulation:
    def __init__(self, root: Node, rules: Rules) -> None:
        self.rules = rules
        self.facts = rules.space.start
        self.tree = Tree(root, _AnyTime(self), robot_leaves=self._leaf)
        self.beginning = Moment(snapshot_of(self.tree, self.tree.nodes), self.facts)
        self.tick = Tick(self.beginning, [])
        self._widths: list[int] = []
        self._changed = set(self.tree.nodes)

    def ticks(self, start: Moment) -> Iterator[Tick]:
        choices: list[int] = []
        while True:
            yield self.play(start, choices)
            choices = list(self.tick.choices)
            while choices and choices[-1] + 1 == self._widths[len(choices) - 1]:
                choices.pop()
            if not choices:
                return
            choices[-1] += 1

    def play(self, start: Moment, choices: list[int]) -> Tick:
        """Past the end of `choices`, the first way is taken."""
        tree, tick = self.tree, Tick(start, list(choices))
        restore(tree, start.snapshot, self._changed)
        self.tick, self.facts, self._widths = tick, start.facts, []
        try:
            tick.result = tree.tick()
            self._check_resources()
        except TreeError as error:
            tick.error, self._changed = error, set(tree.nodes)
            return tick
        self._changed = {*tree.ticked, *(tree.nodes[row[0] - 1] for row in start.snapshot.nodes)}
        tick.end = Moment(snapshot_of(tree, self._changed), self.facts)
        return tick

    def choose(self, ways: int) -> int:
        if ways == 1:
            return 0
        self._widths.append(ways)
        if len(self.tick.choices) < len(self._widths):
            self.tick.choices.append(0)
        return self.tick.choices[len(self._widths) - 1]

    def note(self, node: TreeNode, happening: str, step: Step | None = None) -> None:
        if not self.tree.is_halting:
            self.tick.events.append((node, happening, step))

    def _check_resources(self) -> None:
        for node in self.tree.ticked:
            if node.state is not RUNNING or not isinstance(node, CallNode) or node.is_under_way:
                continue
            if other := node.in_the_way():
                shared = " and the ".join(each for each in node.contract.occupies if each in other.contract.occupies)
                reason = f"{node.step} can start while {other.step} is running, and both occupy the {shared}"
                raise TreeError(reason, node.where)

    def _leaf(self, definition: Holds | Call | OpenCall, tree: Tree, board: Blackboard) -> TreeNode:
        if not isinstance(definition, Holds):
            return _Contract(definition, tree, board, self)

        def holds(_: object) -> bool:
            is_so = self.rules.test(definition.formula)(self.facts)
            self.note(check, "holds" if is_so else "does not hold")
            return is_so

        check = FactCheck(definition, tree, board, holds)
        return check


class _Contract(CallNode):
    def __init__(self, definition: Call | OpenCall, tree: Tree, board: Blackboard, simulation: Simulation) -> None:
        super().__init__(definition, tree, board)
        self._simulation = simulation

    def begin(self, step: Step) -> NodeState:
        simulation = self._simulation
        if not simulation.rules.model(step).may_start(simulation.facts):
            raise TreeError(simulation.rules.objection(step, simulation.facts), self.where)
        simulation.tick.started.add(self.uid)
        # Where nothing can tell how long it takes, one length will do. Ending the tick lets like states merge.
        if not self.is_watched:
            return RUNNING
        if self.is_guarding() or not simulation.choose(2):
            return self._ending(step)
        simulation.note(self, "starts", step)
        if self.contract.type == "perception":
            simulation.tick.slow_sensor = self
        return RUNNING

    def proceed(self, step: Step) -> NodeState:
        if self.is_watched and self._simulation.choose(2):
            self._simulation.tick.stayed.add(self.uid)
            return RUNNING
        return self._ending(step)

    def cancel(self) -> None:
        self._simulation.note(self, "is halted", self.step)

    def _ending(self, step: Step) -> NodeState:
        simulation = self._simulation
        outcomes = simulation.rules.model(step).outcomes(simulation.facts)
        succeeded, simulation.facts, words = outcomes[simulation.choose(len(outcomes))]
        simulation.note(self, words, step)
        return SUCCESS if succeeded else FAILURE


class _AnyTime(Timers):
    """A timer may run out at any tick, unless a shorter Timeout around it must do so first."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(float)
        self._simulation = simulation

    def start(self, node: Timed) -> None:
        self._simulation.tick.started.add(node.uid)

    def has_run_out(self, node: Timed) -> bool:
        limits = (outer.wait_s for outer in node.ancestors() if isinstance(outer, Timeout) and outer.wait_s)
        if all(limit >= (node.wait_s or 0) for limit in limits) and self._simulation.choose(2):
            self._simulation.note(node, "runs out of time" if node.interrupts else "has waited")
            return True
        self._simulation.tick.stayed.add(node.uid)
        return False
