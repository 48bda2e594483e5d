"""Casting rays from one point into a MuJoCo scene."""

from typing import Any, NamedTuple, Protocol

import mujoco
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from saytree_behavior_lib.poses import Array

CELL = 4
"""Pixels. A speck that is smaller, alone before a flat face, may be overlooked."""


class Scenery(Protocol):
    model: mujoco.MjModel
    data: mujoco.MjData


class Hits(NamedTuple):
    geoms: NDArray[np.int32]
    """Negative where a ray meets nothing."""
    depth: Array
    """In units of each ray's length."""
    normals: Array


def cast(scenery: Scenery, origin: Array, rays: Array, groups: NDArray[np.bool_]) -> Hits:
    """What each ray meets first, among the geoms of the groups that are True."""
    shape, count = rays.shape[:-1], rays.size // 3
    geoms, depth, normals = np.empty(shape, np.int32), np.empty(shape), np.zeros(rays.shape)
    scene = scenery.model, scenery.data, origin, rays.ravel(), groups.astype(np.uint8)
    mujoco.mj_multiRay(*scene, True, -1, geoms.ravel(), depth.ravel(), normals.ravel(), count, mujoco.mjMAXVAL)
    return Hits(geoms, depth, normals)


def cast_picture(scenery: Scenery, origin: Array, rays: Array, groups: NDArray[np.bool_]) -> Hits:
    """The same for rows and columns of rays. Most of a picture is flat faces, whose planes give the depth at once."""
    height, width, _ = rays.shape
    corners = rays[np.ix_(*(np.append(np.arange(0, size, CELL), size - 1) for size in (height, width)))]
    coarse = cast(scenery, origin, corners, groups)
    # Meshes are the slowest to hit, and only the robot is made of them, so a gentle curve of one counts as flat.
    least = np.where(scenery.model.geom_type[coarse.geoms[:-1, :-1]] == mujoco.mjtGeom.mjGEOM_MESH, 0.9, 1 - 1e-9)
    is_flat = np.ones(least.shape, bool)
    for other in (np.s_[1:, :-1], np.s_[:-1, 1:], np.s_[1:, 1:]):
        is_level = np.einsum("...i,...i", coarse.normals[:-1, :-1], coarse.normals[other]) > least
        is_flat &= (coarse.geoms[:-1, :-1] == coarse.geoms[other]) & (is_level | (coarse.geoms[other] < 0))

    def spread(cells: NDArray[Any]) -> NDArray[Any]:
        return np.ascontiguousarray(cells.repeat(CELL, 0)[:height].repeat(CELL, 1)[:, :width])

    geoms, normals = spread(coarse.geoms), spread(coarse.normals)
    offsets = spread(coarse.depth * np.einsum("...i,...i", corners, coarse.normals))
    with np.errstate(invalid="ignore", divide="ignore"):
        depth = offsets / np.einsum("...i,...i", rays, normals)
    # A corner may poke into a cell between its four rays, so the neighbours of an uneven cell are cast too.
    uneven = spread(ndimage.binary_dilation(~is_flat))
    geoms[uneven], depth[uneven], normals[uneven] = cast(scenery, origin, rays[uneven], groups)
    return Hits(geoms, depth, normals)
