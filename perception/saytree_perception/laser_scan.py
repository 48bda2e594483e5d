"""One sweep of a planar lidar, and the walls in it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from saytree_behavior_lib.capabilities import Wall
from saytree_behavior_lib.poses import Array, Stance, wrap

SEARCH_DEPTH, SEARCH_WIDTH = 0.35, 0.6
"""A wall is looked for this far before and behind where it is expected, and over this width."""
MAX_SLANT = 0.35
"""Radians from the expected heading."""
FLATNESS = 0.035
"""A point further from the wall's line is not on it."""
MAX_GAP = 0.1
"""Between two points of one wall."""
HALF_SPAN = 0.8
"""How far to either side a wall is followed."""
APRON = 0.5
"""The depth of the space before a wall that must be free to work on it."""
MIN_POINTS = 8


class LaserScan:
    """Implements Scan. `mount` is the lidar in the frame of the base; a beam with no return has no finite range."""

    def __init__(self, mount: Stance, angles: Array, ranges: Array) -> None:
        self.mount = mount
        self.angles = angles
        self.ranges = ranges

    @cached_property
    def points(self) -> Array:
        """The returns, in the frame of the base and in the order of the beams."""
        hit = np.isfinite(self.ranges)
        angles, ranges = self.angles[hit], self.ranges[hit]
        return self.mount.to_map(np.column_stack([ranges * np.cos(angles), ranges * np.sin(angles)]))

    def has_in_view(self, points: Array, margin: float) -> NDArray[np.bool_]:
        """For each point, whether a beam went past it or ended within `margin` before it."""
        x, y = self.mount.to_local(points).T
        reach = np.interp(np.arctan2(y, x), self.angles, np.minimum(self.ranges, 1e6), left=-np.inf, right=-np.inf)
        return np.asarray(np.hypot(x, y) < reach + margin)

    def wall_near(self, expected: Stance) -> Wall | None:
        depth, left = expected.to_local(self.points).T
        central = (np.abs(depth) < SEARCH_DEPTH) & (np.abs(left) < SEARCH_WIDTH / 2)
        if central.sum() < MIN_POINTS:
            return None
        slope, offset = _rough_line(left[central], depth[central])
        for _ in range(2):
            on_wall = (np.abs(depth - offset - slope * left) < FLATNESS) & (np.abs(left) < SEARCH_WIDTH)
            if on_wall.sum() < MIN_POINTS or np.ptp(left[on_wall]) < SEARCH_WIDTH / 2:
                return None
            slope, offset = np.polyfit(left[on_wall], depth[on_wall], 1)
        if abs(slant := float(np.arctan(slope))) > MAX_SLANT:
            return None
        face = expected._replace(yaw=float(wrap(expected.yaw - slant))).ahead(offset * np.cos(slant))
        depth, left = face.to_local(self.points).T
        return Wall(face, right=_run(depth, -left), left=_run(depth, left))


def _rough_line(x: Array, y: Array) -> tuple[float, float]:
    """The slope and offset by medians, which a few points off the line do not sway."""
    first, second = np.triu_indices(len(x), 1)
    run, rise = x[second] - x[first], y[second] - y[first]
    slope = float(np.median(rise / np.where(run, run, 1e-9)))
    return slope, float(np.median(y - slope * x))


def _run(depth: Array, side: Array) -> float:
    """How far the wall at a depth of zero runs on the positive side."""
    on_wall = np.append(0, np.sort(side[(np.abs(depth) < FLATNESS) & (side > 0)]))
    end = on_wall[np.argmax(np.diff(on_wall, append=np.inf) > MAX_GAP)]
    before = side[(depth < -1.5 * FLATNESS) & (depth > -APRON) & (side > 0)]
    return float(min(end, before.min(initial=HALF_SPAN)))
