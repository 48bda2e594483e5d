"""An arm through CartesI/O's ReachPose, with XBot2's homing. Neither plans, so the tool's way is checked here."""

from itertools import pairwise

import numpy as np

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Posture, Reach
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.arm import BridgedArm
from saytree_robot_bridges.clients import Action
from saytree_robot_bridges.commands import until
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import angle_between, interface, placed, pose_message
from saytree_robot_bridges.obstacles import OBJECT, Obstacles
from saytree_robot_bridges.sensors import JointStates
from saytree_robot_bridges.switch import Switch
from saytree_robot_bridges.transforms import Transforms

BERTH = 0.04
"""Metres between the tool, or what it holds, and an obstacle during a free motion."""
GRIPPER_LENGTH = 0.25
DETOURS = (0.1, 0.2, 0.3)
"""Heights above the higher end at which a free motion may cross."""
CHECK_STEP = 0.02
BEYOND_WORKSPACE = 0.1
AT_CHEST = (0.03, 0.15)
"""Metres and radians."""
SHORTEST_S = 0.5
HOMING_TIMEOUT_S = 30.0


class CartesioArm(BridgedArm):
    def __init__(
        self, link: Link, config: ArmConfig, transforms: Transforms, joints: JointStates, scene: Obstacles
    ) -> None:
        super().__init__(link, config, transforms, joints, scene)
        assert config.cartesio is not None
        self._cartesio = config.cartesio
        self._kind = interface(self._cartesio.type)
        self._reach = Action(link, self._kind, self._cartesio.reach)
        self._homing = Switch(link, self._cartesio.homing)
        self._chest = placed(self._cartesio.chest)
        self._furthest = max(np.hypot(tool.x, tool.y) for tool in self.workspace) + BEYOND_WORKSPACE
        transforms.need(self._cartesio.task_base, link.config.frames.base)

    def posture(self) -> Posture | None:
        if self.is_at(self._config.home):
            return Posture.HOME
        tool = self._transforms.pose(self._config.tool_frame, self._link.config.frames.base) @ self._offset
        errors = float(np.linalg.norm(tool.position - self._chest.position)), angle_between(tool, self._chest)
        return Posture.CHEST if np.less(errors, AT_CHEST).all() else None

    def _assume(self, posture: Posture) -> Steps[None]:
        if (now := self.posture()) is posture:
            return
        # Homing moves the joints blindly, so it too starts from the chest.
        if now is not Posture.CHEST:
            yield from self._follow(self._way(self._transforms.base() @ self._chest), self._cartesio.speed)
        if posture is Posture.HOME:
            try:
                yield from self._homing.turn_on()
                if not (yield from until(lambda: self.is_at(self._config.home), HOMING_TIMEOUT_S)):
                    raise Failure("no_path", f"homing did not reach the home posture in {HOMING_TIMEOUT_S:g} s")
                yield from self._joints.stillness()
            except Failure:
                yield from self._homing.turn_off()
                yield from self._joints.stillness()
                raise
            yield from self._homing.turn_off()

    def _move(self, pose: Pose, *, straight: bool) -> Steps[None]:
        base = self._transforms.base()
        if not self._is_in_reach(base, pose) or (straight and self._cuts_the_map(base, self.tool_pose(), pose)):
            raise Failure("unreachable", "the tool cannot reach ({:.2f}, {:.2f}, {:.2f})".format(*pose.position))
        if straight:
            yield from self._follow([pose], self._cartesio.straight_speed)
        else:
            yield from self._follow(self._way(pose), self._cartesio.speed)

    def _allows(self, reach: Reach) -> Steps[bool]:
        base = self._base_at(reach.stance)
        yield None
        return (
            all(self._is_in_reach(base, pose) for pose in reach.path)
            and self._gap(base, reach.path[0], reach.path[0]) > BERTH
            and not any(self._cuts_the_map(base, *ends) for ends in pairwise(reach.path))
        )

    def _is_in_reach(self, base: Pose, tool: Pose) -> bool:
        (ahead, left, _), (lowest, highest) = base.to_local(tool.position), self._cartesio.heights
        return bool(ahead > 0 and np.hypot(ahead, left) < self._furthest and lowest <= tool.position[2] <= highest)

    def _way(self, goal: Pose) -> list[Pose]:
        """Straight there, or else up, across and down."""
        base, start = self._transforms.base(), self.tool_pose()
        berth = min(BERTH, *(self._gap(base, end, end) - 0.002 for end in (start, goal)))
        top = max(start.position[2], goal.position[2])
        ways = [[goal]] + [
            [*(end.raised(top + rise - end.position[2]) for end in (start, goal)), goal]
            for rise in DETOURS
            if top + rise <= self._cartesio.heights[1]
        ]
        for way in ways if self._gap(base, goal, goal) > 0 else ():
            if all(self._gap(base, *ends) >= berth for ends in pairwise([start, *way])):
                return way
        raise Failure("no_path", "no simple way takes the tool past the obstacles")

    def _cuts_the_map(self, base: Pose, start: Pose, end: Pose) -> bool:
        tip = np.linspace(start.position, end.position, _steps(start, end))
        fixed = (each for name, each in self._scene.around(base).items() if not name.startswith(OBJECT))
        return any(each.distance(tip) < 0 for each in fixed)

    def _gap(self, base: Pose, start: Pose, end: Pose) -> float:
        """Between the obstacles and the line of the gripper, with what it holds. The rest of the arm is not checked."""
        points = [np.array([0, 0, -back]) for back in np.linspace(0, GRIPPER_LENGTH, 6)]
        if held := self._scene.held:
            corners = np.array(np.meshgrid(*[(-0.5, 0.5)] * 3)).reshape(3, -1).T * self._scene.bodies[held.name].size
            points += [held.in_tool.shifted(corner).position for corner in corners]
        first, last = ([pose.shifted(point).position for point in points] for pose in (start, end))
        swept = np.linspace(first, last, _steps(start, end))
        return min(each.distance(swept) for each in self._scene.around(base).values())

    def _follow(self, way: list[Pose], speed: float) -> Steps[None]:
        limits, into_task = self._cartesio, self._transforms.in_map(self._cartesio.task_base).inverse()
        spans = [
            max(np.linalg.norm(b.position - a.position) / speed, angle_between(a, b) / limits.turn_speed, SHORTEST_S)
            for a, b in pairwise([self.tool_pose(), *way])
        ]
        frames = [pose_message(into_task @ pose @ self._offset.inverse()) for pose in way]
        goal = self._kind.Goal(frames=frames, time=(np.cumsum(spans) / self.speed_share).tolist(), incremental=False)
        result = yield from self._reach.call(goal, "unreachable")
        # The server succeeds when the time is up, wherever the tool is.
        gap, angle = result.position_error_norm, abs(result.orientation_error_angle)
        if not (gap <= limits.max_position_error and angle <= limits.max_angle_error):
            raise Failure("unreachable", f"the tool ended {gap:.3f} m and {angle:.2f} rad from its target")
        yield from self._joints.newer()


def _steps(start: Pose, end: Pose) -> int:
    return int(np.linalg.norm(end.position - start.position) / CHECK_STEP) + 2
