import gc

import pytest

from helpers import WARD, calls, tree_xml
from saytree import Mission, Options
from saytree.clocks import PacedClock
from saytree.events import Paused, Stepped
from saytree.garbage import YOUNG_COLLECTIONS_A_FULL_ONE
from saytree.platforms import Platform
from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.capabilities import Failure, Robot
from saytree_tree_engine import verifier
from toy_robot import ToyRobot


def on_robot(failing=lambda step: None, *, hardware=False, listener=None, **options):
    """The ward's behaviors, each taking two ticks and failing as `failing` says."""

    class Scripted(Behavior):
        def run(self):
            yield None
            if failure := failing(self.step):
                raise failure

    mission = Mission(Options(**WARD, **options), listener, Platform(robot=Robot(), is_hardware=hardware))
    mission.domain.library.code = dict.fromkeys(mission.domain.library.contracts, Scripted)
    return mission


def test_a_wake_ends_the_sleep_of_a_paced_clock():
    paced = PacedClock(robot := ToyRobot(), pace=1e-9)  # or the tick would last for months
    robot.on_advance = paced.sleeper.wake
    paced.advance()
    assert paced.now() == 0.02


def test_full_collections_are_put_off_only_while_a_tree_runs():
    usual, during = gc.get_threshold(), []
    with on_robot(lambda step: during.append(gc.get_threshold())) as mission:
        mission.run(goal="lit(night_light)")
    assert (during, gc.get_threshold()) == ([(*usual[:2], YOUNG_COLLECTIONS_A_FULL_ONE)], usual)


def test_a_step_is_retried_and_then_another_way_is_planned():
    tries = []

    def failing(step):
        tries.append(step.behavior)
        return Failure("blown", "the bulb is gone") if step.behavior == "SwitchOn" else None

    with on_robot(failing) as mission:
        result = mission.run(goal="lit(night_light) or carrying(jug)")
    assert (result.status, tries, result.recoveries) == ("succeeded", ["SwitchOn"] * 3 + ["Drive", "Take"], 3)


@pytest.mark.parametrize(("recoverable", "expected_tries"), [(True, 3), (False, 1)])
def test_a_failure_is_bounded_and_says_why(recoverable, expected_tries):
    tries = []
    with on_robot(
        lambda step: tries.append(step) or Failure("blown", "the bulb is gone", recoverable=recoverable)
    ) as mission:
        result = mission.run(goal="lit(night_light)")
    assert (result.status, len(tries)) == ("failed", expected_tries)
    assert "the bulb is gone" in result.message


def test_an_earlier_goal_that_is_lost_on_the_way_is_restored(model_server):
    said, drops = "Pick up the soup, then go to the shelf", [Failure("dropped", "it fell")]
    model_server.replies[said] = "pick_up(soup)\ngo_to(shelf)"

    class Scripted(Behavior):
        def run(self):
            if str(self.step) == "Approach(shelf)" and drops:
                raise drops.pop()
            return super().run()

    with Mission(Options(**model_server.options), platform=Platform(robot=Robot())) as mission:
        mission.domain.library.code = dict.fromkeys(mission.domain.library.contracts, Scripted)
        result = mission.run(said)
        assert mission.facts.holds(mission.domain.formula("holding(soup_can) and near(shelf)"))
    assert (result.status, calls(result).count("Lift(soup_can)")) == ("succeeded", 2)


def test_hardware_moves_only_once_a_person_approves():
    shown = []
    with on_robot(hardware=True) as mission:
        assert mission.run(goal="near(station)").status == "question"
        assert mission.run(goal="near(station)", approve=lambda lines: shown.append(lines)).steps == ()
        assert mission.run(goal="near(station)", approve=lambda lines: True).status == "succeeded"
    assert shown == [("Goal: the robot stands at the station.", "1. go to the station")]


def test_an_unproven_tree_needs_approval_even_in_a_dry_run(monkeypatch, tmp_path):
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 0)
    (tmp_path / "t.xml").write_bytes(tree_xml('<Drive place="station"/>'))
    with Mission(Options(**WARD, dry_run=True)) as mission:
        assert mission.run(tree=tmp_path / "t.xml").status == "question"
        assert mission.run(tree=tmp_path / "t.xml", approve=lambda lines: True).status == "succeeded"


def test_a_plan_for_other_facts_is_refused():
    with Mission(Options(**WARD, dry_run=True)) as mission:
        plan = mission.plan(goal="carrying(key)")
        mission.run(goal="carrying(jug)")
        assert mission.execute(plan).status == "refused"


def test_a_pause_halts_the_step_and_a_resume_starts_it_afresh():
    seen = []

    def listen(event):
        if isinstance(event, Stepped):
            seen.append(f"{event.event.step.behavior} {event.event.kind}")
            if seen == ["Drive started", "Drive succeeded", "Take started"]:
                mission.pause()
        elif isinstance(event, Paused):
            mission.resume()

    with on_robot(listener=listen) as mission:
        assert mission.run(goal="carrying(jug)").status == "succeeded"
    assert seen[3:] == ["Take halted", "Take started", "Take succeeded"]
