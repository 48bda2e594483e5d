"""The stock behaviors, one at a time, on the simulated CENTAURO."""

from types import SimpleNamespace

import numpy as np
import pytest
from py_trees.common import Status

from saytree_behavior_lib.poses import X_UP, Y_UP, wrap
from saytree_behavior_lib.stock.is_object_held import angle_fits
from simulation.desk_rig import DESK, Rig, finish

DESK_TOP, BIN = (DESK.world.entities[name].site.surface for name in ("desk", "bin"))


def after(rig, seconds):
    end = rig.clock.now() + seconds
    return lambda: rig.clock.now() >= end


def test_detection_turns_the_head_before_it_drives():
    rig = Rig()
    before = rig.robot.base.stance()
    rig.do("Detection", "cracker_box")
    assert rig.robot.base.stance() == pytest.approx(before, abs=1e-3)


def test_detection_searches_other_places_and_corrects_the_facts():
    rig = Rig()
    rig.do("Approach", "desk")
    rig.put("meat_can", *BIN.centre, BIN.height)
    rig.do("Detection", "meat_can")
    assert rig.believes("at(meat_can, bin) and not at(meat_can, desk) and not near(desk)")
    assert rig.truth()["collisions"] == 0


def test_detection_gives_up_on_an_object_that_is_gone():
    rig = Rig()
    rig.put("soup_can", 30, 0, support=0)
    failure = rig.fail("Detection", "soup_can")
    assert (failure.cause, failure.recoverable) == ("not_found", False)


def test_distance_measures_and_never_moves_the_base():
    rig = Rig()
    before = rig.robot.base.stance()
    assert rig.fail("Distance", "shelf").cause == rig.fail("Distance", "soup_can").cause == "too_far"
    assert rig.robot.base.stance() == pytest.approx(before, abs=1e-3)
    rig.do("Approach", "shelf")
    rig.do("Distance", "shelf")


def test_grasp_looks_again_and_follows_an_object_that_was_moved():
    rig = Rig(start="not at(_, _) and at(soup_can, desk)", seed=3)
    rig.approach("soup_can")
    x, y, _ = rig.pose_of("soup_can").position
    rig.put("soup_can", x, y - 0.3 * np.sign(y), DESK_TOP.height)
    rig.do("Grasp", "soup_can")
    rig.do("GripForce")
    assert rig.truth()["held"] == "soup_can"
    assert rig.fail("IsObjectHeld", "meat_can").cause == "not_held"


@pytest.mark.parametrize(
    ("name", "attitude"), [("soup_can", Y_UP), ("mustard_bottle", Y_UP), ("sugar_box", X_UP), ("cracker_box", Y_UP)]
)
def test_a_toppled_object_is_picked(name, attitude):
    rig = Rig(seed=1)
    pose = rig.pose_of(name)
    rig.put(name, *pose.position[:2], DESK_TOP.height, pose.rotation @ attitude)
    rig.pick(name)
    assert (rig.truth()["held"], rig.truth()["lifted"], rig.truth()["collisions"]) == (name, True, 0)


def test_an_object_too_wide_as_it_lies_is_left_alone():
    rig = Rig(seed=1)
    rig.robot.gripper.max_opening = 0.13
    rig.put("cracker_box", *rig.pose_of("cracker_box").position[:2], DESK_TOP.height, Y_UP)
    rig.approach("cracker_box")
    failure = rig.fail("Grasp", "cracker_box")
    assert (failure.cause, failure.recoverable) == ("too_wide", False)


def test_a_missed_grasp_fails_although_the_claw_strains():
    rig = Rig(faults=["miss"], start="home()")
    rig.approach("meat_can")
    assert rig.fail("Grasp", "meat_can").cause == "missed"
    assert rig.robot.gripper.grip().torque > 4
    assert rig.fail("GripForce").cause == "empty"
    assert rig.believes("not home() and not gripped(_)")


@pytest.mark.parametrize(
    "step", [("Lift", "soup_can"), ("Homing",), ("Approach", "bin"), ("Place", "soup_can", "aside")]
)
def test_a_drop_is_noticed_on_the_next_tick(step):
    rig = Rig()
    rig.approach("soup_can")
    rig.do("Grasp", "soup_can")
    if step[0] != "Lift":
        rig.do("Lift", "soup_can")
    node = rig.tick(*step, until=after(rig, 0.6))
    rig.loosen_claw()
    rig.clock.advance()
    node.tick_once()
    assert (node.status, rig.events[-1].failure.cause) == (Status.FAILURE, "dropped")
    assert rig.believes("not gripped(_) and not holding(_)")
    assert rig.context.scene.held is None


def test_an_object_dropped_on_the_floor_is_out_of_reach():
    rig = Rig()
    rig.do("Detection", "cracker_box")
    rig.put("cracker_box", 1.3, 0.3, support=0)
    rig.do("Detection", "cracker_box")
    failure = rig.fail("Approach", "cracker_box")
    assert (failure.cause, failure.recoverable) == ("out_of_reach", False)
    assert rig.believes("not at(cracker_box, _)")


def test_an_interrupted_carry_stops_and_keeps_hold():
    rig = Rig()
    rig.pick("sugar_box")
    rig.tick("Approach", "bin", until=after(rig, 2)).stop(Status.INVALID)
    assert not rig.context.at_rest()
    rig.wait(1.5)
    assert rig.context.at_rest()
    stopped = rig.robot.base.stance()
    rig.wait(1)
    assert rig.robot.base.stance() == pytest.approx(stopped, abs=1e-3)
    assert rig.truth()["held"] == "sugar_box"
    assert rig.believes("not near(bin)")


def test_homing_backs_out_of_a_grasp_that_was_cut_short():
    rig = Rig()
    rig.approach("sugar_box")
    rig.tick("Grasp", "sugar_box", until=lambda: rig.robot.gripper.grip().holding).stop(Status.INVALID)
    rig.do("Homing")
    truth = rig.truth()
    assert (truth["held"], truth["at"]["sugar_box"], truth["toppled"], truth["collisions"]) == (None, "desk", [], 0)


def test_a_drive_first_finishes_a_release_that_was_cut_short():
    rig = Rig()
    rig.pick("soup_can")
    rig.tick("Place", "soup_can", "aside", until=lambda: rig.context.scene.held is None).stop(Status.INVALID)
    rig.do("Approach", "shelf")
    truth = rig.truth()
    assert (truth["held"], truth["at"]["soup_can"], truth["toppled"], truth["collisions"]) == (None, "aside", [], 0)


def test_an_object_in_doubt_is_looked_at_from_another_side_before_the_grasp():
    rig = Rig()
    rig.approach("soup_can")
    detector, side, headings = rig.robot.detector, rig.robot.base.stance().yaw, []
    detect = detector.detect

    def half_blind():
        headings.append(abs(wrap(rig.robot.base.stance().yaw - side)))
        view = finish(detect(), rig.clock)
        if headings[-1] < 1 and "soup_can" in view.sightings:
            view.sightings["soup_can"] = view.sightings["soup_can"]._replace(error=0.08)
        return SimpleNamespace(done=lambda: True, result=lambda: view)

    detector.detect = half_blind
    del rig.context.scene.objects["soup_can"]
    rig.do("Grasp", "soup_can")
    assert max(headings) > 1
    assert rig.truth()["held"] == "soup_can"


def test_an_object_dropped_in_mid_drive_is_reported_and_not_run_over():
    rig = Rig()
    rig.pick("meat_can")
    start = rig.clock.now()

    def slip_later():
        if rig.clock.now() > start + 3 and not rig.simulator.faults.asked("slip"):
            rig.simulator.inject("slip")

    rig.tick("Approach", "bin", until=slip_later)
    assert (rig.events[-1].failure.cause, rig.clock.now() - start < 3.3) == ("dropped", True)
    rig.wait(2)
    stopped = rig.robot.base.stance()
    if rig.tick("Detection", "meat_can").status is Status.SUCCESS:
        rig.fail("Approach", "meat_can")
    assert "is on the floor near" in str(rig.events[-1].failure)
    assert rig.robot.base.stance() == pytest.approx(stopped, abs=0.01)
    assert rig.truth()["collided"] == [], "it falls clear of the legs"


@pytest.mark.parametrize("is_lifted", [False, True])
def test_a_wrong_object_of_the_right_width_is_not_taken_for_held(is_lifted):
    rig = Rig()
    rig.approach("meat_can")
    rig.do("Grasp", "meat_can")
    if is_lifted:
        rig.do("Lift", "meat_can")
    # As if the two had changed places behind the claw.
    scene = rig.context.scene
    scene.held = scene.held._replace(name="mustard_bottle")
    scene.objects.pop("mustard_bottle", None)
    rig.facts.apply(DESK.effect("not gripped(_) and not holding(_) and gripped(mustard_bottle)"))
    assert angle_fits(rig.robot.gripper.grip(), DESK.world.entities["mustard_bottle"].body, scene.held.in_tool)
    failure = rig.fail("IsObjectHeld", "mustard_bottle")
    assert "may not be the mustard bottle: the camera shows the meat can there" in str(failure)
    assert (failure.recoverable, rig.truth()["held"]) == (not is_lifted, "meat_can")


def test_an_object_put_back_on_its_own_surface_is_not_aside():
    rig = Rig()
    rig.pick("meat_can")
    rig.do("Approach", "desk")
    rig.do("Place", "meat_can", "desk")
    rig.do("IsObjectAt", "meat_can", "desk")
    assert rig.truth()["at"]["meat_can"] == "desk"
    assert rig.fail("IsObjectAt", "meat_can", "aside").cause == "not_there"


def test_is_object_at_keeps_a_sighting_out_of_view_but_not_a_guess():
    rig = Rig()
    rig.pick("soup_can")
    rig.do("Place", "soup_can", "aside")
    rig.do("Approach", "bin")
    assert rig.fail("IsObjectAt", "soup_can", "aside").cause == "not_there"
    rig.do("Detection", "soup_can")
    rig.do("Approach", "bin")
    rig.do("IsObjectAt", "soup_can", "aside")


def test_is_object_at_sees_that_an_object_has_gone():
    rig = Rig()
    rig.do("IsObjectAt", "cracker_box", "desk")
    rig.put("cracker_box", 30, 0, support=0)
    assert rig.fail("IsObjectAt", "cracker_box", "desk").cause == "not_there"
    assert rig.believes("not at(cracker_box, _)")
