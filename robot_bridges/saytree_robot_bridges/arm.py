"""What the bridges to an arm have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Handle, Posture, Reach
from saytree_behavior_lib.poses import Pose, Stance
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import placed, stance_of
from saytree_robot_bridges.obstacles import Obstacles
from saytree_robot_bridges.sensors import JointStates
from saytree_robot_bridges.transforms import Transforms

SAMPLE_STEP = 0.025


class BridgedArm(ABC):
    def __init__(
        self, link: Link, config: ArmConfig, transforms: Transforms, joints: JointStates, scene: Obstacles
    ) -> None:
        self.workspace: Sequence[Stance] = _samples(config)
        self.speed_share = 1.0
        """Of the configured speeds, for later motions."""
        self._link = link
        self._config = config
        self._transforms = transforms
        self._joints = joints
        self._scene = scene
        self._offset = placed(config.tool_offset)
        panning = link.config.head and link.config.head.pan
        self._panning_joint = panning.joint if panning else None
        joints.wanted += config.joints
        transforms.need(config.tool_frame, link.config.frames.base)

    def tool_pose(self) -> Pose:
        return self._transforms.in_map(self._config.tool_frame) @ self._offset

    def assume(self, posture: Posture) -> Handle[None]:
        return self._link.motions.submit(self._assume(posture), self._angles)

    def move_to(self, pose: Pose) -> Handle[None]:
        return self._link.motions.submit(self._move(pose, straight=False), self._angles)

    def move_straight(self, pose: Pose) -> Handle[None]:
        return self._link.motions.submit(self._move(pose, straight=True), self._angles)

    def first_feasible(self, options: Sequence[Reach]) -> Handle[Reach | None]:
        return self._link.motions.submit(self._first_feasible(options))

    def stow(self) -> Steps[None]:
        if self.posture() is None:
            yield from self._assume(Posture.CHEST)

    @abstractmethod
    def posture(self) -> Posture | None: ...

    @abstractmethod
    def _assume(self, posture: Posture) -> Steps[None]: ...

    @abstractmethod
    def _move(self, pose: Pose, *, straight: bool) -> Steps[None]: ...

    @abstractmethod
    def _allows(self, reach: Reach) -> Steps[bool]: ...

    def _first_feasible(self, options: Sequence[Reach]) -> Steps[Reach | None]:
        for option in options:
            if (yield from self._allows(option)):
                return option
        return None

    def _angles(self) -> list[float]:
        return self._joints.positions(*self._config.joints)

    def is_at(self, angles: Sequence[float]) -> bool:
        """A torso that also pans the head may be turned either way."""
        triples = zip(self._config.joints, self._angles(), angles, strict=True)
        tolerance = self._config.posture_tolerance
        return all(abs(now - wanted) < tolerance for joint, now, wanted in triples if joint != self._panning_joint)

    def _base_at(self, stance: Stance) -> Pose:
        """The base frame, were the robot to stand there."""
        base = self._transforms.base()
        return stance.pose @ stance_of(base).pose.inverse() @ base


def _samples(config: ArmConfig) -> list[Stance]:
    """The middle of the first lane is the best."""
    if not config.workspace:
        return []
    best = config.workspace[0]
    samples = [
        Stance(ahead, lane.left, lane.heading)
        for lane in config.workspace
        for ahead in np.arange(min(lane.ahead), max(lane.ahead) + 1e-6, SAMPLE_STEP).tolist()
    ]
    return sorted(samples, key=lambda tool: abs(tool.x - sum(best.ahead) / 2) + 0.1 * abs(tool.yaw - best.heading))
