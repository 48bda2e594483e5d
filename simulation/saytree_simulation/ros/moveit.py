"""The simulated CENTAURO's arm behind move_group's interfaces."""

from typing import Any

import numpy as np

from saytree_behavior_lib.capabilities import Failure, Handle, Held
from saytree_behavior_lib.poses import Array, Pose
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.messages import placed, pose_from, stance_of
from saytree_robot_bridges.moveit_scene import HELD, OURS
from saytree_robot_bridges.obstacles import FLOOR, OBJECT
from saytree_simulation.centauro import ARM, BASE, CLAW, JOINTS
from saytree_simulation.ros.arm import PlanningArm
from saytree_simulation.ros.host import CentauroHost
from saytree_simulation.ros.move_group import MoveGroup


class CentauroMoveGroup(MoveGroup):
    """Its planner has the map built in. The scene gives it the objects, and through the floor's pose, the base's."""

    names = tuple(JOINTS[index] for index in ARM)

    def __init__(self, host: CentauroHost, config: ArmConfig, arm: PlanningArm) -> None:
        self._motion = host.motion
        self._arm = arm
        self._offset = placed(config.tool_offset)
        super().__init__(host)

    def _set_up(self, state: Any) -> tuple[Pose, Array]:
        """The pose of the base, and the robot's configuration, in which a request is to be planned."""
        floor = self._world.get(OURS + FLOOR)
        base = pose_from(floor.pose).inverse() if floor else self._host.base_pose()
        objects = {
            name.removeprefix(OURS + OBJECT): base @ pose_from(each.pose)
            for name, each in self._world.items()
            if name.startswith(OURS + OBJECT)
        }
        loads = [
            Held(name.removeprefix(OURS + HELD), self._offset.inverse() @ pose_from(each.object.pose))
            for name, each in self._attached.items()
        ]
        # As in MoveIt, a state that is not a difference replaces what is attached.
        self._host.robot.planning_scene.update(objects, loads[0] if loads and state.is_diff else None)
        motion, stance = self._motion, np.array(stance_of(base))
        stance[2] += np.round((motion.servos.targets[BASE][2] - stance[2]) / (2 * np.pi)) * 2 * np.pi
        configuration = motion.configuration(BASE, stance)
        gripper = self._host.config.gripper
        for name, angle in zip(state.joint_state.name, state.joint_state.position, strict=True):
            configuration[CLAW[0] if gripper and name == gripper.joint else JOINTS.index(name)] = angle
        return base, configuration

    def _angles(self) -> Array:
        return self._motion.servos.angles[ARM]

    def _solution(self, state: Any, flange: Any) -> Array | None:
        base, start = self._set_up(state)
        solved = self._arm.solve(base @ pose_from(flange) @ self._offset, start)
        return None if solved is None else solved[ARM]

    def _path(self, state: Any, goal: Array) -> Array:
        self._set_up(state)
        if self._motion.clearance(ARM, goal) < 0:
            raise Failure("no_path", "the goal is in collision")
        return self._arm.plan_joints(goal)

    def _line(self, state: Any, flange: Any) -> Array | None:
        base, start = self._set_up(state)
        return self._arm.plan_line(start, base @ pose_from(flange) @ self._offset)

    def _move(self, trajectory: Array) -> Handle[None]:
        return self._arm.execute(trajectory)
