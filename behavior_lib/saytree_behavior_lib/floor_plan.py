"""The geometry of a world as a map: which place a point belongs to, and where a base fits."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from saytree_behavior_lib.geometry import Surface
from saytree_behavior_lib.poses import Array, Stance
from saytree_behavior_lib.world import World

PARKING_GAP = 0.07
"""Metres between a standing base and the furniture."""


class Footprint(NamedTuple):
    """The rectangle that a base covers, centred on its stance."""

    length: float
    width: float

    def outline(self, stance: Stance) -> shapely.Polygon:
        corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * self / 2
        return shapely.Polygon(stance.to_map(corners))

    def gaps(self, stance: Stance, points: Array) -> Array:
        """From the base to each point on the floor; zero for one that it covers."""
        return np.asarray(np.hypot(*np.maximum(np.abs(stance.to_local(points)) - np.divide(self, 2), 0).T))


class FloorPlan:
    def __init__(self, world: World) -> None:
        sites = {name: entity.site for name, entity in world.entities.items() if entity.site}
        self.bodies = {name: entity.body for name, entity in world.entities.items() if entity.body}
        self.surfaces = {name: site.surface for name, site in sites.items() if site.surface}
        self.rings = {name: site.beside for name, site in sites.items() if site.beside}
        rectangles = [(*surface.centre, surface.yaw, *surface.size) for surface in self.surfaces.values()]
        self._rectangles = np.array(rectangles).reshape(-1, 5).T

    def surface_under(self, point: Array) -> str | None:
        """The highest surface straight below the point, or None for the floor."""
        x, y, z = point.tolist()
        below = [name for name, top in self.surfaces.items() if top.height <= z and top.covers(x, y)]
        return max(below, key=lambda name: self.surfaces[name].height, default=None)

    def height_under(self, point: Array) -> float:
        name = self.surface_under(point)
        return self.surfaces[name].height if name else 0.0

    def place_of(self, position: Array, picked_from: Array | None = None) -> str | None:
        """Where an object counts as being, if it was set down at `position` after standing at `picked_from`."""
        surface = self.surface_under(position)
        if surface and picked_from is not None and self.surface_under(picked_from) == surface:
            distance = np.linalg.norm((position - picked_from)[:2])
            return next((name for name, (low, high) in self.rings.items() if low <= distance <= high), surface)
        return surface

    def clearance(self, stances: Array, footprint: Footprint) -> Array:
        """A lower bound on the gap between the furniture and a base at each row of x, y, yaw."""
        x, y, yaw, length, width = self._rectangles
        dx, dy, heading = stances[..., 0:1] - x, stances[..., 1:2] - y, stances[..., 2:3]
        cos, sin = np.abs(np.cos(heading - yaw)), np.abs(np.sin(heading - yaw))

        def gap(axis: Array, own: Array | float, along: Array | float, across: Array | float) -> Array:
            return np.asarray(np.abs(dx * np.cos(axis) + dy * np.sin(axis)) - (own + along * cos + across * sin) / 2)

        # Two rectangles are apart exactly when an edge of one of them separates them.
        gaps = (
            gap(yaw, length, footprint.length, footprint.width),
            gap(yaw + np.pi / 2, width, footprint.width, footprint.length),
            gap(heading, footprint.length, length, width),
            gap(heading + np.pi / 2, footprint.width, width, length),
        )
        return np.asarray(np.maximum.reduce(gaps).min(axis=-1, initial=np.inf))

    def stances_facing(self, surface: Surface, point: Array, footprint: Footprint, gap: float) -> list[Stance]:
        """A stance at each free side of a surface, `gap` from its edge and in line with a point; the closest first."""
        stances = []
        for quarter in range(4):
            side = Stance(*surface.centre, surface.yaw + quarter * np.pi / 2)
            back = (surface.size[quarter % 2] + footprint.length) / 2 + gap
            x, y, _ = side.pose.shifted([-back, side.pose.to_local(point)[1], 0]).position
            stances.append(Stance(x, y, side.yaw))
        free = [stance for stance in stances if self.clearance(np.array(stance), footprint) > PARKING_GAP - 1e-6]
        return sorted(free, key=lambda stance: stance.distance_to(point))


@lru_cache(maxsize=4)
def floor_plan(world: World) -> FloorPlan:
    return FloorPlan(world)
