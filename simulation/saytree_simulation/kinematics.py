"""Inverse kinematics of an arm, in the frame of the base."""

from collections.abc import Iterator

import mink
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation.commands import heed_cancel
from saytree_simulation.models import site_pose

POSITION_TOLERANCE = 0.0005
ANGLE_TOLERANCE = 0.004
MAX_ITERATIONS = 25
MAX_STEP = 0.5
"""Radians an iteration. Longer steps jump to another branch."""


class Kinematics:
    def __init__(self, spec: mujoco.MjSpec, tool: str) -> None:
        """`spec` has only the arm's joints, and `tool` names a site in it."""
        for element in (*spec.geoms, *spec.meshes):
            spec.delete(element)
        model = spec.compile()
        self.lower, self.upper = model.jnt_range.T
        self._configuration = mink.Configuration(model)
        self._tool = tool
        self._task = mink.FrameTask(tool, "site", position_cost=1.0, orientation_cost=0.3, lm_damping=0.05)
        self._limits = [mink.ConfigurationLimit(model, min_distance_from_limits=0.02)]

    def tool_pose(self, angles: Array) -> Pose:
        self._configuration.data.qpos = angles
        mujoco.mj_kinematics(self._configuration.model, self._configuration.data)
        return site_pose(self._configuration.data, self._tool)

    def solve(self, tool: Pose, start: Array) -> Array | None:
        """The angles near `start` that put the tool at a pose, or None."""
        heed_cancel()
        self._task.set_target(
            mink.SE3.from_rotation_and_translation(mink.SO3.from_matrix(tool.rotation), tool.position)
        )
        self._configuration.update(np.clip(start, self.lower + 0.02, self.upper - 0.02))
        previous = np.inf
        for _ in range(MAX_ITERATIONS):
            position_error, angle_error = np.linalg.norm(
                self._task.compute_error(self._configuration).reshape(2, 3), axis=1
            )
            if position_error < POSITION_TOLERANCE and angle_error < ANGLE_TOLERANCE:
                return np.array(self._configuration.q)
            error = position_error + 0.3 * angle_error
            if 0.97 * previous < error <= previous:
                break  # stuck at a joint limit or at full stretch
            previous = error
            step = mink.solve_ik(self._configuration, [self._task], 1.0, "daqp", damping=1e-5, limits=self._limits)
            self._configuration.integrate_inplace(step, min(1.0, MAX_STEP / max(np.abs(step).max(), 1e-9)))
        return None


def between(start: Pose, goal: Pose, spacing: float) -> Iterator[Pose]:
    """Evenly spaced poses after the start, up to the goal."""
    shift, turn = goal.position - start.position, Rotation.from_matrix(goal.rotation @ start.rotation.T).as_rotvec()
    steps = int(max(np.linalg.norm(shift), 0.2 * np.linalg.norm(turn)) / spacing + 0.9) or 1
    shares = np.linspace(0, 1, steps + 1)[1:]
    for share, turned in zip(shares, Rotation.from_rotvec(np.outer(shares, turn)).as_matrix(), strict=True):
        yield Pose(start.position + share * shift, turned @ start.rotation)
