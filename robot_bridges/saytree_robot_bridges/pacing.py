"""Holding a straight motion to a speed in metres a second. MoveIt scales the joints' speeds, and not the tool's."""

from typing import Any

import numpy as np
from moveit_msgs.msg import MoveItErrorCodes
from moveit_msgs.srv import GetPositionFK
from sensor_msgs.msg import JointState

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure
from saytree_robot_bridges.clients import Service
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import duration, seconds, vector_from

SAMPLES = 7
"""They are asked for together, and a service queues ten requests."""


class Pacer:
    def __init__(self, link: Link, prefix: str, tool_frame: str) -> None:
        self._base_frame = link.config.frames.base
        self._tool_frame = tool_frame
        self._locate = Service(link, GetPositionFK, f"{prefix}compute_fk")

    def slow_down(self, line: Any, speed: float) -> Steps[None]:
        """Stretch a trajectory's time evenly, which keeps it smooth, until its fastest part is at `speed`."""
        if len(line.points) < 2:
            return
        times = np.array([seconds(point.time_from_start) for point in line.points])
        if not (np.diff(times) > 0).all():
            raise Failure("no_path", "MoveIt gave a straight motion with no timing", recoverable=False)
        stretch = max(1.0, float((np.diff((yield from self._travel(line))) / np.diff(times)).max()) / speed)
        for point, time in zip(line.points, times.tolist(), strict=True):
            point.time_from_start = duration(time * stretch)
            point.velocities = [each / stretch for each in point.velocities]
            point.accelerations = [each / stretch**2 for each in point.accelerations]

    def _travel(self, line: Any) -> Steps[Any]:
        """The tool's metres at each point: exact at the samples, and between them in step with the joints."""
        angles = np.array([point.positions for point in line.points])
        samples = np.unique(np.linspace(0, len(angles) - 1, SAMPLES).round().astype(int))
        yield from self._locate.found()
        asked = [self._locate.client.call_async(self._request(line.joint_names, angles[at])) for at in samples]
        spots = []
        for future in asked:
            reply = yield from self._locate.reply(future)
            if reply.error_code.val != MoveItErrorCodes.SUCCESS:
                raise Failure("no_path", f"MoveIt cannot locate {self._tool_frame}", recoverable=False)
            spots.append(vector_from(reply.pose_stamped[0].pose.position))
        turned = _lengths(angles)
        return np.interp(turned, turned[samples], _lengths(np.array(spots)))

    def _request(self, names: list[str], angles: Any) -> Any:
        request = GetPositionFK.Request(fk_link_names=[self._tool_frame])
        request.header.frame_id, request.robot_state.is_diff = self._base_frame, True
        request.robot_state.joint_state = JointState(name=names, position=angles.tolist())
        return request


def _lengths(path: Any) -> Any:
    return np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
