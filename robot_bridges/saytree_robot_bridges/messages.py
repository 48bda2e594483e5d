"""Between ROS messages and saytree's own values."""

import importlib
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs import msg as geometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from scipy.spatial.transform import Rotation

from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.poses import Array, Pose, Stance
from saytree_robot_bridges.config import Placement, Topic

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def interface(name: str) -> Any:
    """The class of `package/kind/Name`."""
    package, kind, short = name.split("/")
    try:
        return getattr(importlib.import_module(f"{package}.{kind}"), short)
    except (ImportError, AttributeError) as error:
        raise InputError(f"the interface {name} is not installed; install {package} and source it") from error


def qos(topic: Topic) -> QoSProfile:
    reliability, durability = ReliabilityPolicy[topic.reliability.upper()], DurabilityPolicy[topic.durability.upper()]
    return QoSProfile(depth=topic.depth, reliability=reliability, durability=durability)


def seconds(time: Any) -> float:
    """Of a stamp or a duration."""
    return float(time.sec + time.nanosec * 1e-9)


def duration(span: float) -> Any:
    return Duration(sec=int(span), nanosec=int(span % 1 * 1e9))


def vector_from(message: Any) -> Array:
    """Of a Point or a Vector3."""
    return np.array([message.x, message.y, message.z])


def pose_from(message: Any) -> Pose:
    """Of a Pose or a Transform. Raises ValueError if it has no valid rotation."""
    is_transform = hasattr(message, "translation")
    at, turn = (message.translation, message.rotation) if is_transform else (message.position, message.orientation)
    return Pose(vector_from(at), Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix())


def pose_message(pose: Pose) -> Any:
    message = geometry.Pose()
    at, turn = message.position, message.orientation
    at.x, at.y, at.z = map(float, pose.position)
    turn.x, turn.y, turn.z, turn.w = map(float, Rotation.from_matrix(pose.rotation).as_quat())
    return message


def stamped(pose: Pose, frame: str) -> Any:
    """With a stamp of zero, which stands for the latest transform."""
    message = geometry.PoseStamped(pose=pose_message(pose))
    message.header.frame_id = frame
    return message


def placed(placement: Placement) -> Pose:
    return Pose(np.array(placement.xyz, dtype=float), Rotation.from_euler("xyz", placement.rpy).as_matrix())


def stance_of(pose: Pose) -> Stance:
    x, y, _ = pose.position.tolist()
    return Stance(x, y, float(np.arctan2(pose.rotation[1, 0], pose.rotation[0, 0])))


def angle_between(first: Pose, second: Pose) -> float:
    return float(Rotation.from_matrix(first.rotation.T @ second.rotation).magnitude())
