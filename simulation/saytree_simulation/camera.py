"""Colour and depth by ray casting, which needs no graphics library."""

from typing import Protocol

import mujoco
import numpy as np

from saytree_behavior_lib.poses import Pose
from saytree_perception.frame import Frame, Pinhole
from saytree_simulation.centauro import CAMERA, HOUSING_GROUP
from saytree_simulation.models import site_pose

D435 = Pinhole(width=424, height=240, focal=308.0)
"""The colour stream of a RealSense D435 at its lowest wide setting: 69 by 42 degrees."""
MAX_DEPTH = 5.0
COLOUR_NOISE = 2.0
_LIGHT = np.array([0.36, 0.48, 0.8])


class Scenery(Protocol):
    model: mujoco.MjModel
    data: mujoco.MjData


class Camera:
    def __init__(self, physics: Scenery, rng: np.random.Generator, lens: Pinhole = D435) -> None:
        self._physics = physics
        self._rng = rng
        self._lens = lens
        self._rays = lens.rays(*np.indices((lens.height, lens.width))).reshape(-1, 3)
        self._groups = (np.arange(mujoco.mjNGROUP) != HOUSING_GROUP).astype(np.uint8)

    def capture(self, pose: Pose | None = None) -> Frame:
        """A noisy frame from the head, or from an optical frame anywhere in the map."""
        model, data, count = self._physics.model, self._physics.data, len(self._rays)
        pose = pose or site_pose(data, CAMERA)
        geoms, depth, normals = np.empty(count, np.int32), np.empty(count), np.empty((count, 3))
        # Distances come in units of each ray's length, and these rays end at a depth of 1.
        rays = (self._rays @ pose.rotation.T).ravel()
        mujoco.mj_multiRay(
            model,
            data,
            pose.position,
            rays,
            self._groups,
            True,
            -1,
            geoms,
            depth,
            normals.ravel(),
            count,
            mujoco.mjMAXVAL,
        )
        shade = np.where(geoms < 0, 0, 255 * (0.78 + 0.22 * normals @ _LIGHT)).astype(np.float32)
        colour = model.geom_rgba[:, :3].take(geoms, axis=0) * shade[:, np.newaxis]
        colour += COLOUR_NOISE * self._rng.standard_normal(colour.shape, dtype=np.float32)
        too_far = (geoms < 0) | (depth > MAX_DEPTH)
        depth += (0.0005 + 0.001 * depth**2) * self._rng.standard_normal(count)
        depth[too_far] = np.inf
        shape = (self._lens.height, self._lens.width)
        return Frame(colour.clip(0, 255).astype(np.uint8).reshape(*shape, 3), depth.reshape(shape), self._lens, pose)
