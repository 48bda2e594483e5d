"""The omnidirectional base."""

import numpy as np

from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Stance, wrap
from saytree_simulation.centauro import BASE, FOOTPRINT
from saytree_simulation.collision_model import CLOSE_BERTH, WIDE_BERTH
from saytree_simulation.commands import Work
from saytree_simulation.motion import Motion
from saytree_simulation.paths import find_path
from saytree_simulation.trajectory import Limits, follow

LIMITS = Limits(speed=np.array([0.5, 0.5, 0.8, 0.5]), acceleration=np.array([1.0, 1.0, 2.0, 1.0]))
"""Of x, y, yaw and the distance driven."""
BERTH = 0.05
"""Metres between the footprint and the furniture while driving."""
RESOLUTION = 0.05
DETOUR = 1.5
"""How far beyond the furniture a path may lead."""


class PlanarBase:
    footprint = FOOTPRINT

    def __init__(self, motion: Motion, plan: FloorPlan) -> None:
        self._motion = motion
        self._plan = plan
        extents = [(np.array(top.centre), max(top.size) / 2 + DETOUR) for top in plan.surfaces.values()]
        self._low = np.min([centre - reach for centre, reach in extents], axis=0)
        self._high = np.max([centre + reach for centre, reach in extents], axis=0)

    def stance(self) -> Stance:
        x, y, yaw = self._motion.servos.angles[BASE]
        return Stance(float(x), float(y), float(wrap(yaw)))

    def go_to(self, goal: Stance) -> Handle[None]:
        return self._motion.queue.submit(self._drive(goal))

    def _drive(self, goal: Stance) -> Work[None]:
        motion = self._motion
        start = motion.servos.targets[BASE]
        end = np.array([goal.x, goal.y, start[2] + wrap(goal.yaw - start[2])])
        if self._plan.clearance(end, FOOTPRINT) < BERTH or motion.clearance(BASE, end) < CLOSE_BERTH:
            raise Failure("blocked", f"there is no room to stand at ({goal.x:.2f}, {goal.y:.2f})")
        berth = min(BERTH, float(self._plan.clearance(start, FOOTPRINT)))
        # The footprint leaves out what sticks out above it, such as a held object, and what lies on the floor.
        body_is_free = motion.keeps_clear(BASE, WIDE_BERTH, start, end)

        def is_free(stance: Array) -> bool:
            return bool(self._plan.clearance(stance, FOOTPRINT) >= berth) and body_is_free(stance)

        bounds = np.append(self._low, min(start[2], end[2]) - 0.5), np.append(self._high, max(start[2], end[2]) + 0.5)
        path = find_path(start, end, bounds=bounds, is_free=is_free, resolution=RESOLUTION, rng=motion.rng)
        if path is None:
            raise Failure("blocked", f"no path leads to ({goal.x:.2f}, {goal.y:.2f})")
        driven = np.append(0, np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1).cumsum())
        yield from follow(motion.servos, BASE, np.column_stack([path, driven]), LIMITS)
