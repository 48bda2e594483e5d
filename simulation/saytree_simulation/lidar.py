"""What the CENTAURO's lidar finds on the floor that the map does not show."""

import numpy as np

from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Stance
from saytree_perception.laser_scan import LaserScan
from saytree_simulation.centauro import BASE, FOOTPRINT
from saytree_simulation.models import PROP_GROUP, WALL_GROUP
from saytree_simulation.physics import Physics

BEAMS = np.radians(np.arange(-180.0, 181.0, 2.0))
HEIGHT = 0.3
REACH = 3.0
RANGE_NOISE = 0.005
CELL = 0.03


class Marks:
    """Points on the floor, kept until a beam passes through them. The lidar sweeps one plane and ignores the robot."""

    def __init__(self, physics: Physics, plan: FloorPlan, rng: np.random.Generator) -> None:
        self.points: Array = np.empty((0, 2))
        self._physics = physics
        self._plan = plan
        self._rng = rng

    def sweep(self) -> None:
        base = Stance(*self._physics.servos.angles[BASE])
        directions = np.column_stack([np.cos(BEAMS + base.yaw), np.sin(BEAMS + base.yaw), np.zeros(len(BEAMS))])
        ranges = self._physics.ranges(base.pose.raised(HEIGHT).position, directions, (WALL_GROUP, PROP_GROUP), REACH)
        scan = LaserScan(Stance(0, 0, 0), BEAMS, ranges + RANGE_NOISE * self._rng.standard_normal(len(BEAMS)))
        hits = base.to_map(scan.points)
        for surface in self._plan.surfaces.values():
            hits = hits[surface.inset(np.column_stack([hits, np.zeros(len(hits))])) < -CELL]
        if len(hits) or len(self.points):
            hidden = self.points[~scan.has_in_view(base.to_local(self.points), -3 * CELL)]
            self.points = np.unique(np.round(np.vstack([hidden, hits]) / CELL), axis=0) * CELL

    def gap(self, stance: Array) -> float:
        """Between the nearest mark and a base at this x, y and yaw."""
        return float(FOOTPRINT.gaps(Stance(*stance), self.points).min()) if len(self.points) else np.inf
