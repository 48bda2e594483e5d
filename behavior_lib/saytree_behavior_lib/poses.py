"""Rigid poses. Lengths are in metres and angles in radians; the map's z points up from the floor."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

X_UP = np.array([[0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]])
Y_UP = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]])
"""The rotations that lay a standing object on its side."""


def wrap(angle: Array | float) -> Array:
    """The same direction, from -pi to pi."""
    return np.asarray((angle + math.pi) % math.tau - math.pi)


def about_z(yaw: float) -> Array:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    """A frame within another. The columns of `rotation` are its axes, and `a @ b` is b, given in a, in a's parent."""

    position: Array
    rotation: Array = field(default_factory=lambda: np.eye(3))

    def __matmul__(self, inner: Pose) -> Pose:
        return Pose(self.position + self.rotation @ inner.position, self.rotation @ inner.rotation)

    def inverse(self) -> Pose:
        return Pose(-self.position @ self.rotation, self.rotation.T)

    def to_local(self, points: Array) -> Array:
        return np.asarray((points - self.position) @ self.rotation)

    def shifted(self, offset: ArrayLike) -> Pose:
        """Moved along its own axes."""
        return Pose(self.position + self.rotation @ np.asarray(offset), self.rotation)

    def raised(self, height: float) -> Pose:
        return Pose(self.position + np.array([0.0, 0.0, height]), self.rotation)


class Stance(NamedTuple):
    """A position and a heading on the floor."""

    x: float
    y: float
    yaw: float

    @property
    def pose(self) -> Pose:
        return Pose(np.array([self.x, self.y, 0.0]), about_z(self.yaw))

    def ahead(self, distance: float) -> Stance:
        return Stance(self.x + distance * math.cos(self.yaw), self.y + distance * math.sin(self.yaw), self.yaw)

    def to_local(self, points: Array) -> Array:
        """Points on the floor, as so far ahead and so far to the left."""
        return np.asarray((points - (self.x, self.y)) @ about_z(self.yaw)[:2, :2])

    def to_map(self, points: Array) -> Array:
        """The inverse of `to_local`."""
        return np.asarray(points @ about_z(-self.yaw)[:2, :2] + (self.x, self.y))

    def relative(self, other: Stance) -> Stance:
        """Another stance, as seen from this one."""
        ahead, left = self.to_local(np.array(other[:2])).tolist()
        return Stance(ahead, left, float(wrap(other.yaw - self.yaw)))

    def distance_to(self, point: Array) -> float:
        """Along the floor."""
        return math.hypot(point[0] - self.x, point[1] - self.y)

    def bearing_of(self, point: Array) -> float:
        """How far to the left of straight ahead the point lies."""
        return float(wrap(math.atan2(point[1] - self.y, point[0] - self.x) - self.yaw))
