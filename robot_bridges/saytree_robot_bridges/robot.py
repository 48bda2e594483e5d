"""A robot's capabilities, put together from its file. Each bridge is imported only if the file asks for it."""

from typing import Any

from saytree_behavior_lib.capabilities import Robot
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.extras import require_extra
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_robot_bridges.endpoints import RosEndpoints
from saytree_robot_bridges.gripper import BridgedGripper
from saytree_robot_bridges.head import FixedHead, TrajectoryHead, nothing
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.obstacles import Obstacles
from saytree_robot_bridges.sensors import JointStates
from saytree_robot_bridges.stops import watch_stops


def bridge_robot(link: Link, domain: Domain) -> Robot:
    try:
        return Robot(**_capabilities(link, domain))
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        fix = f"apt install ros-$ROS_DISTRO-{package.replace('_', '-')}"
        raise InputError(f"this robot needs the ROS package {package}; with a sourced ROS 2: {fix}") from error


def _capabilities(link: Link, domain: Domain) -> dict[str, Any]:
    config, obstacles = link.config, Obstacles(domain.world)
    watch_stops(link)
    parts: dict[str, Any] = {"planning_scene": obstacles}
    if config.arm or config.head or (config.gripper and not config.gripper.state):
        joints = JointStates(link, config.joints)
    if config.gripper:
        state = JointStates(link, config.gripper.state) if config.gripper.state else joints
        parts["gripper"] = BridgedGripper(link, config.gripper, state)
    if any((config.base, config.arm, config.head, config.camera, config.detections, config.lidar, config.people)):
        from saytree_robot_bridges.transforms import Transforms

        transforms = Transforms(link)
    if config.arm and config.arm.moveit:
        require_extra("moveit", "an arm under MoveIt 2")
        from saytree_robot_bridges.moveit import MoveItArm

        parts["arm"] = MoveItArm(link, config.arm, transforms, joints, obstacles)
    elif config.arm:
        from saytree_robot_bridges.cartesio import CartesioArm

        parts["arm"] = CartesioArm(link, config.arm, transforms, joints, obstacles)
    if config.base:
        from saytree_robot_bridges.nav2 import Nav2Base

        stow = parts["arm"].stow if config.arm else nothing
        parts["base"] = Nav2Base(link, config.base, transforms, stow, domain.world.no_go.values())
    parts["endpoints"] = RosEndpoints(link, domain, parts.get("base"))
    parts["head"] = TrajectoryHead(link, config.head, transforms, joints) if config.head else FixedHead(link)
    if config.camera:
        from saytree_robot_bridges.camera import CameraDetector

        parts["detector"] = CameraDetector(link, config.camera, transforms, floor_plan(domain.world))
    elif config.detections:
        from saytree_robot_bridges.detections import TopicDetector

        parts["detector"] = TopicDetector(link, config.detections, transforms, floor_plan(domain.world))
    if config.lidar:
        from saytree_robot_bridges.lidar import TopicLidar

        parts["lidar"] = TopicLidar(link, config.lidar, transforms)
    if config.people:
        from saytree_robot_bridges.people import TopicPeople

        parts["people"] = TopicPeople(link, config.people, transforms)
    if config.painter:
        from saytree_robot_bridges.painter import MoveItPainter

        parts["painter"] = MoveItPainter(link, config.painter, parts["arm"], transforms, joints)
    return parts
