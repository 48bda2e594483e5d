"""The simulated claw and head behind their controllers' interfaces."""

from typing import Any

import numpy as np
from sensor_msgs.msg import JointState

from saytree_behavior_lib.capabilities import Handle
from saytree_robot_bridges.config import GripperConfig, HeadConfig
from saytree_robot_bridges.messages import interface
from saytree_robot_bridges.serving import Ending
from saytree_simulation.centauro import HEAD, JOINTS
from saytree_simulation.ros.host import CentauroHost

FAR = 1000.0


class ClawController:
    def __init__(self, host: CentauroHost, config: GripperConfig) -> None:
        self._host = host
        self._gaps, self._positions = zip(*config.openings, strict=True)
        self._latest: Handle[None] | None = None
        if config.action:
            self._kind = interface("control_msgs/action/GripperCommand")
            host.serve(self._kind, config.action, self._on_goal)
        else:
            host.node.create_subscription(JointState, host.config.qualified(config.command or ""), self._on_command, 1)

    def _on_goal(self, goal: Any) -> Ending:
        failure = self._host.perform(goal, lambda: self._move(goal.request.command.position))
        grip = self._host.robot.gripper.grip()
        # As ros2_control's does by default, it aborts when an object stalls it.
        has_reached = failure is None and not grip.holding
        state = {"position": grip.angle, "effort": grip.torque, "stalled": grip.holding, "reached_goal": has_reached}
        return has_reached, self._kind.Result(**state)

    def _on_command(self, command: Any) -> None:
        self._host.start(lambda: self._move(command.position[0]))

    def _move(self, position: float) -> Handle[None]:
        if self._latest:
            self._latest.cancel()
        claw, gap = self._host.robot.gripper, float(np.interp(position, self._positions, self._gaps))
        self._latest = claw.open(gap) if gap > 0 else claw.close()
        return self._latest


class HeadController:
    def __init__(self, host: CentauroHost, config: HeadConfig) -> None:
        self._host = host
        self._kind = interface("control_msgs/action/FollowJointTrajectory")
        host.serve(self._kind, config.action, self._on_goal)

    def _on_goal(self, goal: Any) -> Ending:
        host, trajectory = self._host, goal.request.trajectory
        asked = dict(zip(trajectory.joint_names, trajectory.points[-1].positions, strict=True))

        def look() -> Handle[None]:
            pan, tilt = (asked.get(JOINTS[index], host.motion.servos.targets[index]) for index in HEAD)
            direction = np.array([np.cos(pan), np.sin(pan), np.tan(tilt)])
            return host.robot.head.look_at(host.base_pose().shifted(FAR * direction).position)

        return host.perform(goal, look) is None, self._kind.Result()
