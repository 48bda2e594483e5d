"""Robot files, launch arguments and images: what needs no running robot."""

import subprocess

import numpy as np
import pytest

from helpers import JOB, domain_of
from ros.nodes import SAYTREE
from ros.ros_types import need_robot_types, plain_environment
from saytree.ros.description import describe
from saytree.ros.shared_files import shared_folder
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.config import load_config
from saytree_robot_bridges.obstacles import Obstacles

HUSKY = shared_folder("config") / "husky_gripper.yaml"


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("husky_gripper.yaml", {"action /a200_0000/manipulators/arm_0_gripper_controller/gripper_cmd"}),
        ("husky.yaml", {"topic /a200_0000/sensors/lidar2d_0/scan", "service /a200_0000/compute_fk", "keep-out filter"}),
    ],
)
def test_the_husky_asks_for_clearpaths_names(desk_domain, tmp_path, name, own):
    need_robot_types()
    from saytree.ros.hardware import bridged_platform, open_link

    # The UR driver's messages are not among the shared definitions.
    file = tmp_path / "husky.yaml"
    file.write_text(
        HUSKY.with_name(name)
        .read_text()
        .replace("ur_dashboard_msgs/msg/SafetyMode", "std_msgs/msg/UInt8")
        .replace("field: mode", "field: data")
    )
    with open_link(file) as link:
        bridged_platform(link, desk_domain)
        assert {
            "action /a200_0000/navigate_to_pose",
            "action /a200_0000/execute_trajectory",
            *own,
            "topic /a200_0000/platform/joint_states",
            "emergency stop on /a200_0000/platform/emergency_stop",
        } <= {need.name for need in link.needs}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("footprint:", "foot_print:", "did you mean footprint"),
        ("chest: *home", "chest: [0, 1]", "an angle for each of the 6 joints"),
        ("platform/joint_states", "platform/joint states", "not a ROS name"),
        ("[[0, 0.8], [0.085, 0.0]]", "[[0.085, 0.0], [0, 0.8]]", "must start at 0 and rise"),
        ("best_effort, depth", "sometimes, depth", "'best_effort' or 'reliable'"),
    ],
)
def test_a_mistake_in_a_robot_file_has_its_line(tmp_path, old, new, message):
    text, file = HUSKY.read_text(), tmp_path / "robot.yaml"
    file.write_text(text.replace(old, new))
    line = text[: text.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=f"robot.yaml:{line}: .*{message}"):
        load_config(file)


@pytest.mark.parametrize(
    ("given", "simulated", "message"),
    [
        ({"robot": str(HUSKY)}, True, "a file goes to robot.launch.py"),
        ({}, False, "must be the YAML file of a real robot"),
        ({"groot_port": "any"}, True, "groot_port must be a whole number"),
        ({"seed": "many"}, True, "seed must be a whole number"),
        ({"namespace": "my robot"}, True, "not a ROS name"),
        ({"world": "moon"}, True, "no world 'moon'"),
        ({"robot": str(HUSKY), "bridges": str(HUSKY)}, False, "only for a simulated robot"),
    ],
)
def test_a_bad_launch_argument_starts_nothing(given, simulated, message):
    with pytest.raises(InputError, match=message):
        describe(given, simulated=simulated)


def test_only_a_simulation_keeps_discovery_on_this_host(monkeypatch):
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    assert describe({"discovery": "subnet"}, simulated=True).environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "SUBNET"
    simulation, real = describe({"job": str(JOB)}, simulated=True), describe({"robot": str(HUSKY)}, simulated=False)
    assert simulation.environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert "ROS_AUTOMATIC_DISCOVERY_RANGE" not in real.environment
    assert [(node.executable, node.is_vital) for node in real.nodes] == [
        ("executor", True),
        ("watchdog", True),
        ("planner", False),
    ]


def test_a_wall_near_the_base_is_an_obstacle():
    walls = [{"outline": [[1, y], [2, y + 1], [1.9, y + 1.1], [0.9, y + 0.1]]} for y in (0, 20)]
    world = {"entities": {"cup": {"is": ["object"]}}, "building": {"start": [0, 0, 0], "walls": walls}}
    around = Obstacles(domain_of({"behaviors": {"Wait": {"tag": "wait"}}}, world).world).around(Pose(np.zeros(3)))
    assert list(around) == ["map/floor", "map/wall 0"]
    assert (
        around["map/wall 0"].distance(np.array([1.45, 0.55, 1]))
        < 0
        < around["map/wall 0"].distance(np.array([1.9, 0.2, 1]))
    )


def test_a_real_cameras_images_are_brought_to_the_detectors_lens():
    need_robot_types()
    from sensor_msgs.msg import CameraInfo, Image

    from saytree_robot_bridges.camera import frame_from

    colour, depth = np.zeros((21, 31, 3), np.uint8), np.zeros((21, 31), np.uint16)
    colour[7, 22], depth[7, 22] = (10, 20, 200), 2000
    info = CameraInfo(width=31, height=21, k=[100.0, 0, 12, 0, 100, 9, 0, 0, 1])
    images = [
        Image(width=31, height=21, encoding=name, data=pixels.tobytes())
        for name, pixels in (("bgr8", colour), ("16UC1", depth))
    ]
    frame = frame_from(*images, info, Pose(np.zeros(3)))
    seen = np.nonzero(np.isfinite(frame.depth))
    assert frame.points(*seen) == pytest.approx(np.array([[0.2, -0.04, 2.0]]))
    assert frame.colour[seen].tolist() == [[200, 20, 10]]
    images[0].encoding = "yuv422"
    with pytest.raises(Failure, match="yuv422"):
        frame_from(*images, info, Pose(np.zeros(3)))


def test_a_missing_ros_package_is_named():
    environment = plain_environment()
    pytest.importorskip("ros_wheels_bootstrapper")
    command = [*SAYTREE, "run", "--robot", shared_folder("config") / "centauro_simulated.yaml", "--goal", "home()"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 2
    assert "install control_msgs" in done.stderr


def test_pips_ros_is_not_mixed_with_a_sourced_one(cli, monkeypatch):
    plain_environment()
    pytest.importorskip("ros_wheels_bootstrapper")
    monkeypatch.setenv("ROS_DISTRO", "jazzy")
    run = cli("ros", "up")
    assert run.code == 2
    assert "cannot be mixed" in run.err
