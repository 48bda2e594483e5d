"""Instructions that are given while a plan runs."""

import threading
from types import SimpleNamespace

import pytest

from helpers import WARD, WARD_OPTIONS, calls, tree_xml
from saytree import Mission, ModelError, Options
from saytree.amending.placement import placement_of
from saytree.events import Paused, Replied, Stepped, Ticked
from saytree.inbox import urgent_order
from saytree.planning import Planning
from saytree_tree_engine.plan import plan_task, plan_tree
from saytree_tree_engine.task import Achieve, Task
from toy_robot import DELIVER, DELIVERY, FETCH, ToyRobot, understand

ROUND = '<Sequence><Drive place="station"/><Repeat num_cycles="2"><Chime/></Repeat><Drive place="bed_2"/></Sequence>'


def ward_mission(listener=None, *, hardware=False, **settings):
    return ToyRobot(is_hardware=hardware).mission(listener, **settings)


def converse(*sentences, when="Drive(station) started", goal=DELIVERY, **settings):
    """Say the first sentence in mid-step, and each other once the one before has its reply."""
    left, seen = list(sentences), []

    def listen(event):
        if isinstance(event, Stepped):
            seen.append(f"{event.event.step} {event.event.kind}")
        if isinstance(event, Replied):
            seen.append(event.reply.status)
        if left and (isinstance(event, Replied) or (seen[-1:] == [when] and len(left) == len(sentences))):
            mission.say(left.pop(0))

    with ward_mission(listen, **settings) as mission:
        return mission.run(goal=goal, approve=lambda read_back: True), seen


@pytest.mark.parametrize(
    ("text", "placement", "rest"),
    [
        ("Put that down first", "first", None),
        ("Before you go on, light the lamp", "first", "light the lamp"),
        ("When you're done, go home.", "afterwards", "go home."),
        ("go home when you are done", "afterwards", "go home"),
        ("Bring the towel too", "afterwards", None),
        ("Then go home", "afterwards", None),
        ("Forget that, go home", "instead", "go home"),
        ("Take the towel instead", "instead", None),
        ("Take the first aid kit", None, None),
        ("Take the towel, then go home", None, None),
        ("Go home before it gets dark", None, None),
    ],
)
def test_the_words_say_where_an_instruction_belongs(text, placement, rest):
    assert placement_of(text) == (placement, rest or text)


@pytest.mark.parametrize(
    ("said", "steps"),
    [
        ("chime first", ["Drive(station)", "Chime()", "Leave(jug, station)"]),
        ("put that down first", ["Leave(jug, bed_2)", "Take(jug, bed_2)", *DELIVER]),
        ("the lamp too", [*DELIVER, "SwitchOn(night_light)"]),
        ("the lamp instead", ["Leave(jug, bed_2)", "SwitchOn(night_light)"]),
        ("take it to bed 1", ["Drive(bed_1)", "Leave(jug, bed_1)"]),
        ("hold the towel", [*DELIVER, "Take(towel, station)"]),
        ("the anvil too", DELIVER),
    ],
)
def test_an_instruction_is_fitted_in_with_the_robot_at_rest(said, steps):
    result, seen = converse(said)
    assert (result.status, calls(result)) == ("succeeded", FETCH + steps)
    between = seen[seen.index("Drive(station) started") + 1 : seen.index(result.replies[0].status)]
    assert [each for each in between if not each.endswith("waiting")] == ["Drive(station) halted"]


def test_a_step_that_could_not_start_afresh_ends_first():
    robot = ToyRobot()
    with robot.mission() as mission:
        letting_go = mission.domain.step("Leave", ["jug", "station"])
        robot.on_advance = lambda: robot.begun[-1] == str(letting_go) and mission.facts.apply(letting_go.effect)
        mission.say("the lamp too", after=DELIVERY)
        assert calls(mission.run(goal=DELIVERY)) == [*FETCH, *DELIVER, "SwitchOn(night_light)"]


def test_instead_drops_only_the_goal_that_it_contradicts():
    result, _ = converse("to bed 1 instead", goal=f"{DELIVERY} and lit(night_light)")
    assert calls(result)[2:] == ["Drive(bed_1)", "Leave(jug, bed_1)", "SwitchOn(night_light)"]


def test_a_goal_already_met_is_not_restored_after_being_undone_on_request():
    with ward_mission() as mission:
        stages = tuple(Achieve(mission.domain.formula(goal)) for goal in ("carrying(jug)", "near(station)"))
        mission.say("put that down first", after="carrying(jug)")
        result = mission.execute(plan_task(mission.domain, mission.facts, Task(stages)))
    assert calls(result) == [*FETCH, "Leave(jug, bed_2)", "Drive(station)"]


@pytest.mark.parametrize(("answer", "steps"), [("the lamp", [*DELIVER, "SwitchOn(night_light)"]), ("no", DELIVER)])
def test_the_robot_waits_for_the_answer_to_its_question(answer, steps):
    result, seen = converse("that one afterwards", answer)
    assert (calls(result), seen[seen.index("question") + 1]) == (FETCH + steps, "succeeded")


@pytest.mark.parametrize("said", ["that one", "not on the anvil", "Cancel!"])
def test_words_that_are_not_settled_end_a_run_that_nobody_attends(said):
    with ward_mission() as mission:
        mission.say(said, after="carrying(jug)")
        result = mission.run(goal=DELIVERY)
    assert (result.status, calls(result)) == ("question", FETCH)


@pytest.mark.parametrize(("answer", "steps"), [("yes", ["Drive(bed_1)", "Leave(jug, bed_1)"]), ("no", DELIVER)])
def test_on_hardware_a_change_waits_for_a_yes(answer, steps):
    result, seen = converse("take it to bed 1", answer, hardware=True)
    assert (calls(result), seen[seen.index("question") + 1]) == (FETCH + steps, "succeeded")
    assert {line[0] for line in result.replies[0].diff} == {"+", "-"}


def test_stop_and_pause_do_not_wait_for_the_model():
    may_answer = threading.Event()

    def planner(words, facts):
        mission.say("pause")
        may_answer.wait(30)
        raise ModelError("too late")

    with ward_mission(lambda event: isinstance(event, Paused) and mission.say("stop"), understand=planner) as mission:
        reply = mission.say("the lamp too", after="carrying(jug)")
        result = mission.run(goal=DELIVERY)
    may_answer.set()
    assert (result.status, calls(result), reply.result(0).status) == ("canceled", FETCH, "canceled")


def test_words_for_one_plan_never_reach_the_next():
    with ward_mission() as mission:
        assert mission.say("the lamp too", keep=False).result(0).status == "refused"
        reply = mission.say("the lamp too", after="carrying(jug)")
        mission.run(goal="near(station)")
        assert (reply.result(0).status, calls(mission.run(goal="carrying(jug)"))) == ("canceled", FETCH)


def test_an_instruction_that_would_break_a_tree_is_not_fitted_in():
    with ward_mission() as mission:
        mission.say("put that down first", after="carrying(jug)")
        ports = 'item="jug" place="bed_2"'
        body = f'<Sequence><Drive place="bed_2"/><Take {ports}/><Leave {ports}/></Sequence>'
        result = mission.execute(plan_tree(mission.domain, mission.facts, tree_xml(body), "t"))
    assert (result.status, calls(result), "'afterwards'" in result.message) == ("question", FETCH, True)


def test_a_question_about_the_first_instruction_may_be_answered():
    asked = []
    with ward_mission() as mission:
        assert mission.run("light it", answer=lambda question: None).status == "question"
        result = mission.run("light it", answer=lambda question: asked.append(question) or "the lamp")
    assert (asked, calls(result)) == (["Which one?"], ["SwitchOn(night_light)"])


@pytest.mark.parametrize("is_tree", [False, True])
def test_an_amended_run_cut_off_anywhere_ends_as_it_would_have(cli, monkeypatch, tmp_path, is_tree):
    (tmp_path / "t.xml").write_bytes(tree_xml(ROUND))
    monkeypatch.setattr(Planning, "planner", lambda planning: SimpleNamespace(plan=understand))
    what = ("--tree", tmp_path / "t.xml") if is_tree else ("--goal", DELIVERY)
    said = ("--say-after", "near(station)", "Before that, ring the chime", "--say", "After that, take the towel")
    whole = cli("run", *what, *said, *WARD_OPTIONS, "--run-dir", tmp_path / "run", "--json")
    names = [step["behavior"] for step in whole.json["steps"]]
    assert (whole.code, names.count("Chime"), names[-1]) == (0, 3 if is_tree else 1, "Take"), whole.json
    lines = (tmp_path / "run/journal.jsonl").read_bytes().splitlines(keepends=True)
    for kept in range(2, len(lines)):
        (folder := tmp_path / f"cut-{kept}").mkdir()
        (folder / "journal.jsonl").write_bytes(b"".join(lines[:kept]))
        assert cli("resume", folder, "--json").json["steps"] == whole.json["steps"], kept


def test_each_run_that_is_begun_resumes_by_itself(tmp_path):
    with Mission(Options(**WARD, dry_run=True)) as mission:
        for name, goal in (("one", "carrying(jug)"), ("two", DELIVERY)):
            plan = mission.plan(goal=goal)
            mission.begin_run(tmp_path / name)
            if name == "two":
                mission.stop()
            mission.execute(plan)
    with Mission.reopen(tmp_path / "two") as mission:
        assert calls(mission.run()) == DELIVER


@pytest.mark.parametrize(
    ("text", "order"),
    [("No, stop!", "stop"), ("wait wait stop", "stop"), ("Whoa, stop", "stop"), ("don't stop", None), ("no", None)],
)
def test_a_cry_of_alarm_does_not_hide_a_stop(text, order):
    assert urgent_order(text) == order


def test_a_yes_that_comes_before_the_change_is_shown_approves_nothing():
    unsaid = ["take it to bed 1", "ok"]

    def listen(event):
        while isinstance(event, Stepped) and str(event.event.step) == "Drive(station)" and unsaid:
            mission.say(unsaid.pop(0))
        if isinstance(event, Replied) and (event.reply.said, event.reply.status) == ("ok", "question"):
            mission.say("no")

    with ward_mission(listen, hardware=True) as mission:
        assert calls(mission.run(goal=DELIVERY, approve=lambda read_back: True)) == FETCH + DELIVER


def test_an_object_stays_where_it_is_if_its_grasp_is_called_off():
    def listen(event):
        if isinstance(event, Ticked) and not replies and mission.platform.robot.gripper.grip().holding:
            replies.append(mission.say("go to the shelf instead"))

    def planner(words, facts):
        return plan_task(mission.domain, facts, Task((Achieve(mission.domain.formula("near(shelf)")),)))

    replies = []
    with Mission(Options(), listen, planner=planner) as mission:
        result = mission.run(goal="holding(soup_can)")
    assert (result.status, "Grasp(soup_can)" in calls(result)) == ("succeeded", False)
    assert [result.truth[name] for name in ("held", "toppled", "collisions")] == [None, [], 0]
    assert result.truth["at"]["soup_can"] == "desk"
