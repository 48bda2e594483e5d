"""Making ROS usable in the test process, or skipping with the reason why it is not."""

import os
import secrets
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from saytree.ros.interfaces import ensure_own_interfaces, provide, ros_is_from_pip
from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.local.paths import cache_folder

LASTING_CACHE = str(cache_folder())
"""Some tests give saytree an empty cache, and the interfaces take minutes to generate."""
STAND_INS = Path(__file__).with_name("stand_ins")
TYPES = [
    "tf2_msgs/msg/TFMessage",
    "vision_msgs/msg/Detection3DArray",
    "nav2_msgs/action/NavigateToPose",
    "nav2_msgs/action/Spin",
    "nav2_msgs/action/BackUp",
    "nav2_msgs/msg/SpeedLimit",
    "nav2_msgs/action/DriveOnHeading",
    "nav2_msgs/msg/CostmapFilterInfo",
    "control_msgs/action/GripperCommand",
    "control_msgs/action/FollowJointTrajectory",
    "control_msgs/msg/JointJog",
    "moveit_msgs/action/ExecuteTrajectory",
    "moveit_msgs/action/MoveGroup",
    "moveit_msgs/srv/ApplyPlanningScene",
    "moveit_msgs/srv/GetCartesianPath",
    "moveit_msgs/srv/GetMotionPlan",
    "moveit_msgs/srv/GetPlanningScene",
    "moveit_msgs/srv/GetPositionFK",
    "moveit_msgs/srv/GetPositionIK",
    "cartesian_interface_ros/action/ReachPose",
    "xbot_msgs/msg/JointState",
]


@cache
def plain_environment():
    """That of a user who has ROS and no robot's interfaces."""
    if find_spec("rclpy") is None:
        pytest.skip("needs ROS 2: source one, or install saytree[ros]")
    # On this host, and in a domain of their own, the tests cannot reach a robot that is running here.
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    number = os.getppid() + int(worker.removeprefix("gw")) if worker else os.getpid()
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID=str(60 + number % 40))
    os.environ.pop("ROS_STATIC_PEERS", None)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SAYTREE_CACHE", LASTING_CACHE)
            ensure_own_interfaces(print)
    except InputError as error:
        pytest.skip(str(error))
    return dict(os.environ)


@cache
def need_robot_types():
    plain_environment()
    folder = Path(os.environ.get("SAYTREE_SHARED", "no such folder"), "data/ros_interfaces")
    if not (folder.is_dir() and ros_is_from_pip()):
        pytest.skip("needs ROS from pip, and the definitions of Nav2's and MoveIt's interfaces under SAYTREE_SHARED")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAYTREE_CACHE", LASTING_CACHE)
        provide(
            {path.name: path for root in (folder, STAND_INS) for path in root.iterdir() if path.is_dir()}, TYPES, print
        )


def fresh_namespace():
    return f"test_{secrets.token_hex(4)}"
