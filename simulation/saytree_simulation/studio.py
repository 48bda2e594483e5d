"""Pictures of a finished run for people, from one fixed viewpoint, by casting rays. It works on its own copy."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from saytree_behavior_lib.poses import Array, Pose
from saytree_perception.frame import Pinhole
from saytree_simulation.caster import FAR, Caster
from saytree_simulation.husky.coats import CELL
from saytree_simulation.husky.physics import HuskyPhysics
from saytree_simulation.models import WALL_GROUP
from saytree_simulation.physics import ServoedModel

_SUN = np.array([0.3, -0.35, 0.89])
_FLOOR, _PAINT = np.array([0.9, 0.91, 0.93], np.float32), np.array([0.25, 0.6, 0.9], np.float32)
_GAMMA = 0.75
_SHADOW_MAP, _SHADOW_BIAS = 400, 0.02
_GHOST = 0.8
"""How much of the robot shows through a wall in front of it."""
_YAW = 2
"""Its index among the joints of either robot."""


class Moment(NamedTuple):
    joints: Array
    props: Array
    paint: Array
    """The middle of each painted cell of wall."""

    @classmethod
    def of(cls, physics: ServoedModel, paint: Sequence[Array]) -> "Moment":
        return cls(physics.data.qpos.copy(), physics.data.mocap_pos.copy(), np.vstack([np.empty((0, 3)), *paint]))


class Studio:
    """The viewpoint takes in all that moves in these moments."""

    def __init__(self, physics: ServoedModel, moments: Sequence[Moment], width: int, height: int) -> None:
        model = self._model = physics.model
        data = self._data = mujoco.MjData(model)
        self._colours = model.geom_rgba[:, :3] ** _GAMMA
        self._colours[model.geom_type == mujoco.mjtGeom.mjGEOM_PLANE] = _FLOOR
        # A painter is seen from behind, over the walls. A robot that grasps is seen from the side of its arm.
        is_painter, action = isinstance(physics, HuskyPhysics), self._action(moments)
        bearing, elevation = (-2.6, 0.85) if is_painter else (-1.15, 0.36)
        heading = bearing + np.median([moment.joints[_YAW] for moment in moments])
        lens, eye = _framing(action, np.array([np.cos(heading), np.sin(heading), np.tan(elevation)]), width, height)
        walls = (np.arange(mujoco.mjNGROUP) == WALL_GROUP) & is_painter
        self._eye, self._walls = Caster(model, data, lens, eye, ~walls), Caster(model, data, lens, eye, walls)
        self._sun = Caster(model, data, *_framing(action, _SUN, _SHADOW_MAP, _SHADOW_MAP, margin=1.4), ~walls)
        self._ambient, self._direct = np.zeros((2, height, width, 3), np.float32)
        self._sun_pixel, self._sun_depth = np.zeros((height, width), np.intp), np.zeros((height, width))
        self._bare_walls = np.add(*self._lights(self._walls, self._walls.cast())).reshape(height, width, 3)
        self._painted_walls, self._paint_count = self._bare_walls, 0

    def picture(self, moment: Moment) -> NDArray[np.uint8]:
        self._pose(moment)
        eye = self._eye
        changed = eye.cast()
        self._ambient[changed], self._direct[changed] = self._lights(eye, changed)
        self._place_in_sun(changed)
        self._sun.cast()
        is_lit = self._sun.depth.take(self._sun_pixel) > self._sun_depth
        colour = self._ambient + self._direct * ndimage.uniform_filter(is_lit.astype(np.float32), 5)[..., np.newaxis]
        if (hidden := self._walls.depth < eye.depth).any():
            shows = np.where(self._model.geom_bodyid[eye.geoms] > 0, np.float32(_GHOST), 0)
            colour += (hidden * (1 - shows))[..., np.newaxis] * (self._walls_at(moment) - colour)
        return np.asarray(colour.clip(max=255), np.uint8)

    def _pose(self, moment: Moment) -> None:
        self._data.qpos, self._data.mocap_pos = moment.joints, moment.props
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_comPos(self._model, self._data)

    def _action(self, moments: Sequence[Moment]) -> Array:
        """Points round the robot and the loose objects, wherever they go."""
        model, points = self._model, []
        loose = (model.body_weldid[model.geom_bodyid] > 0) & (model.body_mocapid[model.geom_bodyid] < 0)
        reach = model.geom_rbound[loose, np.newaxis].clip(max=0.2)
        for moment in moments:
            self._pose(moment)
            points += [self._data.geom_xpos[loose] + reach * way for way in (*np.eye(3), *-np.eye(3))]
        return np.vstack(points)

    def _lights(self, seen: Caster, pixels: NDArray[np.bool_]) -> tuple[Array, Array]:
        """The colour of these pixels in the shade, and what the sun adds."""
        normals, colours = seen.normals[pixels], 255 * self._colours[seen.geoms[pixels]]
        ambient = 0.5 + 0.22 * np.abs(normals @ seen.pose.rotation[:, 2]) + 0.18 * normals[:, 2]
        direct = 0.24 * (normals @ _SUN).clip(min=0)
        return colours * ambient[:, np.newaxis].astype("f"), colours * direct[:, np.newaxis].astype("f")

    def _place_in_sun(self, pixels: NDArray[np.bool_]) -> None:
        """Find where these pixels lie in the shadow map. Beyond its edge nothing is in shadow."""
        local = self._sun.pose.to_local(self._eye.points(pixels) + _SHADOW_BIAS * self._eye.normals[pixels])
        spots = np.rint(self._sun.lens.focal * local[:, :2] / local[:, 2:].clip(min=1e-3) + (_SHADOW_MAP - 1) / 2)
        inside = ((spots >= 0) & (spots < _SHADOW_MAP)).all(axis=1)
        self._sun_pixel[pixels] = inside * (spots @ (1, _SHADOW_MAP))
        self._sun_depth[pixels] = inside * (local[:, 2] - _SHADOW_BIAS)

    def _walls_at(self, moment: Moment) -> Array:
        if len(moment.paint) != self._paint_count:
            on_wall = self._walls.depth < FAR
            gaps, _ = KDTree(moment.paint).query(self._walls.points(on_wall), distance_upper_bound=0.75 * CELL)
            on_wall[on_wall] = np.isfinite(gaps)
            self._painted_walls, self._paint_count = self._bare_walls.copy(), len(moment.paint)
            self._painted_walls[on_wall] *= _PAINT
        return np.asarray(self._painted_walls)


def _framing(points: Array, towards: Array, width: int, height: int, margin: float = 1.04) -> tuple[Pinhole, Pose]:
    """A camera that lies in the direction `towards` from the points, and shows them all."""
    ahead = -towards / np.linalg.norm(towards)
    right = np.cross(ahead, [0, 0, 1]) / math.hypot(*ahead[:2])
    rotation = np.column_stack([right, np.cross(ahead, right), ahead])
    low, high = (points @ rotation).min(axis=0), (points @ rotation).max(axis=0)
    pose = Pose(rotation @ (low + high) / 2 - 2 * np.linalg.norm(high - low) * ahead, rotation)
    local = pose.to_local(points)
    spread = np.abs(local[:, :2] / local[:, 2:]).max(axis=0)
    return Pinhole(width, height, float((np.array([width, height]) / spread).min()) / (2 * margin)), pose
