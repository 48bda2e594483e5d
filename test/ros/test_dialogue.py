"""Speaking to a job through the executor's service."""

import json
import os
import subprocess
import threading

from helpers import JOB, calls
from ros.nodes import SAYTREE, await_event, nodes_up
from ros.ros_types import LASTING_CACHE, plain_environment
from ros.waiting import PATIENCE_S, eventually

SKIP, SKIP_MORE = "Skip 2 through 6", "Skip 1"


def with_own_cache(environment, tmp_path):
    """The generated interfaces, and none of the readings that a model has made."""
    (tmp_path / "cache").mkdir(exist_ok=True)
    (tmp_path / "cache/interfaces").symlink_to(f"{LASTING_CACHE}/interfaces")
    return environment | {"SAYTREE_CACHE": str(tmp_path / "cache")}


def test_a_job_is_amended_stopped_and_resumed_from_its_journal(model_server, tmp_path):
    environment, may_answer = with_own_cache(plain_environment(), tmp_path), threading.Event()
    model_server.replies[SKIP] = lambda: may_answer.wait(PATIENCE_S) and "skip(2 to 6)"
    model_server.replies |= {SKIP_MORE: "skip(1)", "what is left?": "ask(left)"}

    def saytree(*words):
        command = [*SAYTREE, *map(str, words), "--json"]
        done = subprocess.run(command, env=environment, input=b"", capture_output=True, timeout=PATIENCE_S)
        return done.returncode, json.loads(done.stdout)

    arguments = ("--job", JOB, "--nodes", "executor", "--run-dir", tmp_path / "run", "--pace", 1)
    with nodes_up(*arguments, *model_server.arguments, environment=environment) as nodes:
        say = nodes.client.say
        code, early = saytree("ros", "say", SKIP_MORE, "--namespace", nodes.namespace)
        assert (code, early["status"], "not running" in early["message"]) == (3, "refused", True)
        assert [say(" ", 1).status, say("stop", 1).status, say("pause", 1).status] == [
            "refused",
            "succeeded",
            "refused",
        ]

        sent = nodes.send(job=True)
        await_event(sent, "NavigateToLocation(hall) started")
        assert say("what is left?", 0).status == "unfinished"
        eventually(lambda: any(each.said for each in sent.feedback))
        replies = []
        threading.Thread(target=lambda: replies.append(say(SKIP, PATIENCE_S)), daemon=True).start()
        eventually(lambda: model_server.requests[-1]["messages"][-1]["content"] == SKIP)
        assert say("Pause!", PATIENCE_S).status == "succeeded"  # while the model is still reading
        await_event(sent, "paused")
        may_answer.set()
        (reply,) = eventually(lambda: replies)
        assert (reply.said, reply.status, reply.kind, bool(reply.diff)) == (SKIP, "succeeded", "replan", True)
        eventually(lambda: (SKIP, reply.diff) in [(each.said, tuple(each.diff)) for each in sent.feedback])
        assert sent.feedback[-1].state == "paused"
        assert say("carry on", 1).status == "succeeded"
        await_event(sent, "resumed")
        assert say("stop", 1).status == "succeeded"
        result = sent.result(PATIENCE_S)
    assert (result.status, result.model_calls) == ("canceled", len(model_server.requests))
    assert result.model_calls > 3
    assert result.plan_s > 0

    assert saytree("log", tmp_path / "run")[1]["status"] == "canceled"
    code, resumed = saytree("resume", tmp_path / "run")
    assert (code, resumed["truth"]["strokes"]) == (0, {"location_1": 2})


def test_on_hardware_a_job_and_its_amendments_wait_for_a_yes(fake, model_server, tmp_path, cli):
    fake.mode = "hold"
    model_server.replies |= {SKIP: "skip(2 to 6)", SKIP_MORE: "skip(1)"}
    arguments = ("--job", JOB, "--robot", fake.file, *model_server.arguments)
    assert cli("run", *arguments, "--run-dir", tmp_path / "run", "--json").json["status"] == "question"
    assert "a person must approve" in cli("resume", tmp_path / "run", "--json").json["message"]
    assert not fake.log

    with nodes_up(*arguments, "--nodes", "executor", environment=with_own_cache(dict(os.environ), tmp_path)) as nodes:
        say = nodes.client.say

        def approve_paused(feedback):
            assert feedback.plan_id in say("yes", 1).message
            return say("pause", 1).status == "succeeded"

        sent = nodes.send(approve=approve_paused, job=True)
        await_event(sent, "paused")
        assert say(SKIP_MORE, PATIENCE_S).status == "question"
        say("stop", 1)
        assert sent.result(PATIENCE_S).status == "canceled"

        sent = nodes.send(approve=approve_paused, job=True)
        await_event(sent, "paused")
        asked = say(SKIP, PATIENCE_S)
        assert (asked.status, asked.message) == ("question", "Apply this change? Say yes or no.")
        agreed = say("yes", PATIENCE_S)
        assert (agreed.status, agreed.kind, agreed.diff) == ("succeeded", "replan", asked.diff)
        say("stop", 1)
        assert calls(sent.result(PATIENCE_S)) == []
    assert not fake.log
