"""The omnidirectional base."""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
import shapely

from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Stance, wrap
from saytree_simulation.carrying import CARRYING, is_carrying, resting_yaw, torso_yaws, turn_torso
from saytree_simulation.centauro import BASE, FOOTPRINT, TORSO
from saytree_simulation.collision_model import CLOSE_BERTH
from saytree_simulation.commands import Work
from saytree_simulation.lidar import CELL, Marks
from saytree_simulation.motion import Motion
from saytree_simulation.paths import find_path
from saytree_simulation.trajectory import Limits, follow, limits_of

LIMITS = Limits(speed=np.array([0.5, 0.5, 0.8, 0.5]), acceleration=np.array([1.0, 1.0, 2.0, 1.0]))
"""Of x, y, yaw and the distance driven."""
CARRYING_LIMITS = Limits(
    np.insert(LIMITS.speed, len(BASE), limits_of([TORSO]).speed),
    np.insert(LIMITS.acceleration, len(BASE), limits_of([TORSO]).acceleration),
)
BERTH = 0.05
"""Metres between the footprint and the furniture while driving."""
MARK_BERTH, MARK_ALARM = 0.12, 0.06
"""The same from what the lidar has found, which may go on out of sight; and the gap at which a route is given up."""
TICKS_A_SWEEP = 4
CREEP = 0.3
"""The share of full speed for backing up."""
RESOLUTION = 0.05
DETOUR = 1.5
"""How far beyond the furniture a path may lead."""


class PlanarBase:
    footprint = FOOTPRINT

    def __init__(self, motion: Motion, plan: FloorPlan, marks: Marks) -> None:
        self.route: Array = np.empty((0, 3))
        """What is left of the drive under way."""
        self._marks = marks
        self._motion = motion
        self._plan = plan
        self.speed_share = 1.0
        self.zones: tuple[Outline, ...] = ()
        extents = [(np.array(top.centre), max(top.size) / 2 + DETOUR) for top in plan.surfaces.values()]
        self._low = np.min([centre - reach for centre, reach in extents], axis=0)
        self._high = np.max([centre + reach for centre, reach in extents], axis=0)

    def stance(self) -> Stance:
        x, y, yaw = self._motion.servos.angles[BASE]
        return Stance(float(x), float(y), float(wrap(yaw)))

    def go_to(self, goal: Stance) -> Handle[None]:
        return self._motion.queue.submit(self._drive(goal))

    def spin(self, angle: float) -> Handle[None]:
        return self._motion.queue.submit(self._nudge(0.0, angle))

    def back_up(self, distance: float) -> Handle[None]:
        return self._motion.queue.submit(self._nudge(-abs(distance), 0.0))

    def drive_ahead(self, distance: float) -> Handle[None]:
        return self._motion.queue.submit(self._nudge(abs(distance), 0.0))

    def limit_speed(self, share: float) -> None:
        self.speed_share = share

    def keep_out(self, zones: Sequence[Outline]) -> None:
        if tuple(zones) != self.zones:
            self.zones = tuple(zones)

    def _nudge(self, ahead: float, angle: float) -> Work[None]:
        start = self._motion.servos.targets[BASE]
        end = start + np.array([ahead * np.cos(start[2]), ahead * np.sin(start[2]), angle])
        self._marks.sweep()
        path = np.linspace(start, end, int(np.linalg.norm(end - start) / RESOLUTION) + 2)
        if not all(map(self._freedom(start, start), path)):
            raise Failure("blocked", "something is in the way")
        if not (yield from self._follow(path, CREEP if ahead else 1.0)):
            raise Failure("blocked", "the way has just been closed")

    def _drive(self, goal: Stance) -> Work[None]:
        try:
            while True:
                self._marks.sweep()
                self.route = self._route(goal)
                if (yield from self._follow(self.route, 1.0)):
                    return
        finally:
            self.route = self.route[:0]

    def _follow(self, path: Array, top_share: float) -> Work[bool]:
        """Whether it got to the end. A change of the zones stops it, and so does something new in the way."""
        zones, ticks, is_open = self.zones, count(1), True
        alarm = min(MARK_ALARM, *(self._marks.gap(end) - CELL for end in path[[0, -1]]))

        def share() -> float:
            nonlocal is_open
            if is_open and next(ticks) % TICKS_A_SWEEP == 0:
                ahead = path[np.linalg.norm(path - self._motion.servos.targets[BASE], axis=1).argmin() :]
                self.route = ahead if len(self.route) else self.route
                self._marks.sweep()
                is_open = all(self._marks.gap(stance) > max(alarm, 0.0) for stance in ahead[::2])
            is_open &= self.zones is zones
            return min(self.speed_share, top_share) if is_open else 0.0

        driven = np.append(0, np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1).cumsum())
        if is_carrying(self._motion):
            yaws = torso_yaws(self._motion, self._plan, path)
            yield from turn_torso(self._motion, yaws[0])
            columns = np.column_stack([path, yaws, driven])
            yield from follow(self._motion.servos, CARRYING, columns, CARRYING_LIMITS, share)
        else:
            yield from follow(self._motion.servos, BASE, np.column_stack([path, driven]), LIMITS, share)
        return is_open

    def _in_zone(self, stance: Array) -> bool:
        return any(FOOTPRINT.outline(Stance(*stance)).intersects(shapely.Polygon(zone)) for zone in self.zones)

    def _freedom(self, start: Array, end: Array) -> Callable[[Array], bool]:
        """A test of the stances on a way. A base that starts in a zone may drive out of it."""
        berth, is_leaving = min(BERTH, float(self._plan.clearance(start, FOOTPRINT))), self._in_zone(start)
        # The footprint leaves out what sticks out above it, such as a held object, and what lies on the floor.
        torso = resting_yaw(self._motion)
        body_is_free = self._motion.keeps_clear(CARRYING, np.append(start, torso), np.append(end, torso))
        mark_berth = max(min(MARK_BERTH, self._marks.gap(start), self._marks.gap(end)) - 0.005, 0.0)

        def is_free(stance: Array) -> bool:
            is_allowed = (is_leaving or not self._in_zone(stance)) and self._marks.gap(stance) > mark_berth
            fits = is_allowed and bool(self._plan.clearance(stance, FOOTPRINT) >= berth)
            return fits and body_is_free(np.append(stance, torso))

        return is_free

    def _route(self, goal: Stance) -> Array:
        motion = self._motion
        start = motion.servos.targets[BASE]
        end = np.array([goal.x, goal.y, start[2] + wrap(goal.yaw - start[2])])
        body_gap = motion.clearance(CARRYING, np.append(end, resting_yaw(motion)))
        if self._plan.clearance(end, FOOTPRINT) < BERTH or body_gap < CLOSE_BERTH:
            raise Failure("blocked", f"there is no room to stand at ({goal.x:.2f}, {goal.y:.2f})")
        if self._marks.gap(end) < MARK_ALARM + CELL:
            raise Failure("blocked", f"something stands on the floor at ({goal.x:.2f}, {goal.y:.2f})")
        if self._in_zone(end):
            raise Failure("blocked", f"({goal.x:.2f}, {goal.y:.2f}) is in a no-go zone")
        is_free = self._freedom(start, end)
        bounds = np.append(self._low, min(start[2], end[2]) - 0.5), np.append(self._high, max(start[2], end[2]) + 0.5)
        path = find_path(start, end, bounds=bounds, is_free=is_free, resolution=RESOLUTION, rng=motion.rng)
        if path is None:
            raise Failure("blocked", f"no path leads to ({goal.x:.2f}, {goal.y:.2f})")
        return path
