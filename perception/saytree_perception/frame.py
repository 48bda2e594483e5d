"""A frame of a colour and depth camera."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from saytree_behavior_lib.poses import Array, Pose


@dataclass(frozen=True, slots=True)
class Pinhole:
    """Intrinsics in pixels, with the principal point at the middle of the image."""

    width: int
    height: int
    focal: float

    def rays(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Array:
        """The point that each pixel sees at a depth of 1, in the optical frame."""
        x, y = (columns - (self.width - 1) / 2) / self.focal, (rows - (self.height - 1) / 2) / self.focal
        return np.stack([x, y, np.ones_like(x)], axis=-1)

    def pixel(self, point: Array) -> tuple[int, int]:
        """The row and column of a point in front of the camera. They may lie outside the image."""
        x, y = self.focal * point[:2] / point[2]
        return round(y + (self.height - 1) / 2), round(x + (self.width - 1) / 2)


@dataclass(frozen=True, slots=True)
class Frame:
    colour: NDArray[np.uint8]
    """Rows, columns and red, green, blue."""
    depth: Array
    """Metres along the optical axis; infinite where nothing is in range, and NaN where there is no reading."""
    lens: Pinhole
    pose: Pose
    """The optical frame in the map: z ahead, x to the right, y down."""

    def points(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Array:
        """Where the pixels lie in the map."""
        local = self.lens.rays(rows, columns) * self.depth[rows, columns, np.newaxis]
        return np.asarray(local @ self.pose.rotation.T + self.pose.position)

    def sees_past(self, point: Array, margin: float) -> bool:
        """Whether the pixels round a point all show something at least `margin` behind it."""
        local = self.pose.to_local(point)
        if local[2] <= margin:
            return False
        row, column = self.lens.pixel(local)
        if not (0 < row < self.lens.height - 1 and 0 < column < self.lens.width - 1):
            return False
        return bool((self.depth[row - 1 : row + 2, column - 1 : column + 2] > local[2] + margin).all())
