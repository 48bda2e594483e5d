"""Groot2's protocol, its log files and its palette."""

import json
import os
import struct
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
import zmq
from lxml import etree

from groot_client import GrootClient, free_ports
from helpers import WARD, WARD_OPTIONS, calls, tree_xml
from saytree import InputError, Mission, NodeState, Options, Registry
from saytree.events import Compiled, Debugged, Stepped
from saytree.groot import server
from saytree.groot.btlog import TreeLogger, read_tree_log, read_tree_logs
from saytree.groot.documents import for_the_editor, palette
from saytree.groot.exports import write_palette
from saytree.groot.hooks import HookHost
from saytree.groot.monitor import Monitor
from saytree.groot.svg import tree_svg
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.plan import plan_tree
from toy_robot import DELIVER, DELIVERY, DOMAIN, FETCH, ToyRobot

CAPTURES = Path(os.environ.get("SAYTREE_SHARED", "no such folder"), "data/groot2")
CAPTURED_TREE = """<root BTCPP_format="4" main_tree_to_execute="M">
<BehaviorTree ID="M"><Sequence>
  <Script code="x:=3; s:='hi'; b:=true"/><SubTree ID="S" y="{x}"/><Paint name="wall"/>
</Sequence></BehaviorTree>
<BehaviorTree ID="S"><Sequence><Ok/><Ok _skipIf="true"/></Sequence></BehaviorTree></root>"""


@contextmanager
def watched(on_tree, *, hardware=False, **options):
    """`on_tree` gets the client before the first tree's first tick."""
    robot, port, events = ToyRobot(is_hardware=hardware), free_ports(), []

    def listen(event):
        if not isinstance(event, Stepped):
            events.append(event)
        if isinstance(event, Compiled) and sum(isinstance(each, Compiled) for each in events) == 1:
            on_tree(client)

    with zmq.Context() as context, robot.mission(listen, groot_port=port, **options) as mission:
        client = GrootClient(context, port)
        robot.is_held = lambda: isinstance(events[-1], Debugged)
        try:
            yield robot, mission, client
        finally:
            client.close()


def deliver(mission):
    return mission.run(goal=DELIVERY, approve=lambda read_back: True)


def trees_in(xml):
    return [etree.tostring(each, method="c14n") for each in etree.fromstring(xml).iter("BehaviorTree")]


def changes_in(transitions):
    return [transitions[at + 6 : at + 9] for at in range(0, len(transitions), 9)]


@pytest.mark.skipif(not CAPTURES.is_dir(), reason="needs the captures of BehaviorTree.CPP under SAYTREE_SHARED")
def test_the_bytes_are_those_of_behaviortree_cpp(tmp_path):
    registry = Registry()

    @registry.add
    class Ok(TreeNode):
        def on_tick(self):
            self.become(NodeState.RUNNING)  # as the captured leaf, a SimpleActionNode, does
            return NodeState.SUCCESS

    @registry.add
    def Paint():  # noqa: N802
        while True:
            yield

    tree = registry.parse(CAPTURED_TREE)
    host = HookHost(lambda: True, None, lambda node: None, lambda *_: None, None)
    monitor, logger = Monitor(tree, DOMAIN.library, host, may_force=True), TreeLogger(tmp_path, DOMAIN.library, None)
    logger.follow(tree)
    for captured in json.loads((CAPTURES / "exchange.json").read_text()):
        kind, body = captured["type"], [*map(bytes.fromhex, captured["request"][1:])]
        header, *reply = map(bytes.fromhex, captured["reply"])
        if header == b"error":
            with pytest.raises(ValueError, match=reply[0].decode()):
                monitor.answer(kind, body)
            continue
        if kind == "S":
            tree.tick()
        alike = {"T": trees_in, "t": changes_in, "r": len}.get(kind, bytes)
        answer = monitor.answer(kind, body)
        assert ([] if answer is None else [alike(answer)]) == [*map(alike, reply)], kind
    logger.flush()
    ours, theirs = read_tree_logs(tmp_path)[1], read_tree_log(CAPTURES / "sample.btlog")
    assert trees_in(ours.xml) == trees_in(theirs.xml)
    assert [each[1:] for each in ours.transitions] == [each[1:] for each in theirs.transitions]


def test_a_breakpoint_holds_the_robot_at_rest_until_it_is_released():
    with watched(lambda client: None) as (robot, mission, client):
        stood = []

        def debug():
            if robot.begun[-1] == DELIVER[0] and robot.is_moving and not robot.is_held() and not stood:
                client.hook("Drive[@place='station']")
            elif robot.is_held():
                stood.append(robot.is_moving)
            if stood.count(False) == 3 and robot.is_held():
                statuses = dict(struct.iter_unpack("<HB", client.ask("S")[1]))
                assert (statuses[1], statuses[client.uid("Take")], statuses[client.uid("Leave")]) == (1, 12, 0)
                client.release("Drive[@place='station']")

        robot.on_advance = debug
        assert calls(deliver(mission)) == FETCH + DELIVER
    assert (robot.begun, stood[-1]) == ([*FETCH, DELIVER[0], *DELIVER], False)


@pytest.mark.parametrize(
    ("ending", "hardware", "status"),
    [("stop", True, "canceled"), ("leave", True, "failed"), ("leave", False, "succeeded")],
)
def test_a_breakpoint_yields_to_a_stop_and_to_silence(monkeypatch, ending, hardware, status):
    with watched(lambda client: client.hook("Take"), hardware=hardware) as (robot, mission, _):
        end = mission.stop if ending == "stop" else lambda: monkeypatch.setattr(server, "SILENCE_S", 0)
        robot.on_advance = lambda: robot.is_held() and end()
        assert deliver(mission).status == status
    assert robot.begun == (FETCH + DELIVER if status == "succeeded" else FETCH[:1])


@pytest.mark.parametrize("may_force", [False, True])
def test_on_a_real_robot_a_result_is_forced_only_on_request(may_force):
    replies = []

    def force(client):
        replies.extend([client.hook("Take"), client.release("Take", "SUCCESS"), client.hook("Take", 1, "FAILURE")])
        if not may_force:
            client.ask("A")

    with watched(force, hardware=True, groot_force=may_force, recovery=False) as (_, mission, _):
        assert deliver(mission).status == ("failed" if may_force else "succeeded")
    assert [reply[0] == b"error" for reply in replies] == [False, not may_force, not may_force]


def test_a_forced_success_is_no_false_success(tmp_path, cli):
    with watched(lambda client: None, recovery=False, run_dir=tmp_path) as (robot, mission, client):
        robot.on_advance = lambda: client.hook("Sequence", 1, "SUCCESS")
        assert (deliver(mission).status, robot.is_moving) == ("failed", False)
    assert "Groot2 forced SUCCESS" in cli("log", tmp_path).out


def test_a_malformed_request_gets_an_error_and_the_run_goes_on():
    random, errors = Random(0), []
    hook = '{"uid":2,"position":0,"enabled":true,"mode":0,"once":false,"desired_status":"SKIPPED"}'
    bodies = [
        b"",
        b"\xff",
        b"[" * 100_000,
        b"null",
        b"[1]",
        b"{}",
        b"x" * 2_000_000,
        hook.replace("2", "1e999").encode(),
    ]
    bodies += [hook.replace("SKIPPED", "\\ud800").encode(), hook.replace('"mode":0', '"mode":7').encode()]

    def pester(client):
        errors.extend(client.send(*frames) for frames in ([b""], [b"\x02T"], [b"\x02?1234"], [b"\x02B1234"]))
        errors.extend(
            client.send(b"\x02" + kind + b"1234", body) for kind in (b"I", b"R", b"U", b"r") for body in bodies
        )
        for _ in range(int(os.environ.get("SAYTREE_FUZZ", 1)) * 100):
            header = b"\x02" + random.choice(b"TSBIRUDAXrtN\xff").to_bytes() + b"1234"
            frames = [random.randbytes(random.randrange(12)) for _ in range(random.randrange(3))]
            assert client.send(header, *frames)[0][:6] in (b"error", header)

    with watched(pester) as (_, mission, client):
        assert client.ask("T") == [b"error", b"no tree has started yet"]
        assert calls(deliver(mission)) == FETCH + DELIVER
    assert {(reply[0], len(reply)) for reply in errors} == {(b"error", 2)}


def test_the_port_is_on_loopback_and_belongs_to_one_sitting(cli, tmp_path):
    port = free_ports()
    with Mission(Options(**WARD, dry_run=True, groot_port=port, run_dir=tmp_path)) as mission:
        listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()]
        assert {f"0100007F:{each:04X}" for each in (port, port + 1)} <= set(listening)
        mission.stop()
        mission.run(goal=DELIVERY)
        taken = cli("run", "--goal", DELIVERY, *WARD_OPTIONS, "--groot-port", port)
        assert (taken.code, "in use" in taken.err) == (2, True)
    with Mission.reopen(tmp_path) as mission:
        assert mission.options.groot_port is None


def test_each_tree_of_a_run_has_a_log_that_survives_a_cut(tmp_path):
    with ToyRobot().mission(run_dir=tmp_path) as mission:
        mission.say("the lamp too", after="carrying(jug)")
        deliver(mission)
    logs = read_tree_logs(tmp_path)
    steps = [json.loads(line) for line in (tmp_path / "journal.jsonl").read_text().splitlines() if "succeeded" in line]
    places = {step["behavior"]: step["node"] for step in steps if "node" in step}
    assert [number for number, _ in places.values()] == [2, 1, 2, 2]
    for behavior, (number, uid) in places.items():
        assert etree.fromstring(logs[number].xml).find(f".//*[@_uid='{uid}']").tag == behavior
        assert (uid, NodeState.SUCCESS) in [each[1:] for each in logs[number].transitions]
    whole = (path := tmp_path / "tree-002.btlog").read_bytes()
    path.write_bytes(whole[:-4])
    assert read_tree_logs(tmp_path)[2].transitions == logs[2].transitions[:-1]
    path.write_bytes(whole[:21])
    assert list(read_tree_logs(tmp_path)) == [1]


def test_a_planned_tree_carries_its_models_and_runs_again_after_editing(tmp_path):
    with Mission(Options(**WARD, dry_run=True)) as mission:
        root = etree.fromstring(for_the_editor(mission.plan(goal=DELIVERY), DOMAIN.library))
        assert [model.get("ID") for model in root.find("TreeNodesModel")] == ["Drive", "Holds", "Leave", "Take"]
        root.find("BehaviorTree/Sequence").append(etree.Element("Chime", _description="added in the editor"))
        (tmp_path / "t.xml").write_bytes(etree.tostring(root))
        assert calls(mission.run(tree=tmp_path / "t.xml", goal=DELIVERY)) == [*FETCH, *DELIVER, "Chime()"]
    with pytest.raises(InputError, match="would be lost"):
        write_palette(DOMAIN.library, tmp_path / "t.xml")


def test_the_palette_has_each_behavior_with_its_ports():
    models = etree.fromstring(palette(DOMAIN.library)).find("TreeNodesModel")
    ports = {model.get("ID"): [port.get("name") for port in model.iter("input_port")] for model in models}
    assert {name: list(each.ports) for name, each in DOMAIN.library.contracts.items()}.items() <= ports.items()
    assert (ports["Holds"], "Sequence" in ports) == (["fact"], False)


def test_the_picture_keeps_names_as_text_and_no_boxes_overlap():
    xml = tree_xml('<Sequence name="&lt;script&gt;"><Drive place="station"/><Inverter><Chime/></Inverter></Sequence>')
    svg = etree.fromstring(tree_svg(plan_tree(DOMAIN, DOMAIN.starting_facts(), xml, "t").root))
    assert [each.text for each in svg.iter("{*}text")] == ["\u2192 <script>", "Drive(station)", "Inverter", "Chime()"]
    boxes = sorted([int(box.get(name)) for name in ("y", "x", "width")] for box in svg.iterfind("{*}g/{*}rect"))
    assert all(one[0] < other[0] or one[1] + one[2] < other[1] for one, other in pairwise(boxes))
