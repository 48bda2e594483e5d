"""move_group's services and its action, in front of any simulated arm."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from moveit_msgs.action import ExecuteTrajectory
from moveit_msgs.msg import CollisionObject, MoveItErrorCodes
from moveit_msgs.srv import ApplyPlanningScene, GetCartesianPath, GetMotionPlan, GetPlanningScene, GetPositionIK
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.poses import Array
from saytree_robot_bridges.messages import duration, seconds
from saytree_robot_bridges.serving import Ending
from saytree_simulation.ros.host import Host

START_TOLERANCE = 0.05


class MoveGroup(ABC):
    """A trajectory is a row for each point: the angles of the arm, then the seconds from the start.

    A `state` is a request's RobotState, and a `flange` its Pose of the tool frame, in that of the base.
    """

    names: ClassVar[tuple[str, ...]]

    def __init__(self, host: Host) -> None:
        assert host.config.arm is not None
        moveit = host.config.arm.moveit
        assert moveit is not None
        self._host = host
        self._world: dict[str, Any] = {}
        self._attached: dict[str, Any] = {}
        self._running: Handle[None] | None = None
        self._prefix = prefix = moveit.prefix
        host.answer(GetPlanningScene, f"{prefix}get_planning_scene", self._get_scene)
        host.answer(ApplyPlanningScene, f"{prefix}apply_planning_scene", self._apply_scene)
        host.answer(GetPositionIK, f"{prefix}compute_ik", self._solve)
        host.answer(GetMotionPlan, f"{prefix}plan_kinematic_path", self._plan_joints)
        host.answer(GetCartesianPath, f"{prefix}compute_cartesian_path", self._plan_line)
        host.serve(ExecuteTrajectory, f"{prefix}execute_trajectory", self._execute)
        host.node.create_subscription(String, host.config.qualified(moveit.events), self._on_event, 1)

    @abstractmethod
    def _angles(self) -> Array: ...

    @abstractmethod
    def _solution(self, state: Any, flange: Any) -> Array | None: ...

    @abstractmethod
    def _path(self, state: Any, goal: Array) -> Array:
        """Raises Failure if there is none."""

    @abstractmethod
    def _line(self, state: Any, flange: Any) -> Array | None: ...

    @abstractmethod
    def _move(self, trajectory: Array) -> Handle[None]: ...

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

    def _solve(self, request: Any, response: Any) -> None:
        solved = self._solution(request.ik_request.robot_state, request.ik_request.pose_stamped.pose)
        response.error_code.val = MoveItErrorCodes.NO_IK_SOLUTION if solved is None else MoveItErrorCodes.SUCCESS
        if solved is not None:
            state = response.solution.joint_state
            state.name, state.position = list(self.names), solved.tolist()

    def _plan_joints(self, request: Any, response: Any) -> None:
        asked, answer = request.motion_plan_request, response.motion_plan_response
        angles = {each.joint_name: each.position for goal in asked.goal_constraints for each in goal.joint_constraints}
        if angles.keys() != set(self.names):
            answer.error_code.val = MoveItErrorCodes.INVALID_GOAL_CONSTRAINTS
            return
        try:
            path = self._path(asked.start_state, np.array([angles[name] for name in self.names]))
            answer.trajectory.joint_trajectory = self._message(path, asked.max_velocity_scaling_factor)
            answer.error_code.val = MoveItErrorCodes.SUCCESS
        except Failure:
            answer.error_code.val = MoveItErrorCodes.PLANNING_FAILED

    def _plan_line(self, request: Any, response: Any) -> None:
        line = self._line(request.start_state, request.waypoints[-1])
        response.error_code.val = MoveItErrorCodes.SUCCESS
        if line is not None:
            response.solution.joint_trajectory = self._message(line, request.max_velocity_scaling_factor)
            response.fraction = 1.0

    def _execute(self, goal: Any) -> Ending:
        points = goal.request.trajectory.joint_trajectory.points
        trajectory = np.array([[*point.positions, seconds(point.time_from_start)] for point in points])

        def start() -> Handle[None]:
            if np.abs(trajectory[0, :-1] - self._angles()).max() > START_TOLERANCE:
                raise Failure("moved", "the trajectory does not start where the arm is")
            self._running = self._move(trajectory)
            return self._running

        failure, result = self._host.perform(goal, start), ExecuteTrajectory.Result()
        result.error_code.val = MoveItErrorCodes.CONTROL_FAILED if failure else MoveItErrorCodes.SUCCESS
        return failure is None, result

    def _on_event(self, event: Any) -> None:
        if event.data == "stop" and self._running:
            self._running.cancel()

    def _message(self, trajectory: Array, speed_share: float) -> Any:
        points = [
            JointTrajectoryPoint(positions=row[:-1], time_from_start=duration(row[-1] / (speed_share or 1)))
            for row in trajectory.tolist()
        ]
        return JointTrajectory(joint_names=list(self.names), points=points)
