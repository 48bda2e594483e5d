"""An arm through MoveIt 2: pymoveit2 plans, and the trajectory is a goal like any other."""

from collections.abc import Sequence
from typing import Any

from moveit_msgs.action import ExecuteTrajectory
from moveit_msgs.msg import MoveItErrorCodes
from moveit_msgs.srv import GetCartesianPath, GetMotionPlan, GetPositionIK
from pymoveit2 import MoveIt2
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Posture, Reach
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.arm import BridgedArm
from saytree_robot_bridges.clients import Action, Service
from saytree_robot_bridges.commands import until
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.gripper import position_for
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import duration, stamped
from saytree_robot_bridges.moveit_scene import MoveItScene
from saytree_robot_bridges.obstacles import Obstacles
from saytree_robot_bridges.sensors import JointStates
from saytree_robot_bridges.transforms import Transforms

WHOLE_PATH = 0.999
LINE_STEP = 0.01
MAX_JUMP = 0.35
"""Radians that a joint may turn in one step along a line. More means that the arm would swing round."""
IK_TIME_S = 0.05


class _Planner(MoveIt2):  # type: ignore[misc]
    """pymoveit2 sends its start state as a whole, which makes MoveIt plan as if nothing were held."""

    def _plan_kinematic_path(self, *, request: Any, **settings: Any) -> Any:
        request.start_state.is_diff = True
        return super()._plan_kinematic_path(request=request, **settings)

    def _plan_cartesian_path(self, *, request: Any, **settings: Any) -> Any:
        request.start_state.is_diff = True
        return super()._plan_cartesian_path(request=request, **settings)


class MoveItArm(BridgedArm):
    def __init__(
        self, link: Link, config: ArmConfig, transforms: Transforms, joints: JointStates, scene: Obstacles
    ) -> None:
        super().__init__(link, config, transforms, joints, scene)
        assert config.moveit is not None
        self._moveit = moveit = config.moveit
        self._postures = {Posture.HOME: config.home, Posture.CHEST: moveit.chest}
        self._moveit_scene = MoveItScene(link, config, moveit.prefix, scene)
        self._plan_path = Service(link, GetMotionPlan, f"{moveit.prefix}plan_kinematic_path")
        self._plan_line = Service(link, GetCartesianPath, f"{moveit.prefix}compute_cartesian_path")
        self._solve = Service(link, GetPositionIK, f"{moveit.prefix}compute_ik")
        self._execute = Action(link, ExecuteTrajectory, f"{moveit.prefix}execute_trajectory")
        self._events = link.node.create_publisher(String, link.config.qualified(moveit.events), 1)
        # pymoveit2's names are relative to its node. It is given each start state, so it need hear no joint states.
        node = link.spinner.helper_node(
            f"{link.node.get_name()}_moveit",
            namespace=self._plan_path.name.rpartition("/")[0] or "/",
            use_global_arguments=False,
            cli_args=["--ros-args", "-r", "joint_states:=~/_joint_states"],
        )
        self._planner = _Planner(node, list(config.joints), link.config.frames.base, config.tool_frame, moveit.group)
        self._planner.allowed_planning_time = moveit.planning_time
        self._planner.cartesian_revolute_jump_threshold = MAX_JUMP

    def posture(self) -> Posture | None:
        return next((posture for posture, angles in self._postures.items() if self.is_at(angles)), None)

    def plan_contact(self, flange: Pose) -> Steps[Any]:
        """A line to a pose of `tool_frame` in the base frame, or None. It may touch a wall, so MoveIt is shown none."""
        yield from self._moveit_scene.show(self._transforms.base(), walls=False)
        return (yield from self._line(self._state(self._angles()), stamped(flange, self._link.config.frames.base)))

    def _assume(self, posture: Posture) -> Steps[None]:
        return self.move_joints(self._postures[posture], posture.value)

    def move_joints(self, angles: Sequence[float], posture_name: str) -> Steps[None]:
        if max(abs(now - wanted) for now, wanted in zip(self._angles(), angles, strict=True)) < 0.01:
            return
        yield from self._moveit_scene.show(self._transforms.base())
        yield from self.follow((yield from self._path(joint_positions=list(angles))))
        if not (yield from until(lambda: self.is_at(angles), self._link.config.timeouts.stop)):
            raise Failure("no_path", f"MoveIt reported success, but the arm is not in the {posture_name} posture")

    def _move(self, pose: Pose, *, straight: bool) -> Steps[None]:
        base = self._transforms.base()
        yield from self._moveit_scene.show(base)
        if straight:
            trajectory = yield from self._line(self._state(self._angles()), self._target(base, pose))
        elif solved := (yield from self._solution(self._state(self._angles()), self._target(base, pose))):
            trajectory = yield from self._path(joint_positions=solved)
        else:
            trajectory = None
        if trajectory is None:
            where = "({:.2f}, {:.2f}, {:.2f})".format(*pose.position)
            raise Failure("unreachable", f"the tool cannot {'move straight to' if straight else 'reach'} {where}")
        yield from self.follow(trajectory)

    def _allows(self, reach: Reach) -> Steps[bool]:
        base = self._base_at(reach.stance)
        yield from self._moveit_scene.show(base)
        start = self._state(self._moveit.chest, reach.opening)
        angles = yield from self._solution(start, self._target(base, reach.path[0]))
        for pose in reach.path[1:]:
            if angles:
                line = yield from self._line(self._state(angles, reach.opening), self._target(base, pose))
                angles = line and self._in_order(line.joint_names, line.points[-1].positions)
        return bool(angles)

    def _solution(self, start: Any, target: Any) -> Steps[list[float] | None]:
        request = GetPositionIK.Request()
        asked = request.ik_request
        asked.group_name, asked.ik_link_name, asked.pose_stamped = self._moveit.group, self._config.tool_frame, target
        asked.robot_state.joint_state, asked.robot_state.is_diff = start, True
        asked.avoid_collisions, asked.timeout = True, duration(IK_TIME_S)
        reply = yield from self._solve.call(request)
        solved = reply.solution.joint_state
        return (
            self._in_order(solved.name, solved.position) if reply.error_code.val == MoveItErrorCodes.SUCCESS else None
        )

    def _path(self, **goal: Any) -> Steps[Any]:
        reply = yield from self._plan(self._plan_path, self._moveit.speed, self._state(self._angles()), **goal)
        if (code := reply.motion_plan_response.error_code.val) != MoveItErrorCodes.SUCCESS:
            raise Failure("no_path", f"MoveIt found no free path for the arm (code {code})")
        return reply.motion_plan_response.trajectory.joint_trajectory

    def _line(self, start: Any, target: Any) -> Steps[Any]:
        """None unless the whole of it is free."""
        goal = {"pose": target, "cartesian": True, "cartesian_max_step": LINE_STEP}
        reply = yield from self._plan(self._plan_line, self._moveit.straight_speed, start, **goal)
        line = reply.solution.joint_trajectory
        if reply.error_code.val != MoveItErrorCodes.SUCCESS or reply.fraction < WHOLE_PATH or not line.points:
            return None
        return line

    def _plan(self, service: Service, speed: float, start: Any, **goal: Any) -> Steps[Any]:
        timeout, futures = self._link.config.timeouts.server, []
        self._planner.max_velocity = self._planner.max_acceleration = speed * self.speed_share

        def is_sent() -> bool:
            futures.append(self._planner.plan_async(start_joint_state=start, wait_for_server_timeout_sec=0.0, **goal))
            return futures[-1] is not None

        yield from service.found()
        if not (yield from until(is_sent, timeout)):
            raise Failure("no_server", f"pymoveit2 cannot reach {service.name}", recoverable=False)
        return (yield from service.reply(futures[-1], timeout + self._moveit.planning_time))

    def follow(self, trajectory: Any) -> Steps[None]:
        goal = ExecuteTrajectory.Goal()
        goal.trajectory.joint_trajectory = trajectory
        # move_group may accept a cancel and move on; the event is what stops it.
        result = yield from self._execute.call(goal, "no_path", lambda: self._events.publish(String(data="stop")))
        if result.error_code.val != MoveItErrorCodes.SUCCESS:
            raise Failure("no_path", f"MoveIt did not complete the motion (code {result.error_code.val})")
        yield from self._joints.newer()

    def _target(self, base: Pose, tool: Pose) -> Any:
        return stamped(base.inverse() @ tool @ self._offset.inverse(), self._link.config.frames.base)

    def _state(self, angles: Sequence[float], opening: float | None = None) -> Any:
        state = JointState(name=list(self._config.joints), position=list(map(float, angles)))
        if opening is not None and (gripper := self._link.config.gripper):
            state.name.append(gripper.joint)
            state.position.append(position_for(gripper, opening))
        return state

    def _in_order(self, names: Sequence[str], angles: Sequence[float]) -> list[float]:
        return [angles[list(names).index(joint)] for joint in self._config.joints]
