"""A gripper through a GripperCommand action, or a JointState topic as XBot2's claw has."""

import numpy as np
from sensor_msgs.msg import JointState

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Grip, Handle
from saytree_perception.grip import GripSensor
from saytree_robot_bridges.clients import Aborted, Action, Goal
from saytree_robot_bridges.commands import until
from saytree_robot_bridges.config import GripperConfig
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import interface
from saytree_robot_bridges.sensors import JointStates, stale

OPEN_ENOUGH = 0.08
"""The share of its travel by which an opened jaw may fall short."""
CLOSING_TIMEOUT_S = 15.0


def position_for(config: GripperConfig, opening: float) -> float:
    gaps, positions = np.transpose(config.openings)
    return float(np.interp(opening, gaps, positions))


class BridgedGripper:
    def __init__(self, link: Link, config: GripperConfig, joints: JointStates) -> None:
        (_, self._closed), (self.max_opening, widest) = config.openings[0], config.openings[-1]
        self._travel = widest - self._closed
        self._link = link
        self._config = config
        self._joints = joints
        self._sensor = GripSensor(config.empty_angle, config.min_torque)
        joints.wanted.append(config.joint)
        if config.action:
            self._kind = interface("control_msgs/action/GripperCommand")
            self._action = Action(link, self._kind, config.action, stoppable=False)
        else:
            self._topic = link.node.create_publisher(JointState, link.config.qualified(config.command or ""), 1)
            link.needs.append(Need(f"claw on {self._topic.topic_name}", self._deafness, is_server=True))

    def grip(self) -> Grip:
        (joint,) = self._joints.read(self._config.joint)
        if not np.isfinite(joint.effort):
            raise stale(f"the joint states give no effort for {self._config.joint}, so the grip cannot be felt")
        return self._sensor.read(self._angle(joint.position), int(self._config.effort_sign) * joint.effort)

    def open(self, opening: float) -> Handle[None]:
        return self._link.gripping.submit(self._open(position_for(self._config, opening)), self.grip)

    def close(self) -> Handle[None]:
        return self._link.gripping.submit(self._close(), self.grip)

    def _open(self, position: float) -> Steps[None]:
        if self._config.action:
            yield from self._action.call(self._goal(position), "jammed")
        else:
            try:
                yield from self._publish(position)
                yield from self._joints.stillness(self._config.joint)
            except Failure:
                self._send(*self._joints.positions(self._config.joint))
                raise
        yield from self._joints.newer()
        if self.grip().angle < self._angle(position) - OPEN_ENOUGH * abs(self._travel):
            raise Failure("jammed", "the gripper did not open")

    def _close(self) -> Steps[None]:
        """It is never taken back: a gripper controller answers a cancel by ceasing to squeeze."""
        if self._config.action:
            yield from self._action.found()
            goal = Goal(self._action, self._goal(self._closed), "jammed", lambda: None)
            if not (yield from until(goal.done, CLOSING_TIMEOUT_S)):
                raise Failure("jammed", f"{self._action.name} did not end within {CLOSING_TIMEOUT_S:g} s")
            try:
                goal.result()
            except Aborted as aborted:
                if not aborted.result.stalled:  # unless it allows stalling, a controller aborts on meeting an object
                    raise
        else:
            yield from self._publish(self._closed)
            yield from self._joints.stillness(self._config.joint)
        yield from self._joints.newer()

    def _publish(self, position: float) -> Steps[None]:
        if not (yield from until(lambda: not self._deafness(), self._link.config.timeouts.server)):
            raise Failure("no_server", self._deafness(), recoverable=False)
        self._send(position)
        yield from self._joints.newer()

    def _send(self, position: float) -> None:
        config = self._config
        self._topic.publish(JointState(name=[config.joint], position=[position], effort=[config.max_effort]))

    def _goal(self, position: float) -> object:
        goal = self._kind.Goal()
        goal.command.position, goal.command.max_effort = position, self._config.max_effort
        return goal

    def _angle(self, position: float) -> float:
        """How far from closed."""
        return float((position - self._closed) * np.sign(self._travel))

    def _deafness(self) -> str:
        return "" if self._topic.get_subscription_count() else f"nothing listens on {self._topic.topic_name}"
