"""The nodes as processes, driven through their action and services."""

import json
import os
import signal
import subprocess
import threading
from contextlib import closing

import pytest
import zmq

from groot_client import GrootClient, free_ports
from helpers import WARD_OPTIONS, calls, tree_xml
from ros.nodes import SAYTREE, await_event, members, nodes_up
from ros.ros_types import need_robot_types, plain_environment
from ros.waiting import PATIENCE_S, eventually

SAID = "Put the meat can on the tray"
INTENT = "put(meat can, tray)"
DRIVE = {"goal": "near(shelf)"}


def test_an_instruction_is_carried_out_through_the_bridges(model_server):
    need_robot_types()
    from diagnostic_msgs.msg import DiagnosticArray
    from std_srvs.srv import Trigger
    from visualization_msgs.msg import MarkerArray

    from saytree.ros.calling import call_service

    model_server.replies[SAID] = INTENT
    with nodes_up("--pace", 20, *model_server.arguments) as nodes:
        markers = nodes.hear(MarkerArray, f"/{nodes.namespace}/saytree/markers")
        health = nodes.hear(DiagnosticArray, "/diagnostics")
        sent = nodes.send(instruction=SAID)
        await_event(sent, "Approach(meat_can) started")
        second = nodes.run(goal="home()")
        assert second.status == "refused"
        assert "busy with another goal" in second.message
        os.kill(nodes.pid("planner"), signal.SIGKILL)  # the tree must not notice
        result = sent.result(2 * PATIENCE_S)
        truth = call_service(
            nodes.node.create_client(Trigger, f"/{nodes.namespace}/sim/simulator/truth"), Trigger.Request()
        )

    assert (result.status, result.truth) == ("succeeded", None)
    assert result.model_calls == len(model_server.requests) > 0
    assert "Place(meat_can, tray)" in calls(result)
    assert (json.loads(truth.message)["at"]["meat_can"], json.loads(truth.message)["collisions"]) == ("tray", 0)
    assert any("put the meat can on the tray" in line for each in sent.feedback for line in each.read_back)
    assert "Grasp(meat_can)" in [each.behavior for each in sent.feedback]
    progress = [each.progress for each in sent.feedback]
    assert any(0.2 < share < 0.9 for share in progress)
    assert {"object/meat_can", "map/tray/top", "base"} <= {marker.ns for marker in markers[-1].markers}
    reports = {(each.name, each.message) for report in health for each in report.status}
    assert (f"{nodes.namespace}/saytree: executor", "running") in reports


def test_with_no_robot_interfaces_the_executor_attaches_to_the_simulator():
    environment = plain_environment()
    from rcl_interfaces.srv import DescribeParameters

    from saytree.ros.calling import call_service
    from saytree.ros.settings import PARAMETERS

    with nodes_up("--nodes", "executor", "--fault", "slip", environment=environment) as nodes:
        stopped = nodes.send(**DRIVE)
        await_event(stopped, "Approach(shelf) started")
        assert nodes.client.trigger("pause").status == "succeeded"
        await_event(stopped, "paused")
        assert nodes.client.trigger("stop").status == "succeeded"
        assert stopped.result(PATIENCE_S).status == "canceled"

        sent = nodes.send(goal="holding(meat_can)")
        await_event(sent, "Approach(meat_can) started")
        nodes.client.trigger("pause")
        await_event(sent, "paused")
        assert nodes.client.trigger("resume").status == "succeeded"
        result = sent.result(2 * PATIENCE_S)
        assert (result.status, result.truth["held"]) == ("succeeded", "meat_can")
        assert sent.feedback[-1].recoveries == result.recoveries > 0

        rejected = nodes.run(tree=tree_xml('<Lift object="soup_can"/>').decode())
        assert "the tree is rejected" in rejected.message
        assert "no object 'anvil'" in nodes.run(goal="holding(anvil)").message
        assert "give an instruction" in nodes.run().message
        client = nodes.node.create_client(DescribeParameters, f"/{nodes.namespace}/saytree/describe_parameters")
        described = call_service(client, DescribeParameters.Request(names=list(PARAMETERS))).descriptors
        assert [each.description for each in described] == [each.description for each in PARAMETERS.values()]

        command = [*SAYTREE, "ros", "send", "--namespace", nodes.namespace, "--goal", "home()", "--json"]
        done = subprocess.run(command, env=environment, capture_output=True, timeout=2 * PATIENCE_S)
        assert (done.returncode, json.loads(done.stdout)["steps"][0]["behavior"]) == (0, "Homing")


def test_the_planner_learns_the_library_may_refuse_and_reads_words_in_mid_run(model_server):
    environment = plain_environment()
    model_server.replies["Take the pillow"] = "take(pillow)"
    may_answer, port = threading.Event(), free_ports()
    model_server.replies["Take the towel"] = lambda: may_answer.wait(PATIENCE_S) and "take(towel)"
    model_server.replies["take the jug"] = "take(jug)"
    with nodes_up(*WARD_OPTIONS, *model_server.arguments, "--groot-port", port, environment=environment) as nodes:
        result = nodes.run(instruction="Take the pillow")

        model_server.default = "yes"
        sent = nodes.send(instruction="Take the towel")
        await_event(sent, "Planning")
        assert nodes.client.say("Forget that, take the jug", 0).status == "unfinished"
        may_answer.set()
        assert calls(sent.result(PATIENCE_S)) == ["Drive(bed_2)", "Take(jug, bed_2)"]
        with zmq.Context() as context, closing(GrootClient(context, port)) as groot:
            assert groot.uid("Take[@item='jug']")
    assert (result.status, result.steps) == ("refused", ())
    assert "'pillow'; known: blanket" in result.message


def test_a_real_robot_moves_only_on_approval_and_not_after_an_emergency_stop(fake):
    with nodes_up("--robot", fake.file, "--nodes", "executor") as nodes:
        assert nodes.run(approve=False, **DRIVE).status == "question"

        def approve_another_plan(feedback):
            assert nodes.client.answer("not this one", True).status == "failed"
            return False

        assert nodes.run(approve=approve_another_plan, **DRIVE).status == "question"
        assert not fake.log

        fake.mode = "hold"
        sent = nodes.send(approve=True, **DRIVE)
        eventually(lambda: "navigate_to_pose began" in fake.log)
        fake.is_pressed = True
        assert "the emergency stop stopped the robot" in sent.result(PATIENCE_S).message
        assert nodes.client.trigger("resume").message == "the emergency stop is engaged"
        fake.is_pressed, fake.mode = False, "succeed"
        assert nodes.run(approve=True, **DRIVE).status == "refused"
        eventually(lambda: nodes.client.trigger("resume").status == "succeeded")
        assert nodes.run(approve=True, **DRIVE).status == "succeeded"


@pytest.mark.parametrize(
    ("target", "number"),
    [("up", signal.SIGINT), ("up", signal.SIGTERM), ("executor", signal.SIGKILL), ("executor", signal.SIGSTOP)],
)
def test_however_the_executor_ends_its_motion_is_canceled(fake, target, number):
    fake.mode = "hold"
    fake.write_file(heartbeat=3 if number == signal.SIGSTOP else 30)
    with nodes_up("--robot", fake.file, "--nodes", "executor") as nodes:
        sent = nodes.send(approve=True, **DRIVE)
        eventually(lambda: "navigate_to_pose began" in fake.log)
        os.kill(pid := nodes.process.pid if target == "up" else nodes.pid(target), number)
        eventually(lambda: "navigate_to_pose ended" in fake.log)
        assert "navigate_to_pose cancel" in fake.log
        if number == signal.SIGSTOP:
            os.kill(pid, signal.SIGCONT)
            assert "until a person resumes" in sent.result(PATIENCE_S).message
        else:
            assert nodes.process.wait(PATIENCE_S) == (0 if target == "up" else 1)
            assert not members(nodes.process.pid)
        if target == "up":
            assert sent.result(PATIENCE_S).status == "canceled"
    assert fake.log.count("navigate_to_pose asked") == 1


def test_saytree_run_brings_its_own_watchdog(fake):
    fake.mode = "hold"
    with subprocess.Popen([*SAYTREE, "run", "--robot", fake.file, "--goal", DRIVE["goal"], "--yes"]) as process:
        try:
            eventually(lambda: "navigate_to_pose began" in fake.log)
        finally:
            process.kill()
    eventually(lambda: "navigate_to_pose cancel" in fake.log)
