"""Each fault ends with the robot at rest, a reason, and a run that can be resumed."""

import json
import os
import resource
import signal
import threading
import time
from contextlib import contextmanager
from itertools import repeat
from random import Random
from types import SimpleNamespace

import pytest

from helpers import JOB, WARD, WARD_OPTIONS, ModelServer, calls, tree_xml
from saytree import hangs
from saytree.cli import main
from saytree.events import Stepped
from saytree_behavior_lib.capabilities import Failure
from toy_robot import DELIVER, DELIVERY, FETCH, ToyRobot


def raises(robot):
    raise ZeroDivisionError("a bug")


def misuses_a_library(robot):
    json.loads("{")


def spins(robot):
    while True:
        pass


def sleeps(robot):
    time.sleep(60)


def goes_silent(robot):
    raise Failure("stale", "no odometry for 1 s", recoverable=False)


def jumps_ahead(robot):
    robot.time += 3600


def jumps_back(robot):
    robot.time -= 5


def assert_stopped_and_resumable(robot, result, reason, folder, more=()):
    assert (result.status, calls(result), robot.is_moving) == ("failed", FETCH, False)
    assert reason in result.message
    with robot.reopen(folder) as mission:
        assert calls(mission.run()) == [*FETCH, *DELIVER, *more]
    assert not robot.wrongs


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (raises, "Drive(station) failed: ZeroDivisionError: a bug (toy_robot.py:"),
        (misuses_a_library, "(toy_robot.py:"),
        (spins, "Drive(station) failed: Hung"),
        (sleeps, "Drive(station) failed: Hung"),
        (goes_silent, "no odometry"),
        (jumps_ahead, "clock jumped ahead by 3600"),
        (jumps_back, "clock jumped back by 5"),
    ],
)
def test_a_fault_in_mid_motion(monkeypatch, tmp_path, fault, reason):
    robot = ToyRobot()

    def strike():
        if robot.is_moving and robot.begun[-1] == "Drive(station)":
            robot.on_watch = lambda: None
            with monkeypatch.context() as patch:
                patch.setattr(hangs, "LONGEST_TICK_S", 0.01)
                fault(robot)

    robot.on_watch = strike
    monkeypatch.setattr(hangs, "LOOK_S", 0.005)
    with robot.mission(run_dir=tmp_path) as mission:
        result = mission.run(goal=DELIVERY)
    assert result.robot_s < 1
    assert_stopped_and_resumable(robot, result, reason, tmp_path)


@contextmanager
def room_for_files():
    """Gives a function that makes writes past a size fail, as on a full disk."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    try:
        yield lambda size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_step_whose_start_cannot_be_journalled_does_not_move(tmp_path):
    robot = ToyRobot()

    def listen(event):
        if isinstance(event, Stepped) and (str(event.event.step), event.event.kind) == (FETCH[-1], "succeeded"):
            limit((tmp_path / "journal.jsonl").stat().st_size + 20)

    with room_for_files() as limit, robot.mission(listen, run_dir=tmp_path) as mission:
        result = mission.run(goal=DELIVERY)
        assert (mission.run(goal=DELIVERY).status, robot.begun) == ("failed", FETCH)
    assert_stopped_and_resumable(robot, result, "cannot write the journal", tmp_path)


@pytest.mark.parametrize("reason", ["cannot reach the model", "did not answer"])
def test_words_that_the_model_cannot_read_stop_the_run_and_are_read_on_resume(tmp_path, reason):
    robot, may_answer = ToyRobot(), threading.Event()
    with ModelServer() as server:
        server.default = lambda: may_answer.wait(30) and "no"
        timeout_s = 0.2 if reason == "did not answer" else 30
        with robot.mission(understand=None, run_dir=tmp_path, model_timeout_s=timeout_s, **server.options) as mission:
            if reason == "cannot reach the model":
                server.__exit__()
            mission.say("light the lamp too", after="carrying(jug)")
            result = mission.run(goal=DELIVERY)
        may_answer.set()
    assert_stopped_and_resumable(robot, result, reason, tmp_path, ["SwitchOn(night_light)"])


@pytest.fixture(scope="module")
def journals(tmp_path_factory):
    """The records of three runs, each cut off before its end."""
    folder = tmp_path_factory.mktemp("journals")
    (folder / "t.xml").write_bytes(tree_xml('<Sequence><Drive place="station"/><Chime/><Chime/></Sequence>'))
    with ModelServer() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAYTREE_CACHE", str(folder / "cache"))
        server.replies["Skip 2 to 6"] = "skip(2 to 6)"
        ways = [
            ("--goal", DELIVERY, *WARD_OPTIONS),
            ("--tree", folder / "t.xml", *WARD_OPTIONS),
            ("--job", JOB, "--dry-run", "--say", "Skip 2 to 6", *server.arguments),
        ]
        for number, way in enumerate(ways):
            assert main(["run", "--run-dir", str(folder / str(number)), *map(str, way)]) == 0
        yield [(folder / f"{number}/journal.jsonl").read_text().splitlines()[:-3] for number in range(len(ways))]


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


DAMAGES = int(os.environ.get("SAYTREE_FUZZ", 1)) * 50
JUNK = [None, True, -1, 99, 1e400, "", "junk", "\u2603(", [], [[]], [[9, 9]], {}, {"a": 1}]


def damage(records, random):
    """Drop a record, or drop or replace one value. None that could name another server or a robot is touched."""
    places = [*slots(random.choice(records))] if random.random() < 0.8 else [*zip(repeat(records), range(len(records)))]
    holder, key = random.choice([each for each in places if each[1] not in ("options", "base_url", "model", "dry_run")])
    if random.random() < 0.3:
        del holder[key]
    else:
        holder[key] = random.choice(JUNK)


def test_a_damaged_journal_gives_one_line_and_never_a_traceback(cli, journals, tmp_path):
    refusals = 0
    for seed in range(DAMAGES):
        random = Random(seed)
        records = [json.loads(line) for line in random.choice(journals)]
        damage(records, random)
        (folder := tmp_path / str(seed)).mkdir()
        (folder / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        for run in (cli("log", folder), cli("resume", folder)):
            refusals += run.code == 2
            assert run.code != 2 or run.err.splitlines()[-1].startswith("error: "), seed
    assert 0 < refusals < 2 * DAMAGES


def test_outside_a_job_too_the_base_is_told_of_no_go_zones_and_stopped_in_one(tmp_path):
    building = "building: {start: [0, 0, 0], walls: [], no_go: {pit: [[1, -1], [2, -1], [2, 1], [1, 1]]}}"
    (world := tmp_path / "world.yaml").write_text(WARD["world"].read_text() + building)
    robot, told = ToyRobot(), []
    robot.base = SimpleNamespace(keep_out=told.extend, stance=lambda: (1.5 * bool(robot.begun), 0, 0))
    with robot.mission(world=world) as mission:
        result = mission.run(goal=DELIVERY)
    assert (len(told), result.status, result.steps, robot.is_moving) == (1, "failed", (), False)
    assert "no-go zone 'pit'" in result.message
