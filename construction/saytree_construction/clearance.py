"""The room that the painter needs, and whether a set of walls gives it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.building import PATCH_WIDTH, TURNING_RADIUS, WALL_STANDOFF, Prism, StanceTuple

PASSAGE_WIDTH = 1.1
"""The narrowest gap that the base drives through."""
RANGE_CORRECTION = 0.2
"""How much nearer or farther than WALL_STANDOFF a wall may be."""
PAINT_BOTTOM, PAINT_TOP = 0.4, 1.5
ROBOT_HEIGHT = 1.8
"""Anything wholly above this, such as a lintel, is not in the way."""


def ahead(stance: StanceTuple, forward: float, left: float = 0.0) -> tuple[float, float]:
    x, y, heading = stance
    cos, sin = math.cos(heading), math.sin(heading)
    return x + forward * cos - left * sin, y + forward * sin + left * cos


def rectangle(stance: StanceTuple, near: float, far: float, right: float, left: float) -> Polygon:
    """A rectangle given by its extent ahead of a stance and to the left of it."""
    return Polygon([ahead(stance, *corner) for corner in ((near, right), (far, right), (far, left), (near, left))])


def polygons(geometry: BaseGeometry) -> list[Polygon]:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, Polygon) and not part.is_empty]


class Surroundings:
    """Solid things, indexed for questions about many stances."""

    def __init__(self, prisms: Iterable[Prism]) -> None:
        low = [prism for prism in prisms if prism.bottom < ROBOT_HEIGHT]
        self._outlines = np.array([shapely.MultiPoint(prism.outline).convex_hull for prism in low], dtype=object)
        self._heights = np.array([(prism.bottom, prism.top) for prism in low]).reshape(-1, 2)
        self._index = shapely.STRtree(self._outlines)

    def lack_of_room(self, stance: StanceTuple) -> str:
        """Why the robot cannot stand here, or nothing if it can."""
        point = Point(stance[:2])
        near = self._outlines[self._index.query(point, "dwithin", TURNING_RADIUS - 1e-3)]
        if not len(near):
            return ""
        return f"is {shapely.distance(point, near).min():.2f} m from an obstacle and needs {TURNING_RADIUS} m to turn"

    def lack_of_wall(self, stance: StanceTuple) -> str:
        """Why there is nothing to paint from here, or nothing if there is."""
        sight = LineString([stance[:2], ahead(stance, WALL_STANDOFF + RANGE_CORRECTION)])
        hits = self._index.query(sight, "intersects")
        bottoms, tops = self._heights[hits].T
        hits = hits[(bottoms < PAINT_TOP) & (tops > PAINT_BOTTOM)]
        ranges = shapely.distance(Point(stance[:2]), shapely.intersection(sight, self._outlines[hits]))
        if len(hits) and ranges.min() >= WALL_STANDOFF - RANGE_CORRECTION - 1e-3:
            return ""
        return f"faces no wall {WALL_STANDOFF - RANGE_CORRECTION:g} to {WALL_STANDOFF + RANGE_CORRECTION:g} m ahead"

    def hides_patch(self, stance: StanceTuple) -> bool:
        """Whether anything stands between the robot and a wall at the usual distance."""
        half = PATCH_WIDTH / 2 - 0.01
        return bool(len(self._index.query(rectangle(stance, 0, WALL_STANDOFF - 0.06, -half, half), "intersects")))

    def are_connected(self, stances: Sequence[StanceTuple]) -> bool:
        """Whether the robot can drive between all of these stances."""
        solid = shapely.union_all(self._outlines)
        points = shapely.MultiPoint([stance[:2] for stance in stances])
        drivable = points.union(solid).envelope.buffer(PASSAGE_WIDTH * 2) - solid.buffer(PASSAGE_WIDTH / 2, 4)
        return any(part.contains(points) for part in polygons(drivable))
