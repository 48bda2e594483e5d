"""A head through a joint trajectory controller, or one that does not turn."""

import math
from typing import TYPE_CHECKING

import numpy as np
from trajectory_msgs.msg import JointTrajectoryPoint

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Handle
from saytree_behavior_lib.poses import Array
from saytree_robot_bridges.clients import Action
from saytree_robot_bridges.config import HeadConfig
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import duration, interface
from saytree_robot_bridges.sensors import JointStates

if TYPE_CHECKING:  # a robot with no frames needs no tf2_msgs
    from saytree_robot_bridges.transforms import Transforms

HALF_VIEW = 0.5
"""Radians to either side that a camera sees well without turning."""
SHORTEST_S = 0.3


class FixedHead:
    field_of_regard = HALF_VIEW

    def __init__(self, link: Link) -> None:
        self._link = link

    def look_at(self, point: Array) -> Handle[None]:
        return self._link.sensing.submit(nothing())


class TrajectoryHead:
    def __init__(self, link: Link, config: HeadConfig, transforms: "Transforms", joints: JointStates) -> None:
        self.field_of_regard = HALF_VIEW + (config.pan.limit if config.pan else 0.0)
        self._link = link
        self._config = config
        self._transforms = transforms
        self._joints = joints
        self._kind = interface("control_msgs/action/FollowJointTrajectory")
        self._action = Action(link, self._kind, config.action)
        joints.wanted += [each.joint for each in (config.pan, config.tilt) if each]

    def look_at(self, point: Array) -> Handle[None]:
        return self._link.motions.submit(self._look_at(point))

    def _look_at(self, point: Array) -> Steps[None]:
        config = self._config
        ahead, left, up = self._transforms.base().to_local(point) - config.pivot
        away = math.hypot(ahead, left) - config.camera_ahead
        wanted = ((config.pan, math.atan2(left, ahead)), (config.tilt, math.atan2(up, away)))
        angles = {
            each.joint: int(each.sign) * float(np.clip(angle, -each.limit, each.limit))
            for each, angle in wanted
            if each
        }
        turn = np.abs(np.subtract(list(angles.values()), self._joints.positions(*angles))).max()
        goal = self._kind.Goal()
        goal.trajectory.joint_names = list(angles)
        arrival = duration(max(turn / config.speed, SHORTEST_S))
        goal.trajectory.points = [JointTrajectoryPoint(positions=list(angles.values()), time_from_start=arrival)]
        yield from self._action.call(goal, "no_path")
        yield from self._joints.newer()


def nothing() -> Steps[None]:
    yield from ()
