"""What the comparison with BehaviorTree.CPP 4.8 cannot reach: time, TryCatch, Nav2, users' leaves and py_trees."""

from collections import deque

import py_trees
import pytest

from helpers import tree_xml
from saytree_behavior_lib.errors import InputError
from saytree_tree_engine.nodes.base import Action
from saytree_tree_engine.nodes.functions import Output
from saytree_tree_engine.ports import TEXT
from saytree_tree_engine.registry import Registry
from saytree_tree_engine.runtime import Watcher
from saytree_tree_engine.status import FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, NodeState, TreeError

LETTERS = {"S": SUCCESS, "F": FAILURE, "R": RUNNING, "K": SKIPPED}


class Bench:
    """`<L name="a" does="RS"/>` returns those results in turn, and then the last for ever. A tick takes 100 ms."""

    def __init__(self, body):
        self.log, self.time = [], 0.0
        bench = self

        class L(Action):
            port_types = {"does": TEXT}  # noqa: RUF012
            calls = 0

            def on_running(self):
                bench.log.append(self.name)
                self.calls += 1
                return LETTERS[self.read("does")[: self.calls][-1]]

            def on_halt(self):
                bench.log.append(f"-{self.name}")

        registry = Registry(clock=lambda: self.time)
        registry.add(L)
        self.tree = registry.parse(tree_xml(body))

    def ticks(self, count):
        """For each tick, the leaves that ran or (with a dash) were halted, and the root's result."""
        told = []
        for _ in range(count):
            result = self.tree.tick()
            told.append("".join(self.log) + ":" + next(key for key, each in LETTERS.items() if each is result))
            self.log.clear()
            self.time += 0.1001
        return " ".join(told)


def leaves(*results):
    return "".join(f'<L name="{name}" does="{does}"/>' for name, does in zip("abc", results, strict=False))


def element(opening, *children):
    return f"<{opening}>{''.join(children)}</{opening.split()[0]}>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (element('Timeout msec="200"', leaves("R")), "a:R a:R -a:F a:R"),
        (element('Timeout msec="200"', leaves("RS")), "a:R a:S"),
        (element('Delay delay_msec="200"', leaves("RS")), ":R :R a:R a:S :R"),
        ('<Sleep msec="200"/>', ":R :R :S :R"),
        (element("TryCatch", leaves("S", "S", "S")), "ab:S"),
        (element("TryCatch", leaves("S", "F", "RS")), "abc:R c:F abc:F"),
        (element('Timeout msec="100"', element('TryCatch catch_on_halt="true"', leaves("R", "R"))), "a:R -ab-b:F"),
        (element('Timeout msec="100"', element("TryCatch", leaves("R", "S"))), "a:R -a:F"),
        (element('Timeout msec="100"', element('SkipUnlessUpdated entry="x"', leaves("R"))), ":K :K"),
        (element('RecoveryNode number_of_retries="2"', leaves("F", "S")), "ababa:F"),
        (element("RecoveryNode", leaves("FS", "RS")), "ab:R ba:S"),
        (element("RecoveryNode", leaves("F", "F")), "ab:F"),
        (element("RecoveryNode", leaves("K", "S")), "a:K"),
        (element("RecoveryNode", leaves("F", "K")), "ab:F"),
        (element('RoundRobin wrap_around="true"', leaves("S", "F", "S")), "a:S bc:S a:S"),
        (element("RoundRobin", leaves("S", "F", "S")), "a:S bc:F a:S"),
        (element('RoundRobin wrap_around="true"', leaves("F", "RF")), "ab:R b:F"),
        (
            element("PipelineSequence", element('RateController hz="5"', leaves("SRF")), '<L name="b" does="R"/>'),
            "ab:R b:R ab:R a-b:F",
        ),
    ],
)
def test_what_runs_in_each_tick(body, expected):
    assert Bench(body).ticks(len(expected.split())) == expected


def test_time_stands_still_while_a_tree_is_suspended():
    bench = Bench('<Sleep msec="200"/>')
    bench.ticks(1)
    bench.tree.suspend()
    bench.time += 60
    assert bench.ticks(2) == ":R :S"


def test_an_error_halts_what_runs_and_gives_its_line():
    bench = Bench(element("Parallel", leaves("R"), '\n<Script code="x = 1"/>'))
    with pytest.raises(TreeError, match="the tree:4: Script's code: x does not exist yet"):
        bench.ticks(1)
    assert bench.log == ["a", "-a"]


def test_a_watcher_sees_transitions_and_a_forced_result_halts_the_node():
    bench, seen = Bench(element("Sequence", leaves("R"))), []

    class Forcing(Watcher):
        def before_tick(self, node):
            return SUCCESS if node.state is RUNNING and not node.children else None

        def changed(self, node, previous):
            seen.append((node.uid, node.state))

    bench.tree.watchers.append(Forcing())
    assert bench.ticks(2) == "a:R -a:S"
    assert seen == [(1, RUNNING), (2, RUNNING), (2, SUCCESS), (2, IDLE), (1, SUCCESS), (1, IDLE)]


def test_functions_generators_and_behaviours_are_leaves():
    registry, said = Registry(enums={"LOUD": 2}), []

    @registry.add
    def Double(value: int, result: Output[int]):  # noqa: N802
        result(2 * value)

    @registry.add
    def Say(text: str, times: int = 1):  # noqa: N802
        try:
            for _ in range(times):
                said.append(text)
                yield
        finally:
            said.append("hush")

    registry.add(py_trees.behaviours.Running, "Idle")
    body = '<Double value="{n}" result="{m}"/><Say text="{m}" times="2" _skipIf="n != LOUD"/>'
    body += '<Parallel success_count="1"><Say text="x" times="9"/><Idle/><AlwaysSuccess/></Parallel>'
    body += '<LoopInt queue="{queue}" value="{n}"><Say text="{n}"/></LoopInt>'
    tree, other = (registry.parse(tree_xml(element("Sequence", body))) for _ in range(2))
    tree.blackboard["n"], tree.blackboard["queue"] = 2, deque([7])
    assert tree.run(period_s=0) is NodeState.SUCCESS
    assert said == ["4", "4", "hush", "x", "hush", "7", "hush"]
    assert (tree.blackboard["queue"], other.blackboard.get("m")) == (deque(), None)
    for body, message in [('<Double value="two"/>', "value: 'two' is not a number"), ("<Doubel/>", "mean Double")]:
        with pytest.raises(InputError, match=message):
            registry.parse(tree_xml(body))


def test_py_trees_can_tick_visit_and_draw_a_tree():
    root = Bench(element("Sequence", element("Inverter", leaves("F")), element("Parallel", leaves("S", "R")))).tree.root
    tree, visitor = py_trees.trees.BehaviourTree(root), py_trees.visitors.SnapshotVisitor()
    tree.add_visitor(visitor)
    tree.setup()
    tree.tick()
    assert [visitor.visited[node.id].name[0] for node in root.iterate()] == list("FSSRRR")
    assert tree.tip().name == "b"
    assert "Inverter" in py_trees.display.ascii_tree(root, show_status=True, visited=visitor.visited)
    assert "parallelogram" in py_trees.display.dot_tree(root).to_string()
    root.stop(py_trees.common.Status.INVALID)
    assert {node.status.name for node in root.iterate()} == {"INVALID"}
