"""The UR5 and its roller."""

from collections.abc import Callable

import numpy as np

from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation.commands import Queue, Work
from saytree_simulation.husky.model import ARM, ROLLER, STOWED, TOOL, UNFOLDED, arm_spec
from saytree_simulation.kinematics import Kinematics, between
from saytree_simulation.physics import Servos
from saytree_simulation.trajectory import Limits, follow

JOINT_SPEED, JOINT_ACCELERATION = 1.2, 12.0
TOOL_ACCELERATION = 5.0
TIME_ACCELERATION = 40.0
LINE_STEP = 0.08
MAX_JUMP = 0.6
"""Radians that a joint may turn in one step along a line. More means a singularity."""
FORCE_NOISE = 0.3


class RollerArm:
    roller = ROLLER

    def __init__(self, queue: Queue, servos: Servos, load: Callable[[], float], rng: np.random.Generator) -> None:
        self.share = 1.0
        self._queue = queue
        self._servos = servos
        self._load = load
        self._rng = rng
        self.kinematics = Kinematics(arm_spec(), TOOL)

    def roller_pose(self) -> Pose:
        return self.kinematics.tool_pose(self._servos.angles[ARM])

    def force(self) -> float:
        return self._load() + FORCE_NOISE * self._rng.standard_normal()

    def is_stowed(self) -> bool:
        return bool(np.abs(self._servos.angles[ARM] - STOWED).max() < 0.02)

    def stow(self) -> Handle[None]:
        return self._queue.submit(self._move_joints(STOWED))

    def unfold(self) -> Handle[None]:
        return self._queue.submit(self._move_joints(UNFOLDED))

    def move_straight(self, pose: Pose, speed: float) -> Handle[None]:
        return self._queue.submit(self._move_straight(pose, speed))

    def limit_speed(self, share: float) -> None:
        self.share = min(share, 1.0)

    def plan_line(self, start: Array, goal: Pose) -> Array | None:
        """The angles that take the roller straight to a pose, or None if it cannot get there."""
        line = [start]
        for pose in between(self.kinematics.tool_pose(start), goal, LINE_STEP):
            # Carrying on as in the last step is a better first guess, and saves iterations.
            angles = self.kinematics.solve(pose, 2 * line[-1] - line[max(-2, -len(line))])
            if angles is None or np.abs(angles - line[-1]).max() > MAX_JUMP:
                return None
            line.append(angles)
        return np.array(line)

    def timed(self, path: Array) -> Array:
        """With a last column of seconds, at the joints' full speed. Like MoveIt, it ignores the roller's."""
        spans = np.maximum(np.abs(np.diff(path, axis=0)).max(axis=1) / JOINT_SPEED, 1e-4)
        return np.column_stack([path, np.append(0, np.cumsum(spans))])

    def execute(self, trajectory: Array) -> Handle[None]:
        """Follow a path that has a last column of seconds, and never run ahead of them."""
        return self._queue.submit(self._follow(trajectory, 1.0, TIME_ACCELERATION))

    def _move_joints(self, goal: Array) -> Work[None]:
        yield from self._follow(np.column_stack([[self._servos.targets[ARM], goal], [0, 0]]), 1.0, TOOL_ACCELERATION)

    def _move_straight(self, goal: Pose, speed: float) -> Work[None]:
        start = self._servos.targets[ARM]
        if (line := self.plan_line(start, goal)) is None:
            raise Failure("unreachable", "the roller cannot reach ({:.2f}, {:.2f}, {:.2f})".format(*goal.position))
        length = np.linalg.norm(goal.position - self.kinematics.tool_pose(start).position)
        yield from self._follow(np.column_stack([line, np.linspace(0, length, len(line))]), speed, TOOL_ACCELERATION)

    def _follow(self, path: Array, speed: float, acceleration: float) -> Work[None]:
        """The limits given are those of the path's last column, which only bounds the pace."""
        limits = Limits(
            speed=self.share * np.append(np.full(len(ARM), JOINT_SPEED), speed),
            acceleration=np.append(np.full(len(ARM), JOINT_ACCELERATION), acceleration),
        )
        yield from follow(self._servos, ARM, path, limits)
