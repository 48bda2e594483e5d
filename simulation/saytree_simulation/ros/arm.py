"""The simulated arm, with planning and moving apart, as they are on a real one."""

import numpy as np

from saytree_behavior_lib.capabilities import Handle
from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation import dagana
from saytree_simulation.arm import LIMITS, STRAIGHT_LIMITS, RightArm
from saytree_simulation.centauro import ARM, BASE
from saytree_simulation.collision_model import CLOSE_BERTH
from saytree_simulation.physics import TICK
from saytree_simulation.trajectory import Limits, follow

_TIMED = Limits(speed=np.append(LIMITS.speed, 1.0), acceleration=np.append(LIMITS.acceleration, 40.0))
"""With a last column of seconds, which keeps a motion from running ahead of its timing."""
HERE = 0.01


class PlanningArm(RightArm):
    """A trajectory is a row for each point: the angles of the arm, then the seconds from the start."""

    def solve(self, pose: Pose, configuration: Array) -> Array | None:
        return self._solve(pose, configuration)

    def plan_joints(self, goal: Array) -> Array:
        """Rehearse the motion on the set points, and put them back. Raises Failure."""
        servos = self.motion.servos
        start = servos.targets.copy()
        try:
            angles = [start[ARM], *(servos.targets[ARM] for _ in self._move_joints(goal))]
        finally:
            servos.targets[:] = start
        return np.column_stack([angles, TICK * np.arange(len(angles))])

    def plan_line(self, start: Array, goal: Pose, *, blind: bool = False) -> Array | None:
        """From where the arm is, a line may start in contact."""
        is_here = np.abs(start - self._now())[BASE + ARM].max() < HERE
        berth = min(0.0, self.motion.model.clearance(start) - CLOSE_BERTH) if is_here else CLOSE_BERTH
        line = self._line(start, goal, -np.inf if blind else berth)
        if line is None:
            return None
        tool = self.motion.model.site_pose(dagana.TOOL, start)
        if is_here and self.faults.stalls_arm(tool, goal):
            line = line[:1]
        length = max(float(np.linalg.norm(goal.position - tool.position)), HERE)
        return np.column_stack([line[:, ARM], np.linspace(0, length / STRAIGHT_LIMITS.speed[-1], len(line))])

    def execute(self, trajectory: Array) -> Handle[None]:
        return self.motion.queue.submit(follow(self.motion.servos, ARM, trajectory, _TIMED))
