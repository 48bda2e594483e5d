"""The interfaces that the tests of the bridges need, generated from the shared definitions."""

import os
from pathlib import Path

from saytree.ros.interfaces import provide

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


def definitions() -> Path | None:
    shared = os.environ.get("SAYTREE_SHARED")
    return folder if shared and (folder := Path(shared, "data/ros_interfaces")).is_dir() else None


def provide_robot_types(folder: Path) -> None:
    packages = {path.name: path for root in (folder, STAND_INS) for path in root.iterdir() if path.is_dir()}
    provide(packages, TYPES, print)
