"""What the base avoids, as points on the outlines of things, and how close a move comes to them."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from saytree_behavior_lib.building import Building, Outline
from saytree_behavior_lib.poses import Array, Stance
from saytree_perception.laser_scan import LaserScan
from saytree_simulation.husky.model import FOOTPRINT, HEIGHT

SPACING = 0.04
TURNING_RADIUS = math.hypot(*FOOTPRINT) / 2
MARKING_RANGE = 4.0
"""Metres within which the lidar adds to the map and clears it."""
PERSONAL_SPACE = 0.45
"""From the middle of a person."""

_FAR = 0.3
"""No greater gap is measured."""
_RING = shapely.get_coordinates(shapely.Point(0, 0).buffer(PERSONAL_SPACE))


def solid_outlines(building: Building) -> shapely.STRtree:
    """Of whatever is low enough to be in the way."""
    low = [prism for prism in building.walls if prism.bottom < HEIGHT]
    return shapely.STRtree([shapely.MultiPoint(prism.outline).convex_hull for prism in low])


def edge_points(shapes: Iterable[shapely.Geometry]) -> Array:
    return shapely.get_coordinates(shapely.segmentize(np.array(list(shapes), dtype=object), SPACING))


def is_away(spots: Array, shapes: shapely.STRtree, distance: float) -> NDArray[np.bool_]:
    """For each spot, whether it is further than this from all the shapes."""
    return np.isin(np.arange(len(spots)), shapes.query(shapely.points(spots), "dwithin", distance)[0], invert=True)


def gap(points: Array, start: Stance, end: Stance) -> float:
    """How close the footprint comes to the points in one straight drive or one turn; zero if it covers one."""
    length = math.dist(start[:2], end[:2])
    middle = (start.x + end.x) / 2, (start.y + end.y) / 2
    reach = length / 2 + TURNING_RADIUS + _FAR
    x, y = points[:, 0] - middle[0], points[:, 1] - middle[1]
    near = x * x + y * y < reach * reach
    if not near.any():
        return _FAR
    headings = np.linspace(start.yaw, end.yaw, math.ceil(abs(end.yaw - start.yaw) / 0.05) + 1)
    return min(_FAR, float(swept_distances(x[near], y[near], headings, length).min()))


def swept_distances(x: Array, y: Array, headings: Array, stretch: float = 0.0) -> Array:
    """From each point to a footprint at the origin that takes all these headings, and is longer by `stretch`."""
    cos, sin = np.cos(headings), np.sin(headings)
    along = np.abs(np.multiply.outer(x, cos) + np.multiply.outer(y, sin)) - (FOOTPRINT.length + stretch) / 2
    across = np.abs(np.multiply.outer(y, cos) - np.multiply.outer(x, sin)) - FOOTPRINT.width / 2
    return np.asarray(np.hypot(np.maximum(along, 0), np.maximum(across, 0)).min(axis=-1))


def is_clear(layers: Iterable[Array], route: Sequence[Stance], berth: float) -> bool:
    """Whether a route keeps `berth` from each layer of points or, where it starts closer, comes no closer still."""
    for points in filter(len, layers):
        least = max(0.0, min(berth, gap(points, route[0], route[0]) - 0.005))
        if any(gap(points, start, end) <= least for start, end in pairwise(route)):
            return False
    return True


class ObstacleMap:
    """The building's map, the no-go zones, what the lidar has found besides, and people."""

    def __init__(self, building: Building) -> None:
        self._solids = solid_outlines(building)
        self.walls = edge_points(self._solids.geometries)
        self.marks: Array = np.empty((0, 2))
        self.people: Array = np.empty((0, 2))
        self._nearest_wall = KDTree(self.walls)
        self._own_zones = tuple(building.no_go.values())
        self.keep_out(())

    def keep_out(self, zones: Sequence[Outline]) -> None:
        self.added_zones = tuple(zones)
        self.zones = [shapely.make_valid(shapely.Polygon(zone)) for zone in (*self._own_zones, *zones)]
        self.zone_edges = edge_points(self.zones)

    @property
    def mapped(self) -> list[Array]:
        """The layers that waiting will not change."""
        return [self.walls, self.zone_edges]

    @property
    def sensed(self) -> list[Array]:
        return [self.marks, self.people]

    def zones_under(self, stance: Stance, berth: float = 0.0) -> list[shapely.Geometry]:
        return [zone for zone in self.zones if shapely.dwithin(zone, FOOTPRINT.outline(stance), berth)]

    def is_in_wall(self, stance: Stance) -> bool:
        return len(self._solids.query(FOOTPRINT.outline(stance), "intersects")) > 0

    def update(self, scan: LaserScan, stance: Stance, people: Array) -> None:
        """Replace the marks that the lidar can see now. People get none, since they would leave a trail."""
        self.people = (people[:, np.newaxis] + _RING).reshape(-1, 2)
        marks = stance.to_local(self.marks)
        hidden = self.marks[~scan.has_in_view(marks, 0.15) | (np.hypot(*marks.T) > MARKING_RANGE)]
        ranges = np.hypot(*scan.points.T)
        hits, ranges = stance.to_map(scan.points[ranges < MARKING_RANGE]), ranges[ranges < MARKING_RANGE]
        # A mapped wall shows a little off its place, the more so the further away, as the heading is off too.
        is_new = self._nearest_wall.query(hits, distance_upper_bound=_FAR)[0] > 0.1 + 0.025 * ranges
        for person in people:
            is_new &= np.hypot(*(hits - person).T) > PERSONAL_SPACE
        marks = np.vstack([hidden, hits[is_new]])
        self.marks = np.unique(np.round(marks / SPACING), axis=0) * SPACING if len(marks) else marks

    def forget_marks(self, stance: Stance) -> None:
        """Those out of sight may have gone. The near ones stay, since the base could turn into them."""
        self.marks = self.marks[np.hypot(*(self.marks - stance[:2]).T) < 2 * TURNING_RADIUS]
