"""The simulated arm behind move_group's interfaces."""

from typing import Any

import numpy as np
from moveit_msgs.action import ExecuteTrajectory
from moveit_msgs.msg import CollisionObject, MoveItErrorCodes
from moveit_msgs.srv import ApplyPlanningScene, GetCartesianPath, GetMotionPlan, GetPlanningScene, GetPositionIK
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from saytree_behavior_lib.capabilities import Failure, Handle, Held
from saytree_behavior_lib.poses import Array, Pose
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.messages import duration, placed, pose_from, seconds, stance_of
from saytree_robot_bridges.moveit_scene import HELD, OURS
from saytree_robot_bridges.obstacles import FLOOR, OBJECT
from saytree_robot_bridges.serving import Ending
from saytree_simulation.centauro import ARM, BASE, CLAW, JOINTS
from saytree_simulation.ros.arm import PlanningArm
from saytree_simulation.ros.host import Host

NAMES = [JOINTS[index] for index in ARM]
START_TOLERANCE = 0.05


class MoveGroup:
    """Its planner has the map built in. The scene gives it the objects, and through the floor's pose, the base's."""

    def __init__(self, host: Host, config: ArmConfig, arm: PlanningArm) -> None:
        assert config.moveit is not None
        self._host = host
        self._arm = arm
        self._offset = placed(config.tool_offset)
        self._world: dict[str, Any] = {}
        self._attached: dict[str, Any] = {}
        self._running: Handle[None] | None = None
        prefix = config.moveit.prefix
        host.answer(GetPlanningScene, f"{prefix}get_planning_scene", self._get_scene)
        host.answer(ApplyPlanningScene, f"{prefix}apply_planning_scene", self._apply_scene)
        host.answer(GetPositionIK, f"{prefix}compute_ik", self._solve)
        host.answer(GetMotionPlan, f"{prefix}plan_kinematic_path", self._plan_joints)
        host.answer(GetCartesianPath, f"{prefix}compute_cartesian_path", self._plan_line)
        host.serve(ExecuteTrajectory, f"{prefix}execute_trajectory", self._execute)
        host.node.create_subscription(String, host.config.qualified(config.moveit.events), self._on_event, 1)

    def _get_scene(self, request: Any, response: Any) -> None:
        response.scene.world.collision_objects = [CollisionObject(id=name) for name in self._world]
        response.scene.robot_state.attached_collision_objects = list(self._attached.values())

    def _apply_scene(self, request: Any, response: Any) -> None:
        response.success = True
        for each in request.scene.robot_state.attached_collision_objects:
            if each.object.operation != CollisionObject.REMOVE:
                self._attached[each.object.id] = each
            elif detached := self._attached.pop(each.object.id, None):
                self._world[each.object.id] = detached.object
        for each in request.scene.world.collision_objects:
            if each.operation == CollisionObject.REMOVE:
                response.success &= self._world.pop(each.id, None) is not None
            else:
                self._world[each.id] = each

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
        motion, stance = self._host.motion, np.array(stance_of(base))
        stance[2] += np.round((motion.servos.targets[BASE][2] - stance[2]) / (2 * np.pi)) * 2 * np.pi
        configuration = motion.configuration(BASE, stance)
        gripper = self._host.config.gripper
        for name, angle in zip(state.joint_state.name, state.joint_state.position, strict=True):
            configuration[CLAW[0] if gripper and name == gripper.joint else JOINTS.index(name)] = angle
        return base, configuration

    def _solve(self, request: Any, response: Any) -> None:
        base, start = self._set_up(request.ik_request.robot_state)
        solved = self._arm.solve(base @ pose_from(request.ik_request.pose_stamped.pose) @ self._offset, start)
        response.error_code.val = MoveItErrorCodes.NO_IK_SOLUTION if solved is None else MoveItErrorCodes.SUCCESS
        if solved is not None:
            response.solution.joint_state.name, response.solution.joint_state.position = NAMES, solved[ARM].tolist()

    def _plan_joints(self, request: Any, response: Any) -> None:
        asked, answer = request.motion_plan_request, response.motion_plan_response
        self._set_up(asked.start_state)
        angles = {each.joint_name: each.position for goal in asked.goal_constraints for each in goal.joint_constraints}
        if angles.keys() != set(NAMES):
            answer.error_code.val = MoveItErrorCodes.INVALID_GOAL_CONSTRAINTS
            return
        goal = np.array([angles[name] for name in NAMES])
        if self._host.motion.clearance(ARM, goal) < 0:
            answer.error_code.val = MoveItErrorCodes.GOAL_IN_COLLISION
            return
        try:
            answer.trajectory.joint_trajectory = _message(
                self._arm.plan_joints(goal), asked.max_velocity_scaling_factor
            )
            answer.error_code.val = MoveItErrorCodes.SUCCESS
        except Failure:
            answer.error_code.val = MoveItErrorCodes.PLANNING_FAILED

    def _plan_line(self, request: Any, response: Any) -> None:
        base, start = self._set_up(request.start_state)
        line = self._arm.plan_line(start, base @ pose_from(request.waypoints[-1]) @ self._offset)
        response.error_code.val = MoveItErrorCodes.SUCCESS
        if line is not None:
            response.solution.joint_trajectory = _message(line, request.max_velocity_scaling_factor)
            response.fraction = 1.0

    def _execute(self, goal: Any) -> Ending:
        points = goal.request.trajectory.joint_trajectory.points
        trajectory = np.array([[*point.positions, seconds(point.time_from_start)] for point in points])

        def start() -> Handle[None]:
            if np.abs(trajectory[0, :-1] - self._host.motion.servos.angles[ARM]).max() > START_TOLERANCE:
                raise Failure("moved", "the trajectory does not start where the arm is")
            self._running = self._arm.execute(trajectory)
            return self._running

        failure, result = self._host.perform(goal, start), ExecuteTrajectory.Result()
        result.error_code.val = MoveItErrorCodes.CONTROL_FAILED if failure else MoveItErrorCodes.SUCCESS
        return failure is None, result

    def _on_event(self, event: Any) -> None:
        if event.data == "stop" and self._running:
            self._running.cancel()


def _message(trajectory: Array, speed_share: float) -> Any:
    points = [
        JointTrajectoryPoint(positions=row[:-1], time_from_start=duration(row[-1] / (speed_share or 1)))
        for row in trajectory.tolist()
    ]
    return JointTrajectory(joint_names=NAMES, points=points)
