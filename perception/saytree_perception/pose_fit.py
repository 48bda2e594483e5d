"""The pose of a known shape, from points on its visible surface."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.poses import X_UP, Y_UP, Array, Pose, about_z

MAX_POINTS = 250
START_YAWS = np.linspace(0, 2 * np.pi, 32, endpoint=False)

_STANDING = np.eye(3)
_OTHER_WAYS_UP = (X_UP, X_UP.T, Y_UP, Y_UP.T, X_UP @ X_UP, about_z(np.pi / 2))


class Fit(NamedTuple):
    pose: Pose
    residual: float
    """The root mean square distance of the points from the surface, in metres."""


def fit_pose(body: Body, points: Array, camera: Array, support: float, noise: float) -> Fit:
    """Try each way in which the body can rest at the height `support`; if none explains the points, let it lean.

    `camera` is where the points were seen from, and `noise` their standard deviation in metres.
    """
    points = points[:: len(points) // MAX_POINTS + 1]
    attitudes = (_STANDING, Y_UP, X_UP) if body.shape == "box" else (_STANDING, Y_UP)
    # An attitude in which the body would not reach up to the points needs no fit.
    top = np.quantile(points[:, 2], 0.95) - 3 * noise
    if is_in_air := top > support + np.linalg.norm(body.size):
        support = float(points[:, 2].min())  # the fits at rest are then only starts for a free one
    tall_enough = [attitude for attitude in attitudes if support + 2 * body.half_height(attitude) > top]
    fits = [_fit_resting(body, attitude, points, camera, support) for attitude in tall_enough or attitudes]
    # A glimpse may suit several attitudes. Standing comes first, and keeps its place unless another is clearly better.
    best = min(fits, key=lambda fit: fit.residual - (0.3 * noise if fit is fits[0] else 0))
    if best.residual > 1.5 * noise:
        leaning = min((_fit_free(body, fit.pose, points) for fit in fits), key=lambda fit: fit.residual)
        if is_in_air and leaning.residual > 1.5 * noise:
            turned = (_fit_free(body, leaning.pose @ Pose(np.zeros(3), turn), points) for turn in _OTHER_WAYS_UP)
            leaning = min(leaning, *turned, key=lambda fit: fit.residual)
        if leaning.residual < 0.6 * best.residual:
            return leaning
    return best


def _fit_resting(body: Body, attitude: Array, points: Array, camera: Array, support: float) -> Fit:
    half = np.abs(attitude) @ body.size / 2
    level = support + half[2]

    def pose_of(unknowns: Array) -> Pose:
        return Pose(np.array([unknowns[0], unknowns[1], level]), about_z(unknowns[2]) @ attitude)

    # For each yaw, push a bounding box from behind until its near sides meet the points.
    turns = np.array([about_z(yaw) for yaw in START_YAWS])
    turned, eye = points @ turns, camera @ turns
    low, high = turned.min(axis=1), turned.max(axis=1)
    centres = np.where(eye > high, high - half, np.where(eye < low, low + half, (low + high) / 2))
    centres = np.where(high - low > 1.8 * half, (low + high) / 2, centres)
    centres[:, 2] = level
    best = np.square(_distance(body, (turned - centres[:, np.newaxis]) @ attitude)).sum(axis=1).argmin()
    x, y, _ = turns[best] @ centres[best]
    return _refine(body, pose_of, np.array([x, y, START_YAWS[best]]), points)


def _fit_free(body: Body, start: Pose, points: Array) -> Fit:
    def pose_of(unknowns: Array) -> Pose:
        return Pose(start.position + unknowns[:3], Rotation.from_rotvec(unknowns[3:]).as_matrix() @ start.rotation)

    return _refine(body, pose_of, np.zeros(6), points)


def _refine(body: Body, pose_of: Callable[[Array], Pose], start: Array, points: Array) -> Fit:
    def residuals(change: Array) -> Array:
        # The slight pull towards the start settles what the points leave open, such as the yaw of a can.
        return np.concatenate([_distance(body, pose_of(start + change).to_local(points)), 0.003 * change])

    solution = least_squares(residuals, np.zeros_like(start), method="lm", x_scale=1.0, ftol=1e-3, max_nfev=15)
    return Fit(pose_of(start + solution.x), float(np.sqrt(2 * solution.cost / len(points))))


def _distance(body: Body, points: Array) -> Array:
    return np.asarray(np.minimum.reduce([solid.distance(points) for solid in body.solids]))
