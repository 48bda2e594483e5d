"""What each pixel of a fixed camera sees. Only the pixels near something that has moved are cast again."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from saytree_behavior_lib.poses import Array, Pose
from saytree_perception.frame import Pinhole
from saytree_simulation.rays import cast

FAR = 1e3
"""The depth of a pixel that sees nothing."""
_STILL = 1e-3


class Caster:
    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, lens: Pinhole, pose: Pose, groups: NDArray[np.bool_]
    ) -> None:
        self.lens, self.pose = lens, pose
        shape = (lens.height, lens.width)
        self.geoms, self.depth, self.normals = np.zeros(shape, np.int32), np.zeros(shape), np.zeros((*shape, 3))
        self.model, self.data, self._groups = model, data, groups
        self._rays = lens.rays(*np.indices(shape)) @ pose.rotation.T
        self._cast_at: Array | None = None

    def points(self, pixels: NDArray[np.bool_]) -> Array:
        return np.asarray(self.pose.position + self._rays[pixels] * self.depth[pixels, np.newaxis])

    def cast(self) -> NDArray[np.bool_]:
        """Bring the pixels up to date, and say which may have changed."""
        stale = self._stale()
        if stale.any():
            geoms, depth, self.normals[stale] = cast(self, self.pose.position, self._rays[stale], self._groups)
            self.geoms[stale], self.depth[stale] = geoms.clip(min=0), np.where(geoms < 0, FAR, depth)
        return stale

    def _stale(self) -> NDArray[np.bool_]:
        now = np.hstack([self.data.geom_xpos, self.data.geom_xmat])
        stale = np.full(self.depth.shape, self._cast_at is None)
        if self._cast_at is None:
            self._cast_at = now
        for geom in np.flatnonzero(np.abs(now - self._cast_at).max(axis=1) > _STILL):
            for centre in (self._cast_at[geom, :3], now[geom, :3]):
                local, radius = self.pose.to_local(centre), self.model.geom_rbound[geom]
                if local[2] > 2 * radius:
                    (row, column), half = self.lens.pixel(local), int(1.1 * self.lens.focal * radius / local[2]) + 2
                    stale[max(row - half, 0) : max(row + half, 0), max(column - half, 0) : max(column + half, 0)] = True
            self._cast_at[geom] = now[geom]
        return stale
