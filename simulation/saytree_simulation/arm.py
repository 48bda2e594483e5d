"""The right arm and the torso."""

from collections.abc import Sequence

import numpy as np

from saytree_behavior_lib.capabilities import Failure, Handle, Posture, Reach
from saytree_behavior_lib.poses import Array, Pose, Stance
from saytree_simulation import dagana
from saytree_simulation.centauro import (
    ARM,
    BASE,
    CARRY_YAW,
    CLAW,
    JOINTS,
    REACHING,
    TILT,
    TORSO,
    WORKSPACE,
    posture_angles,
    robot_spec,
)
from saytree_simulation.collision_model import CLOSE_BERTH, WIDE_BERTH
from saytree_simulation.commands import Work
from saytree_simulation.faults import Faults
from saytree_simulation.gripper import read_grip
from saytree_simulation.kinematics import Kinematics, between
from saytree_simulation.motion import Motion
from saytree_simulation.paths import find_path
from saytree_simulation.trajectory import Limits, follow, limits_of

LIMITS = limits_of(ARM)
LOADED_LIMITS = Limits(np.full(len(ARM), LIMITS.speed.min()), LIMITS.acceleration)
"""The wrist could turn fast enough to throw what the claw holds."""
WEDGE_ANGLE, WEDGE_SHARE = 0.85, 0.6
"""Jaws spread further than this hold their load by its edges, and the arm then moves at this share of its speed."""
STRAIGHT_LIMITS = Limits(speed=np.append(LIMITS.speed, 0.15), acceleration=np.append(LIMITS.acceleration, 1.0))
"""Of the joints, and of the tool along its line."""
RESOLUTION = 0.04
"""Radians between the configurations that a free motion is checked at."""
LINE_STEP = 0.02
MAX_JUMP = 0.35
"""Radians that a joint may turn in one step along a line. More means a singularity."""
OPTIONS_A_TICK = 10
TORSO_TURNS = {Posture.HOME: (0.0,), Posture.CHEST: (0.0, -0.2, -0.4, -0.6)}


class RightArm:
    workspace: Sequence[Stance] = WORKSPACE

    def __init__(self, motion: Motion, faults: Faults) -> None:
        self._motion = motion
        self._faults = faults
        self._kinematics = Kinematics(robot_spec(moving=[JOINTS[index] for index in ARM]), dagana.TOOL)

    @property
    def motion(self) -> Motion:
        return self._motion

    @property
    def faults(self) -> Faults:
        return self._faults

    def tool_pose(self) -> Pose:
        return self._motion.model.site_pose(dagana.TOOL, self._motion.servos.angles)

    def posture(self) -> Posture | None:
        return self._motion.posture()

    def assume(self, posture: Posture) -> Handle[None]:
        return self._motion.queue.submit(self._assume(posture))

    def move_to(self, pose: Pose) -> Handle[None]:
        return self._motion.queue.submit(self._move_to(pose))

    def move_straight(self, pose: Pose) -> Handle[None]:
        return self._motion.queue.submit(self._move_straight(pose))

    def first_feasible(self, options: Sequence[Reach]) -> Handle[Reach | None]:
        return self._motion.queue.submit(self._first_feasible(options))

    def _assume(self, posture: Posture) -> Work[None]:
        # By a surface, a load at the chest may stick out into what stands there, unless the torso turns away.
        choices = [np.append(turn, posture_angles(posture)[1:]) for turn in TORSO_TURNS[posture]]
        angles = max(choices, key=lambda angles: min(self._motion.clearance(ARM, angles), 0.75 * WIDE_BERTH))
        if posture is Posture.CHEST and self._can_carry(angles):
            angles[0] = CARRY_YAW
        if self.posture() is not posture and self._motion.clearance(ARM, angles) < 0:
            raise Failure("no_path", f"something is in the way of the {posture.value} posture")
        yield from self._move_joints(angles)
        if posture is Posture.HOME:
            tilt = np.array([[self._motion.servos.targets[TILT]], [0.0]])
            yield from follow(self._motion.servos, [TILT], tilt, limits_of([TILT]))

    def _can_carry(self, chest: Array) -> bool:
        """Whether to turn a load away from above the knee. A torso that has come to a surface unturned stays so."""
        motion = self._motion
        may_turn = self.posture() is None or motion.servos.targets[TORSO] > CARRY_YAW - 0.01
        if not (may_turn and chest[0] == 0 and read_grip(motion.servos).holding):
            return False
        turns = (np.append(yaw, chest[1:]) for yaw in np.linspace(0, CARRY_YAW, 8))
        return all(motion.clearance(ARM, angles) >= 0.75 * WIDE_BERTH for angles in turns)

    def _move_to(self, pose: Pose) -> Work[None]:
        goal = self._solve(pose, self._now())
        if goal is None:
            raise Failure("unreachable", f"the claw cannot reach {_spelled(pose)}")
        yield from self._move_joints(goal[ARM])

    def _move_joints(self, goal: Array) -> Work[None]:
        motion, start = self._motion, self._motion.servos.targets[ARM]
        bounds = self._kinematics.lower, self._kinematics.upper
        is_free = motion.keeps_clear(ARM, start, goal)
        path = find_path(start, goal, bounds=bounds, is_free=is_free, resolution=RESOLUTION, rng=motion.rng)
        if path is None:
            raise Failure("no_path", "the arm has no free path")
        grip = read_grip(motion.servos)
        share = WEDGE_SHARE if grip.holding and grip.angle > WEDGE_ANGLE else 1.0
        yield from follow(motion.servos, ARM, path, LOADED_LIMITS if grip.holding else LIMITS, lambda: share)

    def _move_straight(self, pose: Pose) -> Work[None]:
        start = self._now()
        tool = self._motion.model.site_pose(dagana.TOOL, start)
        line = self._line(start, pose, np.minimum(self._motion.model.gaps(start) - CLOSE_BERTH, 0))
        if line is None:
            raise Failure("unreachable", f"the claw cannot move straight to {_spelled(pose)}")
        if not self._faults.stalls_arm(tool, pose):
            travelled = np.linspace(0, np.linalg.norm(pose.position - tool.position), len(line))
            yield from follow(self._motion.servos, ARM, np.column_stack([line[:, ARM], travelled]), STRAIGHT_LIMITS)

    def _first_feasible(self, options: Sequence[Reach]) -> Work[Reach | None]:
        for tried, option in enumerate(options, start=1):
            if self._allows(option):
                return option
            if tried % OPTIONS_A_TICK == 0:
                yield
        return None

    def _allows(self, reach: Reach) -> bool:
        configuration = self._motion.configuration(BASE + ARM, np.append(reach.stance, posture_angles(Posture.CHEST)))
        if self._motion.model.clearance(configuration) < WIDE_BERTH / 2:
            return False
        configuration[CLAW] = dagana.angle_for(reach.opening)
        start = self._solve(reach.path[0], configuration)
        for pose in reach.path[1:]:
            line = None if start is None else self._line(start, pose, CLOSE_BERTH)
            start = None if line is None else line[-1]
        return start is not None

    def _now(self) -> Array:
        return self._motion.configuration(ARM, self._motion.servos.targets[ARM])

    def _solve(self, pose: Pose, configuration: Array) -> Array | None:
        """The configuration with the arm moved to a pose. It starts from fixed angles, so a check foretells a move."""
        in_base = Stance(*configuration[BASE]).pose.inverse() @ pose
        solved = configuration.copy()
        for start in REACHING:
            if (angles := self._kinematics.solve(in_base, np.array(start))) is not None:
                solved[ARM] = angles
                if self._motion.model.clearance(solved) >= WIDE_BERTH / 2:
                    return solved
        return None

    def _line(self, start: Array, goal: Pose, berth: Array | float) -> Array | None:
        """The configurations that take the tool straight to a pose, or None if one is out of reach or too close."""
        from_map = Stance(*start[BASE]).pose.inverse()
        line = [start]
        for pose in between(self._motion.model.site_pose(dagana.TOOL, start), goal, LINE_STEP):
            angles = self._kinematics.solve(from_map @ pose, line[-1][ARM])
            if angles is None or np.abs(angles - line[-1][ARM]).max() > MAX_JUMP:
                return None
            line.append(start.copy())
            line[-1][ARM] = angles
            if (self._motion.model.gaps(line[-1]) < berth).any():
                return None
        return np.array(line)


def _spelled(pose: Pose) -> str:
    return "({:.2f}, {:.2f}, {:.2f})".format(*pose.position)
