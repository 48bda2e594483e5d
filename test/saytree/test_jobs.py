"""The model's replies are scripted here, so these test what code makes of them, good and bad."""

import json
import shutil
from datetime import datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest

from helpers import JOB, calls
from saytree import Mission, Options
from saytree.events import Paused, Replied, Stepped
from saytree.inbox import urgent_order
from saytree.platforms import Platform
from saytree_behavior_lib.capabilities import Failure
from saytree_construction.job import load_job
from saytree_llm_planner.jobs.edits import parse_edit

ALL = [1, 2, 3, 4, 5, 6]


def painted(result):
    return [int(step.ports["location"][9:]) for step in result.steps if step.behavior == "PaintWall"]


def speeds(result):
    return [step.speed for step in result.steps if step.ports.get("location", "").startswith("loc")][::2]


@pytest.fixture
def job(tmp_path):
    return shutil.copytree(JOB, tmp_path / "job")


@pytest.fixture
def run(model_server, job):
    def run(*said, listener=None, platform=None, **options):
        """Each of `said` is (sentence, the model's edits) with, if it is said later, the fact that it waits for."""
        with Mission(Options(job=job, dry_run=True, **model_server.options, **options), listener, platform) as mission:
            for sentence, edits, *after in said:
                model_server.replies[sentence] = edits
                mission.say(sentence, after=next(iter(after), None))
            return mission.run(approve=lambda lines: True)

    return run


def test_the_documents_shape_the_plan_and_are_read_once(run, job, model_server):
    first = run()
    assert calls(first)[:4] == [
        "NavigateToLocation(hall)",
        "ScanRoom()",
        "NavigateToLocation(location_1)",
        "PaintWall(location_1, 2)",
    ]
    assert (first.model_calls, run().model_calls, calls(first).count("ScanRoom()")) == (3, 0, 2)

    (job / "task_specification.md").write_text("Paint each wall.\nScan after every fourth wall.")
    (job / "interaction_guideline.md").write_text("Be polite.\nDrive at half speed.")
    model_server.replies |= {
        "Scan after every fourth wall.": "scan_every(4)",
        "Drive at half speed.": "speed(all): 50%",
    }
    result = run()
    assert [call for call in calls(result) if "Navigat" not in call][3:5] == ["PaintWall(location_4, 2)", "ScanRoom()"]
    assert (calls(result).count("ScanRoom()"), speeds(result)) == (1, [0.5] * 6)


@pytest.mark.parametrize(
    ("sentence", "word"),
    [("Sand each wall.", "sand"), ("Use sandWall.", "sandWall"), ("Paint the ceiling.", "ceiling")],
)
def test_a_job_that_needs_another_skill_is_refused(run, job, model_server, sentence, word):
    model_server.replies["Sand each wall."] = "other(sand)"
    (job / "task_specification.md").write_text(f"Paint each wall.\n{sentence}")
    result = run()
    assert (result.status, result.steps, word in result.message) == ("refused", (), True)


def test_a_skill_missing_from_the_profile_is_refused(run, job):
    (job / "robot_profile.json").write_text(json.dumps({"Skill": ["navigateToLocation", "paintWall"]}))
    assert "ScanRoom" in run().message


@pytest.mark.parametrize(
    ("said", "walls"),
    [
        (("Skip 2 through 4", "skip(2 to 4)"), [1, 5, 6]),
        (("Skip the kitchen", "skip(kitchen)"), [1, 2, 3]),
        (("Only the first and the last", "only(first, last)"), [1, 6]),
        (("Skip the next one", "skip(next)", "painted(location_2)"), [1, 2, 4, 5, 6]),
        (("Stop after 4", "stop_after(4)"), [1, 2, 3, 4]),
        (("Do 5 first", "do_first(5)"), [5, 1, 2, 3, 4, 6]),
        (("Do 1 after 3", "move_after(1, 3)"), [2, 3, 1, 4, 5, 6]),
        (("Swap 1 and 6", "swap(1, 6)"), [6, 2, 3, 4, 5, 1]),
        (("Paint 1 again", "repeat(1)", "painted(location_6)"), [*ALL, 1]),
        (("Stay out of 6", "stay_out(6)"), [1, 2, 3, 4, 5]),
    ],
)
def test_an_amendment_changes_the_walls(run, said, walls):
    result = run(said)
    assert (result.status, painted(result)) == ("succeeded", walls)


@pytest.mark.parametrize(
    ("edits", "status", "walls"),
    [
        (["stay_out(zone a): {square}"], "succeeded", [1, 2, 3, 4, 5]),
        (["stay_out(zone a): {square}", "allow_in(zone a)"], "succeeded", ALL),
        (["stay_out(zone a): 0 0, 1 1, 2 2"], "refused", ALL),
        (["stay_out(zone a): 0 0, 1 nan, 2 0"], "refused", ALL),
    ],
)
def test_a_drawn_zone_needs_no_model(model_server, job, edits, status, walls):
    x, y, _ = load_job(job).locations[-1].stance
    square = f"{x} {y}, {x + 0.01} {y}, {x + 0.01} {y + 0.01}, {x} {y + 0.01}"
    with Mission(Options(job=job, dry_run=True, **model_server.options)) as mission:
        for edit in edits:
            mission.say("Stop", edits=(parse_edit(edit.format(square=square)),))
        result = mission.run(approve=lambda lines: True)
    assert (result.replies[-1].status, painted(result)) == (status, walls)


def test_a_stretch_of_slow_driving_follows_the_route(run):
    result = run(("Do 6 first", "do_first(6)"), ("Half speed from 6 until you finish 2", "speed(6 to 2): 50%"))
    assert speeds(result) == [0.5, 0.5, 0.5, 1, 1, 1]
    assert result.replies[1].diff == ("+ Drive at 50% on the way to 1, 2, 6.",)


def test_that_one_is_the_wall_that_the_robot_last_named(run):
    result = run(("Skip 1", "skip(1)"), ("What is next?", "ask(now)"), ("That one too", "skip(1)"))
    assert painted(result) == [3, 4, 5, 6]


def test_history_is_kept(run, model_server):
    result = run(("Skip 2", "skip(2)"), ("and 5 too", "skip(5)"), ("Put that back in", "restore(that)"))
    assert painted(result) == [1, 3, 4, 5, 6]
    asked = next(request for request in model_server.requests if request["messages"][-1]["content"] == "and 5 too")
    assert [message["content"] for message in asked["messages"][-3:-1]] == ["Skip 2", "skip(2)"]


@pytest.mark.parametrize(
    ("said", "status"),
    [
        (("Skip 12", "skip(12)"), "refused"),
        (("Skip 2 and 12", "skip(2)\nskip(12)"), "refused"),
        (("Skip 2 and 3", "skip(2)"), "question"),
        (("Skip some", "skip(2, 3)"), "question"),
        (("Skip some", "skip(all)"), "question"),
        (("Paint 4 blue", "do_first(4)"), "refused"),
        (("Drive at 150%", "speed(all): 150%"), "refused"),
        (("Drive slower", "speed(all): 50%"), "question"),
        (("Give 2 99 strokes", "strokes(2): 99"), "refused"),
    ],
)
def test_a_bad_amendment_leaves_the_job_unchanged(run, said, status):
    result = run(said)
    assert (result.replies[0].status, painted(result), speeds(result)) == (status, ALL, [1] * 6)


@pytest.mark.parametrize("reply", ["Certainly!", (400, {"error": {"message": "overloaded"}})])
def test_words_that_the_model_fails_on_stop_the_job_until_it_is_resumed(run, cli, model_server, tmp_path, reply):
    result = run(("Don't paint 3", reply, "painted(location_1)"), run_dir=tmp_path / "run")
    assert (result.status, painted(result), "could not be read" in result.message) == ("failed", [1], True)
    model_server.replies["Don't paint 3"] = "skip(3)"
    steps = cli("resume", tmp_path / "run", "--json").json["steps"]
    assert [step["ports"]["location"][-1] for step in steps if step["behavior"] == "PaintWall"] == list("12456")


def test_questions_are_answered_from_the_record(run):
    result = run(
        ("Skip 5", "skip(5)"),
        ("What is left?", "ask(left)", "painted(location_2)"),
        ("Summarise", "ask(summary)", "painted(location_6)"),
    )
    assert [reply.kind for reply in result.replies] == ["replan", "next_action", "next_action"]
    assert result.replies[1].message == "3 walls left: 3, 4, 6."
    assert result.replies[2].message.startswith("Painted: 1-4, 6 (10 strokes). Skipped: 5.")


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("STOP!", "stop"),
        ("Hey, stop, a ladder!", "stop"),
        ("hold on", "pause"),
        ("Carry on please", "resume"),
        ("Stop after 6", None),
        ("Don't stop", None),
        ("Wait, skip 5", None),
    ],
)
def test_stop_and_pause_are_recognised_by_code(text, order):
    assert urgent_order(text) == order


def test_a_stop_needs_no_model_and_nothing_starts_after_it(run):
    run()
    result = run(("Stop", "", "painted(location_2)"))
    assert (result.status, result.model_calls, calls(result)[-1]) == ("canceled", 0, "PaintWall(location_2, 2)")


def test_the_schedule_orders_rooms_and_holds_them_back(run, job):
    (job / "schedule.csv").write_text("room,after\nHall,Kitchen\n")
    assert painted(run(("Do 1 first", "do_first(1)"))) == [4, 5, 6, 1, 2, 3]
    (job / "schedule.csv").write_text("room,not_before\nHall,2999-01-01\n")
    result = run()
    assert (result.status, painted(result), "until 2999-01-01" in result.message) == ("question", [4, 5, 6], True)


def test_nothing_moves_outside_working_hours(run):
    start, end = ((datetime.now() + timedelta(hours=hours)).hour for hours in (3, 4))
    result = run((f"Work only between {start}:00 and {end}:00", f"work_hours: {start}:00 to {end}:00"))
    assert (result.status, result.steps) == ("question", ())


def test_on_hardware_only_what_loosens_a_limit_waits_for_a_yes(model_server, job):
    model_server.replies |= {
        "Half speed": "speed(all): 50%",
        "Full speed to 3": "speed(3): 100%",
        "Full speed to 5": "speed(5): 100%",
    }
    answers = iter([["no", "Full speed to 5"], ["yes"]])

    def listen(event):
        if isinstance(event, Replied) and event.reply.status == "question":
            for text in next(answers):
                mission.say(text)

    options = Options(job=job, approve_amendments=True, **model_server.options)
    with Mission(options, listen, Platform(is_hardware=True)) as mission:
        mission.say("Half speed")
        mission.say("Full speed to 3")
        assert speeds(mission.run(approve=lambda lines: True)) == [0.5, 0.5, 0.5, 0.5, 1, 0.5]


def test_a_job_at_rest_is_amended_at_once_and_its_old_plan_no_longer_runs(model_server, job, tmp_path):
    model_server.replies |= {"Skip 2": "skip(2)", "What is left?": "ask(left)"}
    with Mission(Options(job=job, dry_run=True, run_dir=tmp_path / "run", **model_server.options)) as mission:
        old = mission.plan()
        assert mission.consult("Skip 2").kind == "replan"
        assert mission.consult("What is left?").message.startswith("5 walls left")
        assert mission.execute(old).status == "refused"
        mission.stop()
        assert mission.run().status == "canceled"
    with Mission.reopen(tmp_path / "run") as mission:
        assert painted(mission.run()) == [1, 3, 4, 5, 6]


def test_on_hardware_a_job_at_rest_is_loosened_only_by_a_yes_to_the_last_change(model_server, job):
    faster = {f"Full speed to {number}": f"speed({number}): 100%" for number in (2, 3, 5)}
    model_server.replies |= {"Half speed": "speed(all): 50%", **faster}
    with Mission(Options(job=job, **model_server.options), platform=Platform(is_hardware=True)) as mission:
        said = ("Half speed", "Full speed to 2", "Full speed to 3", "yes", "Full speed to 5")
        assert [text for text in said if mission.consult(text).status == "question"] == [*faster]
        assert speeds(mission.run(approve=lambda lines: True)) == [0.5, 0.5, 1, 0.5, 0.5, 0.5]


@pytest.mark.parametrize(
    ("said", "edits", "halted", "strokes"),
    [
        ("Do 3 first", "do_first(3)", [], {"location_1": 2, "location_3": 2, "location_2": 2}),
        ("Skip 1", "skip(1)", ["PaintWall(location_1, 2)"], {"location_2": 2, "location_3": 2}),
    ],
)
def test_in_physics_a_wall_under_way_is_interrupted_only_if_it_is_unwanted(
    model_server, job, said, edits, halted, strokes
):
    model_server.replies |= {said: edits, "Stop after 3": "stop_after(3)"}
    seen = []

    def listen(event):
        if isinstance(event, Stepped):
            seen.append((event.event.kind, str(event.event.step)))
            if seen[-1] == ("started", "PaintWall(location_1, 2)"):
                mission.say(said)

    with Mission(Options(job=job, **model_server.options), listen) as mission:
        mission.say("Stop after 3")
        result = mission.run()
    assert ([step for kind, step in seen if kind == "halted"], result.truth["strokes"]) == (halted, strokes)


def test_in_physics_no_stroke_is_made_near_a_worker_and_every_wall_is_painted(model_server, job):
    model_server.replies |= {"Keep 2 m from people": "keep_away: 2 m", "Stop after 3": "stop_after(3)"}
    nearest = {}
    for said in ("Stop after 3",), ("Stop after 3", "Keep 2 m from people"):
        with Mission(Options(job=job, faults=("worker",), seed=1, **model_server.options)) as mission:
            for sentence in said:
                mission.say(sentence)
            truth = mission.run().truth
            outside_the_job = mission.run(goal="near(location_1)").status
        assert truth["strokes"] == {"location_1": 2, "location_2": 2, "location_3": 2}
        nearest[outside_the_job] = truth["nearest_person"]
    assert nearest["succeeded"] < 2 <= nearest["refused"]


def test_in_physics_a_stop_ends_the_search_for_a_route(model_server, job, monkeypatch):
    checks = []

    def check_and_stop(*arguments):
        checks.append(mission.stop())
        return False

    monkeypatch.setattr("saytree_simulation.husky.routes.is_clear", check_and_stop)
    with Mission(Options(job=job, **model_server.options)) as mission:
        assert (mission.run().status, len(checks)) == ("canceled", 1)


def test_a_robot_that_cannot_avoid_a_zone_stops(run):
    def keep_out(zones):
        raise Failure("unequipped", "no keep-out filter")

    robot = SimpleNamespace(base=SimpleNamespace(stance=lambda: (0, 0, 0), keep_out=keep_out), vision=None)
    result = run(("Stay out of 6", "stay_out(6)"), platform=Platform(robot=robot))
    assert (result.status, result.steps, "no keep-out filter" in result.message) == ("failed", (), True)


@pytest.mark.parametrize("seed", range(6))
def test_on_hardware_a_job_survives_any_sequence_of_words_pauses_and_stops(model_server, job, tmp_path, seed):
    model_server.replies |= {f"Skip {number}": f"skip({number})" for number in ALL}
    random, shown, skipped = Random(seed), [], set()

    def listen(event):
        if isinstance(event, Stepped) and event.event.kind == "succeeded":
            move = random.choice(["nothing", "amend", "amend and blurt", "pause", "stop"])
            if move.startswith("amend"):
                mission.say(f"Skip {random.choice(ALL)}")
            if move == "amend and blurt":
                mission.say("ok")
            elif move in ("pause", "stop"):
                getattr(mission, move)()
        elif isinstance(event, Paused):
            mission.resume()
        elif isinstance(event, Replied) and event.reply.kind == "replan":
            assert event.reply.said == "yes"
            skipped.add(shown[-1])
        elif isinstance(event, Replied) and event.reply.diff and event.reply.said.startswith("Skip"):
            shown.append(int(event.reply.said[-1]))
            mission.say(random.choice(["yes", "no"]))

    robot = Platform(is_hardware=True)
    mission = Mission(Options(job=job, run_dir=tmp_path / "run", **model_server.options), listen, robot)
    for _ in range(50):
        with mission:
            result = mission.run(approve=lambda lines: True)
        if result.status != "canceled":
            break
        mission = Mission.reopen(tmp_path / "run", listen, robot)
    assert (result.status, painted(result)) == ("succeeded", [number for number in ALL if number not in skipped])
