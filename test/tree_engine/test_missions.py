"""Trees of any nodes on a robot: preemption, pause, stop, resuming and the command line."""

import json

import pytest

import exhaustive
from helpers import tree_xml
from saytree.cli import main
from saytree.events import Paused, Stepped
from saytree.mission import Mission
from saytree.options import Options
from saytree_behavior_lib.behavior import Behavior, Context
from saytree_tree_engine import verifier
from saytree_tree_engine.compiler import compile_tree
from saytree_tree_engine.continuation import continuation
from saytree_tree_engine.loader import load_tree

FILES = {"library": str(exhaustive.PORTER / "library.yaml"), "world": str(exhaustive.PORTER / "world.yaml")}
ROUND = """<Sequence><Script code="n := 0"/><RunOnce><Take/></RunOnce>
  <LoopString queue="gate;store;gate" value="{to}"><Timeout msec="60000"><Sequence>
    <Drive place="{to}" _post="n += 1"/><Sleep msec="5000"/><Feel _skipIf="n != 2"/>
  </Sequence></Timeout></LoopString></Sequence>"""
ROUND_STEPS = ["Take", "Drive gate", "Drive store", "Feel", "Drive gate"]


def told(result):
    return [" ".join([step.behavior, *step.ports.values()]) for step in result.steps]


@pytest.fixture
def saved(tmp_path):
    def save(body):
        (tmp_path / "tree.xml").write_bytes(tree_xml(body))
        return str(tmp_path / "tree.xml")

    return save


def test_a_preempting_motion_waits_until_the_old_one_has_stopped():
    class Moving(Behavior):
        def run(self):
            assert all(motion.done() for motion in run.moving)
            yield exhaustive.Motion(run, self.step.contract.occupies)

    domain, run = exhaustive.porter_domain(), exhaustive.Run([1])
    domain.library.code = dict.fromkeys(domain.library.contracts, Moving)
    body = '<ReactiveFallback><Wave _failureIf="!alarm"/><Drive place="gate"/></ReactiveFallback>'
    context = Context(domain.world, domain.starting_facts(), run, robot=run, emit=run.emit)
    tree = compile_tree(load_tree(tree_xml(body), domain, "t.xml"), domain.library, context).tree
    for alarm in (0, 1, 1, 1, 1):
        tree.blackboard["alarm"] = alarm
        tree.tick()
        run.time += 0.06
    events = [f"{event.step.behavior} {event.kind}" for event in run.events]
    assert events == ["Drive started", "Drive halted", "Wave started"]


@pytest.mark.parametrize("slow_from", [3, 99])
def test_a_guard_is_reported_once_and_must_answer_within_the_tick(slow_from):
    class Feeling(Behavior):
        def run(self):
            if tree.ticks >= slow_from:
                yield None

    class Driving(Behavior):
        def run(self):
            yield from [None] * 5

    domain, run = exhaustive.porter_domain(), exhaustive.Run([])
    domain.library.code = {"Feel": Feeling, "Drive": Driving}
    root = load_tree(tree_xml('<ReactiveSequence><Feel/><Drive place="gate"/></ReactiveSequence>'), domain, "t.xml")
    tree = compile_tree(
        root, domain.library, Context(domain.world, domain.starting_facts(), run, run, emit=run.emit)
    ).tree
    result, events = tree.run(period_s=0), [f"{event.step.behavior} {event.kind}" for event in run.events]
    assert events[:3] == ["Feel started", "Feel succeeded", "Drive started"]
    if slow_from == 3:
        assert (result.name, "Drive halted" in events, "cannot guard" in str(tree.error)) == ("FAILURE", True, True)
    else:
        assert (result.name, events[3:]) == ("SUCCESS", ["Drive succeeded"])


@pytest.mark.parametrize("cut", range(1, 10))
def test_a_run_that_is_stopped_at_any_event_resumes_and_repeats_nothing(saved, tmp_path, cut):
    events = []

    def listen(event):
        events.extend([event] * isinstance(event, Stepped))
        if len(events) == cut:
            mission.stop()

    with Mission(Options(**FILES, dry_run=True, run_dir=str(tmp_path / "run")), listen) as mission:
        assert mission.run(tree=saved(ROUND)).status == "canceled"
    with Mission.reopen(tmp_path / "run") as reopened:
        result = reopened.run()
    assert (result.status, told(result)) == ("succeeded", ROUND_STEPS)


def test_a_stored_position_keeps_its_meaning():
    nodes = [[1, 1, 2, 0], [5, 1, ["gate"], True], [6, 1, 60.0, False], [7, 1, 0, 0], [8, 1, ["store"], False, False]]
    position = {"leaf": 8, "nodes": nodes, "entries": [[0, "n", 1, False, []], [0, "to", "store", False, []]]}
    domain, run = exhaustive.porter_domain(), exhaustive.Run([])
    rest = continuation(load_tree(tree_xml(ROUND), domain, "t.xml"), position, is_done=True)
    facts = domain.starting_facts()
    facts.apply(domain.effect("carrying()"))
    compile_tree(rest, domain.library, Context(domain.world, facts, run, emit=run.emit)).tree.run(period_s=0)
    assert [str(event.step) for event in run.events if event.kind == "succeeded"] == ["Feel()", "Drive(gate)"]


def test_a_pause_keeps_every_nodes_place(saved):
    def listen(event):
        if isinstance(event, Stepped):
            mission.pause()
        elif isinstance(event, Paused):
            mission.resume()

    with Mission(Options(**FILES, dry_run=True), listen) as mission:
        assert told(mission.run(tree=saved(ROUND))) == ROUND_STEPS


def test_an_unproven_tree_needs_approval_and_its_error_ends_the_run(saved, monkeypatch):
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 0)
    path = saved('<Sequence><Wave/><Drive place="{nowhere}"/></Sequence>')
    with Mission(Options(**FILES, dry_run=True)) as mission:
        assert mission.run(tree=path).status == "question"
        result = mission.run(tree=path, approve=lambda lines: True)
    assert (result.status, told(result)) == ("failed", ["Wave"])
    assert "tree.xml:3: Drive's place: nowhere is read before it is written" in result.message


@pytest.mark.parametrize(
    ("body", "options", "code", "status"),
    [
        (ROUND, [], 0, "proven"),
        ("<Parallel><Take/><Wave/></Parallel>", [], 1, "rejected"),
        ("<Spin/>", [], 3, "unproven"),
        ('<Repeat num_cycles="-1"><Spin/></Repeat>', ["--stub-unknown"], 0, "sound"),
    ],
)
def test_check(saved, capsys, tmp_path, body, options, code, status):
    files = [f"--{name}={path}" for name, path in FILES.items()]
    exports = [f"--svg={tmp_path}/tree.svg", f"--palette={tmp_path}/palette.xml"]
    assert main(["check", saved(body), "--json", *files, *exports, *options]) == code
    assert json.loads(capsys.readouterr().out)["status"] == status
    assert ((tmp_path / "palette.xml").exists(), (tmp_path / "tree.svg").exists()) == (True, status != "unproven")


def test_another_projects_palette_is_read_and_never_overwritten(saved, cli, tmp_path):
    text = '<root BTCPP_format="4"><TreeNodesModel><Action ID="Spin"/></TreeNodesModel></root>'
    (theirs := tmp_path / "theirs.xml").write_text(text)
    tree = saved("<Sequence><Spin/><Spinn/></Sequence>")
    (warning,) = cli("check", tree, "--stub-unknown", "--palette", theirs, "--json").json["warnings"]
    assert "'Spinn'" in warning
    assert (cli("check", tree, "--palette", theirs).code, theirs.read_text()) == (2, text)
    assert [cli("check", "--palette", tmp_path / "ours.xml").code for _ in range(2)] == [0, 0]
