"""A paint roller on an arm under MoveIt 2, with a force sensor behind it."""

import numpy as np

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Handle, Roller
from saytree_behavior_lib.painting.routines.rolling import LOST_CONTACT
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.commands import require_share
from saytree_robot_bridges.config import PainterConfig
from saytree_robot_bridges.force import ForceSensor
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import angle_between, placed
from saytree_robot_bridges.moveit import MoveItArm
from saytree_robot_bridges.pacing import Pacer
from saytree_robot_bridges.sensors import JointStates, problem_of
from saytree_robot_bridges.transforms import Transforms

MAX_OFFSET, MAX_TURN = 0.02, 0.05
"""Metres and radians by which the roller may miss where it was sent."""
RETREAT_ALLOWANCE = 5.0
"""Newtons by which a force that is past the limit may still grow while the roller draws back."""
STRAIGHT_BACK = 0.95
"""The share of a retreat that leads away from the wall."""


class MoveItPainter:
    """Its poses are in the base frame lowered to the floor, from which the map measures a wall's heights too."""

    def __init__(
        self, link: Link, config: PainterConfig, arm: MoveItArm, transforms: Transforms, joints: JointStates
    ) -> None:
        assert link.config.arm is not None
        assert link.config.arm.moveit is not None
        self.roller = Roller(**dict(config.roller))
        self._link = link
        self._config = config
        self._arm = arm
        self._transforms = transforms
        self._joints = joints
        self._stowed = link.config.arm.moveit.chest
        self._tool_frame = link.config.arm.tool_frame
        self._offset = placed(config.offset)
        self._sensor = ForceSensor(link, config.force, transforms, self._tool_frame)
        self._pacer = Pacer(link, link.config.arm.moveit.prefix, self._tool_frame)
        link.needs.append(Need("force at rest", lambda: problem_of(self._check_zero)))

    def roller_pose(self) -> Pose:
        flange = self._transforms.pose(self._tool_frame, self._link.config.frames.base)
        return flange.raised(self._config.base_height) @ self._offset

    def force(self) -> float:
        return -float(self._sensor.read() @ self._offset.rotation[:, 0])

    def is_stowed(self) -> bool:
        return self._arm.is_at(self._stowed)

    def stow(self) -> Handle[None]:
        return self._guarded(self._to_rest(self._arm.move_joints(self._stowed, "stowed")), self.roller.max_force)

    def unfold(self) -> Handle[None]:
        return self._guarded(self._unfold(), self.roller.max_force)

    def move_straight(self, pose: Pose, speed: float) -> Handle[None]:
        way, limit = self.roller_pose().to_local(pose.position), self.roller.max_force
        if -way[0] > STRAIGHT_BACK * np.linalg.norm(way):  # or a roller that pressed too hard could never let go
            limit = max(limit, self._load() + RETREAT_ALLOWANCE)
        return self._guarded(self._move_straight(pose, min(speed, self._config.max_speed)), limit)

    def limit_speed(self, share: float) -> None:
        self._arm.speed_share = require_share(share)

    def _guarded(self, motion: Steps[None], limit: float) -> Handle[None]:
        """The limit is on the whole force, since a roller that snags is pushed sideways."""

        def check() -> None:
            self.is_stowed()  # raises if the joints' states are stale
            if (load := self._load()) > limit:
                raise Failure("force", f"the roller met {load:.0f} N, and its limit is {self.roller.max_force:g} N")

        return self._link.motions.submit(motion, check)

    def _unfold(self) -> Steps[None]:
        yield from self._to_rest(self._arm.move_joints(self._config.unfolded, "unfolded"))
        if miss := self._miss(Pose(np.array(self.roller.ready))):
            message = f"unfolded, the roller is {miss} from `ready`; correct `painter` in the robot's file"
            raise Failure("misconfigured", message, recoverable=False)
        self._feel_nothing()

    def _move_straight(self, pose: Pose, speed: float) -> Steps[None]:
        line = yield from self._arm.plan_contact(pose.raised(-self._config.base_height) @ self._offset.inverse())
        if line is None:
            raise Failure("unreachable", "the roller cannot reach ({:.2f}, {:.2f}, {:.2f})".format(*pose.position))
        yield from self._pacer.slow_down(line, speed * self._arm.speed_share)
        yield from self._to_rest(self._arm.follow(line))
        if miss := self._miss(pose):
            raise Failure("no_path", f"MoveIt reported success with the roller {miss} from its goal")

    def _to_rest(self, motion: Steps[None]) -> Steps[None]:
        """MoveIt answers while the arm is still braking, and what has been painted is read from where it stops."""
        try:
            yield from motion
        except Failure as failure:
            if failure.cause in ("canceled", "force"):
                yield from self._joints.stillness()
            raise
        yield from self._joints.stillness()

    def _miss(self, goal: Pose) -> str:
        here = self.roller_pose()
        offset, turn = float(np.linalg.norm(here.position - goal.position)), angle_between(here, goal)
        return f"{offset:.2f} m and {turn:.2f} rad" if offset > MAX_OFFSET or turn > MAX_TURN else ""

    def _load(self) -> float:
        return float(np.linalg.norm(self._sensor.read()))

    def _check_zero(self) -> None:
        if self.is_stowed():
            self._feel_nothing()

    def _feel_nothing(self) -> None:
        """A sensor that is not zeroed would report a wall in mid-air, and strokes that were never painted."""
        if abs(force := self.force()) > LOST_CONTACT * self.roller.press:
            message = f"{self._sensor.name} shows {force:.0f} N on a roller that should be free; clear it, or zero it"
            raise Failure("force", message, recoverable=False)
