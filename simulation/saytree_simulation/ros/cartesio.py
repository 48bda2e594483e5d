"""The simulated arm behind CartesI/O's ReachPose and XBot2's homing."""

from functools import partial
from typing import Any

import numpy as np
from std_srvs.srv import SetBool

from saytree_behavior_lib.capabilities import Handle, Posture
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.messages import angle_between, interface, placed, pose_from
from saytree_robot_bridges.serving import Ending
from saytree_simulation.centauro import ARM
from saytree_simulation.ros.arm import PlanningArm
from saytree_simulation.ros.host import CentauroHost


class Cartesio:
    """The task's base link is the robot's base frame."""

    def __init__(self, host: CentauroHost, config: ArmConfig, arm: PlanningArm) -> None:
        assert config.cartesio is not None
        self._host = host
        self._arm = arm
        self._offset = placed(config.tool_offset)
        self._kind = interface(config.cartesio.type)
        self._homing: Handle[None] | None = None
        host.serve(self._kind, config.cartesio.reach, self._reach)
        host.answer(SetBool, config.cartesio.homing, self._switch_homing)

    def _reach(self, goal: Any) -> Ending:
        host, request = self._host, goal.request
        with host.ticked:
            targets = [host.base_pose() @ pose_from(frame) @ self._offset for frame in request.frames]
        for target, span in zip(targets, np.diff([0, *request.time]), strict=True):
            if host.perform(goal, partial(self._move, target, span)):
                break
        with host.ticked:
            tool = self._arm.tool_pose()
        result = self._kind.Result()
        result.position_error_norm = float(np.linalg.norm(tool.position - targets[-1].position))
        result.orientation_error_angle = angle_between(tool, targets[-1])
        # The real server, too, succeeds however far from its target the tool is.
        return not goal.is_cancel_requested, result

    def _move(self, target: Pose, span_s: float) -> Handle[None]:
        motion = self._host.motion
        line = self._arm.plan_line(motion.configuration(ARM, motion.servos.targets[ARM]), target, blind=True)
        if line is None:  # the real solver has the whole body to keep to a line with, and this arm has seven joints
            return self._arm.move_to(target)
        line[:, -1] = np.linspace(0, span_s, len(line))
        return self._arm.execute(line)

    def _switch_homing(self, request: Any, response: Any) -> None:
        if self._homing:
            self._homing.cancel()
        if request.data:
            self._homing = self._host.start(lambda: self._arm.assume(Posture.HOME))
        response.success = True
