"""What every implementation of the capabilities must do. To cover another, add a function to BENCHES."""

from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pytest

from ros.bridged import bridged, simulated_config, xbot_config
from saytree_behavior_lib.capabilities import Clock, Failure, Posture, Reach, Robot
from saytree_behavior_lib.poses import Array, Pose, Stance
from simulation.desk_rig import Rig, finish


class Bench(NamedTuple):
    """A robot at rest in the chest posture, with room round it, and what the tests need to know of its world."""

    robot: Robot
    clock: Clock
    free_stance: Stance
    """A metre or more away."""
    blocked_stance: Stance
    visible: tuple[str, Array]
    """An object that the head can turn to, and its position."""
    base_deceleration: float


def desk_bench(rig, robot, clock):
    visible = ("cracker_box", rig.pose_of("cracker_box").position)
    return Bench(robot, clock, Stance(3.3, 0.2, 3.0), Stance(2.0, 0.0, 0.0), visible, base_deceleration=1.5)


@contextmanager
def simulated_centauro():
    rig = Rig(seed=2)
    yield desk_bench(rig, rig.robot, rig.clock)


@contextmanager
def nav2_moveit_and_camera():
    with bridged((rig := Rig(seed=2)).simulator, simulated_config()) as (robot, clock):
        yield desk_bench(rig, robot, clock)


@contextmanager
def cartesio_xbot2_and_detections():
    with bridged((rig := Rig(seed=2)).simulator, xbot_config()) as (robot, clock):
        yield desk_bench(rig, robot, clock)


BENCHES = [simulated_centauro, nav2_moveit_and_camera, cartesio_xbot2_and_detections]

MOTIONS = {
    "drive": lambda bench: bench.robot.base.go_to(bench.free_stance),
    "posture": lambda bench: bench.robot.arm.assume(Posture.HOME),
    "planned": lambda bench: bench.robot.arm.move_to(work_pose(bench.robot)),
    "straight": lambda bench: bench.robot.arm.move_straight(bench.robot.arm.tool_pose().shifted([0, 0, 0.15])),
}


@pytest.fixture(params=BENCHES)
def bench(request):
    with request.param() as bench:
        yield bench


def work_pose(robot):
    """In the best of the workspace, with the jaws level and pointing half down."""
    ahead, across = np.array([1.0, 0.0, -1.0]) / np.sqrt(2), np.array([0.0, 1.0, 0.0])
    tool = Pose(np.array([0.0, 0.0, 0.9]), np.column_stack([np.cross(across, ahead), across, ahead]))
    return robot.base.stance().pose @ robot.arm.workspace[0].pose @ tool


def let_pass(clock, seconds):
    end = clock.now() + seconds
    while clock.now() < end:
        clock.advance()


def cause_of(handle, clock):
    with pytest.raises(Failure) as caught:
        finish(handle, clock)
    return caught.value.cause


def test_the_base_arrives(bench):
    finish(bench.robot.base.go_to(bench.free_stance), bench.clock)
    assert bench.robot.base.stance() == pytest.approx(bench.free_stance, abs=0.01)


def test_a_blocked_goal_fails_without_motion(bench):
    before = bench.robot.base.stance()
    assert cause_of(bench.robot.base.go_to(bench.blocked_stance), bench.clock) == "blocked"
    assert bench.robot.base.stance() == pytest.approx(before, abs=1e-3)


def test_the_arm_reaches_a_pose_and_returns_to_a_posture(bench):
    arm, goal = bench.robot.arm, work_pose(bench.robot)
    finish(arm.move_to(goal), bench.clock)
    assert arm.tool_pose().position == pytest.approx(goal.position, abs=0.003)
    assert arm.tool_pose().rotation == pytest.approx(goal.rotation, abs=0.02)
    assert arm.posture() is None
    finish(arm.assume(Posture.HOME), bench.clock)
    assert arm.posture() is Posture.HOME


def test_a_straight_move_keeps_to_its_line(bench):
    arm, start = bench.robot.arm, work_pose(bench.robot)
    finish(arm.move_to(start), bench.clock)
    handle = arm.move_straight(start.raised(0.15))
    while not handle.done():
        bench.clock.advance()
        assert arm.tool_pose().position[:2] == pytest.approx(start.position[:2], abs=0.003)
    assert arm.tool_pose().position[2] == pytest.approx(start.position[2] + 0.15, abs=0.003)


@pytest.mark.parametrize("command", ["move_to", "move_straight"])
def test_a_pose_out_of_reach_fails(bench, command):
    handle = getattr(bench.robot.arm, command)(work_pose(bench.robot).raised(2))
    assert cause_of(handle, bench.clock) == "unreachable"


def test_feasibility_heeds_the_planning_scene(bench):
    robot, pose = bench.robot, work_pose(bench.robot)
    too_high, fine = (Reach(robot.base.stance(), (start, start.raised(0.05)), 0.06) for start in (pose.raised(2), pose))
    assert finish(robot.arm.first_feasible([too_high, fine]), bench.clock) is fine
    robot.planning_scene.update({bench.visible[0]: Pose(pose.position)}, None)
    assert finish(robot.arm.first_feasible([too_high, fine]), bench.clock) is None
    assert robot.arm.posture() is Posture.CHEST


@pytest.mark.parametrize("motion", MOTIONS)
def test_a_canceled_motion_is_at_rest_once_done(bench, motion):
    arm, start = bench.robot.arm, bench.robot.arm.tool_pose().position
    handle = MOTIONS[motion](bench)
    assert not handle.done()
    while np.linalg.norm(arm.tool_pose().position - start) < 0.02 and not handle.done():
        bench.clock.advance()
    handle.cancel()
    assert cause_of(handle, bench.clock) == "canceled"
    stopped = arm.tool_pose().position
    let_pass(bench.clock, 1)
    assert arm.tool_pose().position == pytest.approx(stopped, abs=0.002)


def test_a_canceled_drive_brakes_within_its_limit(bench):
    base, clock = bench.robot.base, bench.clock
    handle = base.go_to(bench.free_stance)
    let_pass(clock, 2)
    track = []
    while not handle.done():
        track.append((clock.now(), *base.stance()[:2]))
        if len(track) == 3:
            handle.cancel()
        clock.advance()
    steps = np.diff(track, axis=0)
    speeds = np.linalg.norm(steps[:, 1:], axis=1) / steps[:, 0]
    assert speeds[0] > 0.2
    assert (-np.diff(speeds) / steps[1:, 0]).max() < bench.base_deceleration
    assert track[-1][0] - track[0][0] < 1.5


def test_cancelling_an_old_handle_leaves_a_newer_command_alone(bench):
    old = bench.robot.base.go_to(bench.free_stance)
    let_pass(bench.clock, 1)
    old.cancel()
    new = bench.robot.base.go_to(bench.free_stance)
    let_pass(bench.clock, 2)
    old.cancel()
    finish(new, bench.clock)
    assert bench.robot.base.stance() == pytest.approx(bench.free_stance, abs=0.01)


def test_a_gripper_closed_on_air_holds_nothing(bench):
    gripper = bench.robot.gripper
    finish(gripper.open(0.08), bench.clock)
    opened = gripper.grip()
    finish(gripper.close(), bench.clock)
    assert gripper.grip().angle < opened.angle - 0.1
    assert not opened.holding
    assert not gripper.grip().holding


def test_a_canceled_close_does_not_open_the_gripper(bench):
    gripper = bench.robot.gripper
    finish(gripper.open(gripper.max_opening), bench.clock)
    handle = gripper.close()
    let_pass(bench.clock, 0.3)
    handle.cancel()
    angle = gripper.grip().angle
    let_pass(bench.clock, 1)
    assert handle.done()
    assert gripper.grip().angle <= angle + 0.005


def test_the_detector_finds_what_the_head_looks_at(bench):
    name, position = bench.visible
    finish(bench.robot.head.look_at(position), bench.clock)
    view = finish(bench.robot.detector.detect(), bench.clock)
    assert np.linalg.norm(view.sightings[name].pose.position - position) < view.sightings[name].error
    assert not view.shows_empty(position)
