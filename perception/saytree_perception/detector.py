"""Finding known objects in a frame: by their colour first, then by their shape."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from saytree_behavior_lib.capabilities import Sighting
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.poses import Array, Pose
from saytree_perception.frame import Frame
from saytree_perception.pose_fit import fit_pose

HUE_TOLERANCE = 0.08
"""Radians between two colours as vectors. Shading changes a colour's length, and not its direction."""
SHADING = (0.45, 1.15)
MIN_PIXELS = 20
PATCHES_TRIED = 3
MAX_COVERAGE = 1.5
"""Of the outline that the object should have. A larger patch is something else."""


def depth_noise(distance: float) -> float:
    """The standard deviation assumed of a stereo camera's depth, in metres."""
    return 0.001 + 0.001 * distance**2


@dataclass(frozen=True, slots=True)
class FrameView:
    frame: Frame
    sightings: dict[str, Sighting]

    def shows_empty(self, point: Array) -> bool:
        return self.frame.sees_past(point, margin=0.015)


def detect(frame: Frame, plan: FloorPlan) -> FrameView:
    """Every body of the plan that the frame shows, with its pose in the map."""
    colour = frame.colour.astype(np.float32)
    brightness = np.sqrt(np.einsum("...c,...c", colour, colour))
    sightings = {}
    for name, body in plan.bodies.items():
        length = max(float(np.linalg.norm(body.colour)), 1.0)
        along = colour @ (np.array(body.colour, dtype=np.float32) / length)
        alike = (along > np.cos(HUE_TOLERANCE) * brightness) & (SHADING[0] * length < along)
        alike &= (along < SHADING[1] * length) & np.isfinite(frame.depth)
        matches = (_match(body, points, frame, plan) for points in _patches(frame, alike, plan))
        if found := [sighting for sighting in matches if sighting]:
            sightings[name] = min(found, key=lambda sighting: sighting.error)
    return FrameView(frame, sightings)


def _patches(frame: Frame, mask: NDArray[np.bool_], plan: FloorPlan) -> Iterator[Array]:
    """The points of the largest connected patches of a mask, without those that the map explains."""
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    if len(rows) < MIN_PIXELS:
        return
    top, left = rows.min(), columns.min()
    labels = ndimage.label(mask[top : rows.max() + 1, left : columns.max() + 1])[0][rows - top, columns - left]
    sizes = np.bincount(labels)[1:]
    tried = 0
    for index in np.argsort(-sizes, kind="stable"):
        if sizes[index] < MIN_PIXELS or tried == PATCHES_TRIED:
            return
        points = frame.points(rows[labels == index + 1], columns[labels == index + 1])
        explained = _on_map(points, plan, frame.pose.position)
        # An object's own foot lies on the map too, and is worth keeping.
        if explained.mean() > 0.5:
            points = points[~explained]
        if len(points) >= MIN_PIXELS:
            tried += 1
            yield points


def _on_map(points: Array, plan: FloorPlan, camera: Array) -> NDArray[np.bool_]:
    tolerance = 3 * depth_noise(float(np.linalg.norm(points - camera, axis=1).mean()))
    explained = points[:, 2] < tolerance
    middle, spread = points[:, :2].mean(axis=0), np.ptp(points[:, :2], axis=0)
    for surface in plan.surfaces.values():
        is_near = math.dist(middle, surface.centre) < math.hypot(*spread) + math.hypot(*surface.size) / 2 + tolerance
        if is_near and surface.inset(points).max() > -tolerance:
            local = surface.pose.to_local(points)
            for solid in surface.solids:
                explained |= solid.distance(local) < tolerance
    return explained


def _match(body: Body, points: Array, frame: Frame, plan: FloorPlan) -> Sighting | None:
    camera, middle = frame.pose.position, np.median(points, axis=0)
    depth = float(frame.pose.to_local(middle)[2])
    noise, pixel = depth_noise(depth), depth / frame.lens.focal
    pose, residual = fit_pose(body, points, camera, plan.height_under(middle), noise)
    # A pixel off the optical axis covers less of a surface that faces the camera.
    area = len(points) * pixel**2 * depth / float(np.linalg.norm(middle - camera))
    coverage = area / _outline_area(body, pose, camera)
    if residual > 2 * noise + 0.002 or coverage > MAX_COVERAGE:
        return None
    hidden = max(0.0, 0.9 - coverage)
    confidence = (1 - hidden / 0.9) * noise / max(residual, noise)
    return Sighting(pose, error=noise + pixel + hidden * max(body.size), confidence=confidence)


def _outline_area(body: Body, pose: Pose, camera: Array) -> float:
    """Of the body's trunk, seen from the camera with nothing in the way."""
    towards = pose.to_local(camera)
    x, y, z = np.abs(towards) / np.linalg.norm(towards)
    length, width, height = 2 * body.solids[0].half_size
    if body.shape == "cylinder":
        return float(np.hypot(x, y) * width * height + z * np.pi * width**2 / 4)
    return float(x * width * height + y * length * height + z * length * width)
