"""Colour and depth by ray casting, which needs no graphics library."""

import mujoco
import numpy as np

from saytree_behavior_lib.poses import Pose
from saytree_perception.frame import Frame, Pinhole
from saytree_simulation.centauro import CAMERA, HOUSING_GROUP
from saytree_simulation.models import site_pose
from saytree_simulation.rays import Scenery, cast_picture

D435 = Pinhole(width=424, height=240, focal=308.0)
"""The colour stream of a RealSense D435 at its lowest wide setting: 69 by 42 degrees."""
MAX_DEPTH = 5.0
COLOUR_NOISE = 2.0
_LIGHT = np.array([0.36, 0.48, 0.8])


class Camera:
    def __init__(self, physics: Scenery, rng: np.random.Generator, lens: Pinhole = D435) -> None:
        self._physics = physics
        self._rng = rng
        self._lens = lens
        self._rays = lens.rays(*np.indices((lens.height, lens.width)))
        self._groups = np.arange(mujoco.mjNGROUP) != HOUSING_GROUP

    def capture(self, pose: Pose | None = None) -> Frame:
        """A noisy frame from the head, or from an optical frame anywhere in the map."""
        pose = pose or site_pose(self._physics.data, CAMERA)
        geoms, depth, normals = cast_picture(self._physics, pose.position, self._rays @ pose.rotation.T, self._groups)
        shade = np.where(geoms < 0, 0, 255 * (0.78 + 0.22 * (normals @ _LIGHT))).astype(np.float32)
        colour = self._physics.model.geom_rgba[:, :3].take(geoms, axis=0) * shade[..., np.newaxis]
        colour += COLOUR_NOISE * self._rng.standard_normal(colour.shape, dtype=np.float32)
        too_far = (geoms < 0) | (depth > MAX_DEPTH)
        depth += (0.0005 + 0.001 * depth**2) * self._rng.standard_normal(depth.shape)
        depth[too_far] = np.inf
        return Frame(colour.clip(0, 255).astype(np.uint8), depth, self._lens, pose)
