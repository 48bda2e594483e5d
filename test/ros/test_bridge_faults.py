"""The bridges against servers and sensors that misbehave, over real DDS."""

from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest

from helpers import domain_of
from ros.waiting import eventually
from saytree.ros.hardware import bridged_platform, examine_robot, open_link
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.poses import Pose, Stance
from saytree_robot_bridges.config import Timeouts

GOAL = Stance(-0.5, 0.5, 1.0)


@pytest.fixture
def connect(fake, desk_domain):
    from saytree_robot_bridges.watchdog import Watchdog

    with ExitStack() as stack:

        def connected(domain=desk_domain, **timeouts):
            """Short timeouts come into force only once everything has been discovered."""
            link = stack.enter_context(open_link(fake.file))
            robot = bridged_platform(link, domain).robot
            Watchdog(fake.spinner.helper_node("watchdog"), link.config)
            assert not any(link.problems(60, servers=True).values())
            link.config = link.config.model_copy(update={"timeouts": Timeouts(**dict(link.config.timeouts) | timeouts)})

            def until(is_so):
                return eventually(is_so, link.advance)

            def finish(handle):
                until(handle.done)
                return handle.result()

            def failure(handle):
                with pytest.raises(Failure) as caught:
                    finish(handle)
                return caught.value

            def driving():
                fake.mode = "hold"
                handle = robot.base.go_to(GOAL)
                until(lambda: "navigate_to_pose began" in fake.log)
                return handle

            return SimpleNamespace(**locals())

        yield connected


def test_an_absent_server_is_named(fake, connect):
    rig = connect(server=0.2)
    fake.kill_server("spin")
    rig.until(lambda: any(rig.link.problems(0, servers=True).values()))
    failure = rig.failure(rig.robot.base.spin(1))
    assert f"no action server at {fake.namespace}/spin" in str(failure)
    assert not failure.recoverable


def test_a_rejection_an_abort_and_a_false_success_all_fail(fake, connect):
    rig = connect()
    rig.finish(rig.robot.base.go_to(GOAL))
    fake.mode = "reject"
    assert rig.failure(rig.robot.base.go_to(GOAL)).cause == "rejected"
    fake.mode = "abort"
    failure = rig.failure(rig.robot.base.go_to(GOAL))
    assert (failure.cause, failure.recoverable) == ("blocked", True)
    assert "no valid path (code 208)" in str(failure)
    fake.mode, fake.miss = "succeed", 1.0
    fake.stance = Stance(5, 5, 0)
    assert "Nav2 reported success" in str(rig.failure(rig.robot.base.go_to(GOAL)))


def test_a_server_that_dies_in_mid_goal_stops_everything(fake, connect):
    rig = connect()
    handle = rig.driving()
    fake.kill_server("navigate_to_pose")
    assert "went away in mid-goal" in str(rig.failure(handle))
    assert rig.failure(rig.robot.base.spin(1)).cause == "stopped"
    assert "spin asked" not in fake.log


def test_a_cancel_with_no_answer_is_not_taken_for_a_stop(fake, connect):
    rig = connect(stop=0.2)
    old = rig.driving()
    fake.mode = "deaf"
    old.cancel()
    rig.until(lambda: "did not stop" in rig.link.interlock.reason)
    assert not old.done()
    assert rig.failure(rig.robot.base.spin(1)).cause == "stopped"
    assert rig.link.interlock.release() == ""
    assert old.done()


def test_a_late_result_does_not_end_a_newer_goal(fake, connect):
    rig = connect(stop=0.2)
    old = rig.driving()
    fake.mode = "deaf"
    old.cancel()
    rig.until(lambda: rig.link.interlock.reason)
    rig.link.interlock.release()
    new = rig.robot.base.go_to(GOAL)
    rig.until(lambda: fake.log.count("navigate_to_pose began") == 2)
    fake.mode = "hold"  # which ends the old goal, since it was canceled
    rig.until(lambda: "navigate_to_pose ended" in fake.log)
    for _ in range(10):
        rig.link.advance()
    assert not new.done()
    assert not rig.link.interlock.reason


def test_a_cancel_before_the_goal_is_accepted_still_reaches_it(fake, connect):
    rig, fake.mode = connect(), "hold"
    fake.may_accept.clear()
    handle = rig.robot.base.go_to(GOAL)
    rig.until(lambda: fake.log)
    handle.cancel()
    assert not handle.done()
    fake.may_accept.set()
    assert rig.failure(handle).cause == "canceled"
    assert {"navigate_to_pose cancel", "navigate_to_pose ended"} <= set(fake.log)


def test_a_new_motion_waits_until_the_base_has_stopped(fake, connect):
    rig = connect()
    old, fake.coasting = rig.driving(), 0.3
    old.cancel()
    new = rig.robot.base.spin(1)
    rig.until(lambda: "navigate_to_pose ended" in fake.log)
    for _ in range(10):
        rig.link.advance()
    assert not old.done()
    assert "spin asked" not in fake.log
    fake.coasting, fake.mode = 0.0, "succeed"
    rig.finish(new)


@pytest.mark.parametrize(("topic", "cause"), [("tf", "lost"), ("odom", "stale")])
def test_stale_data_cancels_a_drive_and_forbids_the_next(fake, connect, topic, cause):
    rig = connect()
    handle = rig.driving()
    fake.silent.add(topic)
    rig.link.config = rig.link.config.model_copy(update={"timeouts": Timeouts(sensor=1.5, stop=30, heartbeat=30)})
    assert rig.failure(handle).cause == cause
    assert "navigate_to_pose cancel" in fake.log
    assert rig.failure(rig.robot.base.spin(1)).cause == cause
    assert "spin asked" not in fake.log


def test_after_an_emergency_stop_nothing_moves_until_a_person_says_so(fake, connect):
    rig = connect()
    handle, fake.is_pressed = rig.driving(), True
    failure = rig.failure(handle)
    assert "the emergency stop stopped the robot" in str(failure)
    assert not failure.recoverable
    assert "navigate_to_pose cancel" in fake.log
    assert rig.link.interlock.release() == "the emergency stop is engaged"
    fake.is_pressed, fake.mode = False, "succeed"
    rig.until(lambda: not rig.link.interlock.obstacle())
    assert rig.failure(rig.robot.base.spin(1)).cause == "stopped"
    assert rig.link.interlock.release() == ""
    rig.finish(rig.robot.base.spin(1))


def test_a_stop_that_came_and_went_between_two_motions_still_holds(fake, connect):
    rig, stop = connect(), fake.topics["stop"]
    for is_pressed in (True, False):
        stop.publish(stop.msg_type(data=is_pressed))
    eventually(lambda: rig.link.interlock.reason)
    assert rig.failure(rig.robot.base.spin(1)).cause == "stopped"


def test_a_joystick_takes_over(fake, connect):
    rig, joystick = connect(), fake.topics["joystick"]
    handle = rig.driving()
    eventually(joystick.get_subscription_count)
    joystick.publish(joystick.msg_type())
    assert "the joystick stopped the robot" in str(rig.failure(handle))
    assert "navigate_to_pose cancel" in fake.log


def test_reach_pose_must_end_near_its_target(fake, connect):
    rig, target = connect(), Pose(np.array([0.7, 0.0, 1.0]))
    fake.miss = 0.08
    failure = rig.failure(rig.robot.arm.move_straight(target))
    assert (failure.cause, str(failure)) == ("unreachable", "the tool ended 0.080 m and 0.00 rad from its target")


def test_the_arm_is_stowed_before_a_drive(fake, connect):
    fake.tool = Pose(np.array([0.8, 0.0, 1.0]))
    rig = connect()
    rig.finish(rig.robot.base.back_up(0.2))
    assert fake.log.index("reach ended") < fake.log.index("backup asked")
    assert rig.robot.arm.posture() is not None


def test_a_nudge_closes_the_gap_that_nav2_leaves(fake, connect):
    fake.write_file(base={"nudge": {"topic": "cmd_vel", "speed": 0.2}})
    rig, fake.miss = connect(), 0.06
    rig.finish(rig.robot.base.go_to(GOAL))
    assert fake.stance == pytest.approx(GOAL, abs=0.02)


def test_a_speed_limit_is_sent_again_with_each_drive_and_is_never_zero(fake, connect):
    rig = connect()
    with pytest.raises(Failure, match="above 0"):
        rig.robot.base.limit_speed(0)
    rig.robot.base.limit_speed(0.5)
    rig.finish(rig.robot.base.back_up(0.2))
    assert fake.goal.request.speed == pytest.approx(0.05)
    fake.limits.clear()
    rig.finish(rig.robot.base.go_to(GOAL))
    assert {(limit.percentage, limit.speed_limit) for limit in rig.until(lambda: fake.limits)} == {(True, 50.0)}


def test_no_go_zones_are_refused_where_nav2_would_ignore_them(connect):
    with pytest.raises(Failure, match="KeepoutFilter"):
        connect().robot.base.keep_out([((0, 0), (1, 0), (1, 1))])


def test_nothing_moves_without_a_watchdog(fake, desk_domain):
    with open_link(fake.file) as link:
        base = bridged_platform(link, desk_domain).robot.base
        eventually(lambda: not link.interlock.obstacle())
        with pytest.raises(Failure, match="no watchdog listens"):
            base.spin(1).result()
    assert not fake.log


def test_the_doctor_names_what_is_missing_and_a_skewed_clock(fake):
    fake.kill_server("backup")
    fake.silent, fake.clock_lead = {"joint_states"}, 30
    fake.file.write_text(fake.file.read_text().replace("tool_frame: tool", "tool_frame: claw").replace("p: 60", "p: 4"))
    problems = {finding.name: finding.detail for finding in examine_robot(fake.file) if not finding.ok}
    assert "no action server" in problems[f"action {fake.namespace}/backup"]
    assert "nothing arrives" in problems[f"topic {fake.namespace}/joint_states"]
    assert "no way from base_link to claw" in problems["frame claw in base_link"]
    assert "s ahead of this clock" in problems[f"clock of {fake.namespace}/odom"]
    assert len(problems) == 4


SPIN = {"action": "spin", "type": "nav2_msgs/action/Spin"}


def ros_domain(no_go=(), occupies=(), **calls):
    contract = {"ports": {"spot": "location"}, "effects": "not near(_) and near(spot)", "occupies": list(occupies)}
    behaviors = {name: {"tag": name, "ros": call, **contract} for name, call in calls.items()}
    world = {
        "entities": {"dock": {"is": ["location"], "stance": [1, 2, 0.5]}},
        "facts": ["near(dock)"],
        "building": {"start": [0, 0, 0], "walls": [], "no_go": dict(no_go)},
    }
    return domain_of({"facts": {"near": {"args": "location"}}, "behaviors": behaviors}, world)


def test_no_drive_starts_until_nav2_reads_the_worlds_no_go_zones(fake, connect):
    from nav_msgs.msg import OccupancyGrid

    from saytree_robot_bridges.messages import LATCHED

    domain, masks = ros_domain({"pit": [[3, 3], [5, 3], [5, 4], [3, 4]]}, Turn=SPIN), []
    fake.write_file(base={"keep_out": {}})
    reader = fake.node.create_subscription(OccupancyGrid, "keepout_filter_mask", masks.append, LATCHED)
    rig = connect(domain, server=0.2)
    (mask,) = rig.until(lambda: masks)
    assert np.count_nonzero(mask.data) * mask.info.resolution**2 == pytest.approx(2, rel=0.15)
    assert (mask.info.origin.position.x, mask.info.width / mask.info.height) == pytest.approx((3, 2), abs=0.1)
    fake.spinner.soon(lambda: fake.node.destroy_subscription(reader))
    rig.until(lambda: rig.link.problems(0, servers=True)["keep-out filter"])
    for drive in (rig.robot.base.go_to(GOAL), rig.robot.endpoints.call("Turn", {"spot": "dock"})):
        assert "KeepoutFilter" in str(rig.failure(drive))
    assert not fake.log


@pytest.mark.parametrize("occupies", [[], ["base", "arm"]])
def test_a_call_that_drives_is_guarded_like_any_drive(fake, connect, occupies):
    domain, fake.tool = ros_domain(occupies=occupies, Turn=SPIN), Pose(np.array([0.8, 0.0, 1.0]))
    rig = connect(domain)
    context = Context(domain.world, domain.starting_facts(), rig.link, rig.robot)
    node = domain.library.code["Turn"](domain.step("Turn", ["dock"]), context)
    node.tick_once()
    assert bool([*context.facts]) == bool(occupies)
    rig.until(lambda: node.tick_once() or node.status.name == "SUCCESS")
    assert fake.log[0] == ("spin asked" if occupies else "reach asked")
    fake.silent = {"tf"}
    rig.link.config = rig.link.config.model_copy(update={"timeouts": Timeouts(sensor=0.2)})
    rig.until(lambda: any(rig.link.problems(0, servers=False).values()))
    assert rig.failure(rig.robot.endpoints.call("Turn", {"spot": "dock"})).cause == "lost"
    assert fake.log.count("spin asked") == 1


def test_a_behavior_in_yaml_calls_an_action_or_a_service(fake, connect):
    pose = {"position": {"x": "{spot.x}", "y": "{spot.y}"}, "orientation": {"z": "{spot.qz}", "w": "{spot.qw}"}}
    domain = ros_domain(
        Dock={
            "action": "navigate_to_pose",
            "type": "nav2_msgs/action/NavigateToPose",
            "send": {"pose": {"pose": pose}},
        },
        Lamp={"service": "switch", "type": "std_srvs/srv/SetBool", "send": {"data": True}},
        Ask={"service": "switch", "type": "std_srvs/srv/SetBool", "expect": {"message": "at {spot}"}},
    )
    rig = connect(domain)

    def run(name):
        context = Context(domain.world, domain.starting_facts(), rig.link, rig.robot)
        node = domain.library.code[name](domain.step(name, ["dock"]), context)
        rig.until(lambda: node.tick_once() or node.status.name != "RUNNING")
        return node.feedback_message or node.status.name

    assert run("Dock") == run("Lamp") == "SUCCESS"
    assert fake.stance == pytest.approx((1, 2, 0.5))
    assert "switch True" in fake.log
    assert run("Ask").endswith("answered message: as asked, and not at dock")
    fake.mode = "abort"
    assert run("Lamp").endswith("reports no success: jammed")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"type": "std_srvs/srv/SetBool", "send": {"date": True}}, "did you mean data"),
        ({"type": "std_srvs/srv/SetBool", "send": {"data": "maybe"}}, "takes a value of type boolean"),
        ({"type": "std_srvs/srv/SetBool", "send": {"data": "{place}"}}, "no port 'place'"),
        ({"type": "no_such/srv/Thing"}, "not installed"),
        ({"type": "nav2_msgs/action/Spin"}, "package/srv/Name"),
    ],
)
def test_a_bad_call_is_reported_with_its_line_before_anything_moves(fake, call, message):
    with open_link(fake.file) as link, pytest.raises(InputError, match=rf"library.yaml:\d+: .*{message}"):
        bridged_platform(link, ros_domain(Lamp={"service": "switch"} | call))
