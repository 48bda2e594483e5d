"""The Husky's lidar, people and roller through the bridges, judged by the physics."""

from types import SimpleNamespace

import numpy as np
import pytest

from helpers import JOB
from ros.bridged import bridged, simulated_config
from ros.ros_types import need_robot_types
from ros.waiting import eventually
from saytree import Mission, Options
from saytree.events import Stepped, Ticked
from saytree.loading import load_domain
from saytree.platforms import Platform
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Atom
from saytree_behavior_lib.poses import Pose, Stance
from saytree_simulation.husky.model import ROLLER_BODY
from saytree_simulation.husky.simulator import HuskySimulator
from saytree_simulation.physics import TICK

RULE, ONLY = "Don't paint within 2 m of workers", "Only 1, with one stroke"


@pytest.fixture
def at_wall(request):
    config = simulated_config("husky")
    config = config.model_copy(update={"painter": config.painter.model_copy(update=getattr(request, "param", {}))})
    domain = load_domain(Options(job=JOB))
    simulator = HuskySimulator(domain.world, Facts([Atom("near", ("location_1",))]))
    with bridged(simulator, config, domain) as (robot, clock):
        yield SimpleNamespace(simulator=simulator, robot=robot, clock=clock)


def test_a_job_holds_for_stale_people_stops_in_mid_stroke_and_ends_right(at_wall, model_server, tmp_path, monkeypatch):
    simulator, waits = at_wall.simulator, []
    job = tmp_path / "job"
    job.mkdir()
    for name in ("painting_locations.json", "robot_profile.json"):
        (job / name).write_text((JOB / name).read_text())
    (job / "task_specification.md").write_text("Paint each wall.")
    model_server.replies |= {RULE: "keep_away: 2 m", ONLY: "only(1)\nstrokes(1): 1"}

    def rolling_s():
        return simulator.truth()["rolling_s"]

    def is_in_first_lane():
        return 0 < simulator.truth()["coats"]["location_1"] < 0.45

    def silence_people_in_mid_stroke(event):
        if isinstance(event, Ticked) and rolling_s() > 0.5:
            monkeypatch.setattr(simulator._people, "publish", lambda now: None)
        if isinstance(event, Stepped) and event.event.kind == "waiting" and "people" in event.event.reason:
            waits.append(simulator.now())
        if waits and simulator.now() > waits[0] + 5:
            mission.stop()

    def stop_in_mid_stroke(event):
        if rolling_s() > held_at + 0.5:
            mission.stop()

    options, platform = Options(job=job, **model_server.options), Platform(robot=at_wall.robot, clock=at_wall.clock)
    watch = silence_people_in_mid_stroke
    with Mission(options, lambda event: watch(event), platform) as mission:
        replies = [mission.say(RULE), mission.say(ONLY)]
        assert mission.run().status == "canceled"
        assert [reply.result().kind for reply in replies] == ["replan", "replan"]
        held_at = rolling_s()
        assert waits
        assert is_in_first_lane()

        monkeypatch.undo()
        watch = stop_in_mid_stroke
        assert mission.run().status == "canceled"
        stopped_at = rolling_s()
        for _ in range(20):
            at_wall.clock.advance()
        assert held_at + 0.5 < stopped_at == rolling_s()
        assert is_in_first_lane()

        watch = bool
        assert mission.run().status == "succeeded"
    truth = simulator.truth()
    assert (truth["strokes"], truth["collisions"]) == ({"location_1": 1}, 0)
    assert truth["coats"]["location_1"] < 1.1


@pytest.mark.parametrize("at_wall", [{"base_height": 0.13}], indirect=True)
def test_the_roller_keeps_to_its_speed_and_its_force_limit(at_wall):
    painter, simulator, speeds = at_wall.robot.painter, at_wall.simulator, []
    roller = simulator.physics.data.site(ROLLER_BODY)

    def finish(handle):
        def tick():
            before = roller.xpos.copy()
            at_wall.clock.advance()
            speeds.append(np.linalg.norm(roller.xpos - before) / TICK)

        speeds.clear()
        eventually(handle.done, tick)
        handle.result()

    with pytest.raises(Failure, match=r"0\.13 m and 0\.00 rad from `ready`"):
        finish(painter.unfold())
    painter.limit_speed(0.5)
    finish(painter.move_straight(painter.roller_pose().raised(-0.5), 0.6))
    assert 0.2 < max(speeds) < 0.27, "half of the file's max_speed"

    # Nothing here watches the force but the bridge, and the goal is 15 cm inside the wall.
    finish(painter.move_straight(painter.roller_pose().shifted([0.15, 0, 0]), 0.3))
    with pytest.raises(Failure, match="its limit is 50 N"):
        finish(painter.move_straight(painter.roller_pose().shifted([0.15, 0, 0]), 0.02))
    assert 45 < painter.force() < 80

    # Past the limit it may only draw back.
    simulator.arm._load = lambda: 1.3 * simulator.physics.roller_force()
    eventually(lambda: painter.force() > 55, at_wall.clock.advance)
    with pytest.raises(Failure, match="its limit is 50 N"):
        finish(painter.move_straight(painter.roller_pose().raised(0.2), 0.3))
    finish(painter.move_straight(painter.roller_pose().shifted([-0.1, 0, 0]), 0.3))
    assert abs(painter.force()) < 2

    simulator.arm._load = lambda: np.nan
    with pytest.raises(Failure, match="not a number"):
        finish(painter.stow())


def test_a_lidar_may_hang_upside_down():
    need_robot_types()
    from sensor_msgs.msg import LaserScan

    from saytree_robot_bridges.lidar import scan_from

    sweep = LaserScan(angle_increment=np.pi / 2, range_min=0.1, range_max=10.0, ranges=[1.0, 2.0, 0.0, 11.0])
    mount = Pose(np.array([0.4, 0, 0.3]), np.diag([1.0, -1, -1]))
    assert scan_from(sweep, mount).points == pytest.approx(np.array([[0.4, -2], [1.4, 0]]), abs=1e-6)
    with pytest.raises(Failure, match="not level"):
        scan_from(sweep, Pose(np.zeros(3), np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]])))


def test_detected_people_are_placed_in_the_map_and_the_doctor_names_what_a_painter_lacks(fake):
    from vision_msgs.msg import Detection3D, Detection3DArray, ObjectHypothesisWithPose

    from saytree.ros.hardware import bridged_platform, examine_robot, open_link

    def detection(name, ahead):
        found = ObjectHypothesisWithPose()
        found.hypothesis.class_id, found.pose.pose.position.x = name, ahead
        return Detection3D(results=[found])

    fake.stance, domain = Stance(5, 1, np.pi / 2), load_domain(Options(job=JOB))
    fake.write_file(startup=0.1)
    section = "people: {topic: people, type: vision_msgs/msg/Detection3DArray, classes: person}\n"
    fake.file.write_text(fake.file.read_text() + section)
    findings = {each.name: each.ok for each in examine_robot(fake.file, domain)}
    assert [findings[name] for name in ("lidar", "painter", f"topic {fake.namespace}/people")] == [False] * 3

    topic = fake.node.create_publisher(Detection3DArray, "people", 1)
    report = Detection3DArray(detections=[detection("Person", 2.0), detection("crate", 1.0)])
    report.header.frame_id, report.header.stamp.sec = "base_link", 7
    with open_link(fake.file) as link:
        people = bridged_platform(link, domain).robot.people
        seen = eventually(lambda: topic.publish(report) or people.latest())
        assert (seen.positions, seen.stamp) == ((pytest.approx((5, 3)),), 7)

        report.header.stamp.sec = 2**31 - 1
        ahead = eventually(lambda: topic.publish(report) or (people.latest().stamp > 7 and people.latest()))
        assert ahead.stamp <= link.now()
        report.header.frame_id = "a frame that TF lacks"
        eventually(lambda: topic.publish(report) or people.latest() is None)
