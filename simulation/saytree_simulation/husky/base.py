"""The Husky's navigation, which behaves as Nav2 does: it replans as it sees more, and stops near its goal."""

import math
from collections.abc import Sequence

import numpy as np

from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.poses import Array, Stance, wrap
from saytree_perception.laser_scan import LaserScan
from saytree_simulation.commands import Queue, Work
from saytree_simulation.husky.model import FOOTPRINT
from saytree_simulation.husky.obstacles import ObstacleMap, edge_points, is_clear
from saytree_simulation.husky.routes import BERTHS, Route, direct, find_route, is_turn
from saytree_simulation.husky.sensors import Localisation, PeopleTracker, RayLidar
from saytree_simulation.husky.wheels import ACCELERATION, SPEED, Wheels
from saytree_simulation.physics import TICK

GOAL_TOLERANCE = 0.25
"""Metres, and radians."""
STOPPING_GAP = 0.07
"""A route is given up if it comes this close to something. It exceeds the greatest error of localisation."""
CREEPING_SPEED = 0.15
TICKS_A_LOOK = 3
PATIENCE_S = 45.0
"""How long it waits for an obstacle that is not on the map to go away."""
RETRY_S = 1.5


class NavigatingBase:
    footprint = FOOTPRINT

    def __init__(
        self,
        queue: Queue,
        wheels: Wheels,
        obstacles: ObstacleMap,
        sensors: tuple[Localisation, RayLidar, PeopleTracker],
        rng: np.random.Generator,
    ) -> None:
        self.wheels = wheels
        self.obstacles = obstacles
        self.goal: Stance | None = None
        self.route: Route = []
        """The stances that are still ahead."""
        self._queue = queue
        self._localisation, self._lidar, self._people = sensors
        self._rng = rng
        self._ticks = 0

    def stance(self) -> Stance:
        x, y, yaw = self._localisation.stance()
        return Stance(x, y, float(wrap(yaw)))

    def go_to(self, goal: Stance) -> Handle[None]:
        return self._queue.submit(self._go_to(goal))

    def spin(self, angle: float) -> Handle[None]:
        return self._queue.submit(self._nudge(0.0, angle))

    def back_up(self, distance: float) -> Handle[None]:
        return self._queue.submit(self._nudge(-abs(distance), 0.0))

    def drive_ahead(self, distance: float) -> Handle[None]:
        return self._queue.submit(self._nudge(abs(distance), 0.0))

    def limit_speed(self, share: float) -> None:
        self.wheels.share = min(share, 1.0)

    def keep_out(self, zones: Sequence[Outline]) -> None:
        self.obstacles.keep_out(zones)

    def _go_to(self, goal: Stance) -> Work[None]:
        self.goal, waited_s = goal, 0.0
        try:
            while waited_s < PATIENCE_S:
                self._look()
                here = self._localisation.stance()
                is_in_zone, route = self.obstacles.zones_under(here), self._plan(here, goal)
                if route is None and not waited_s and not find_route(self.obstacles.mapped, here, goal):
                    raise Failure("blocked", f"no path leads to {_spelled(goal)}")
                if route and (yield from self._follow(route, SPEED)) and not is_in_zone:
                    return
                if math.dist(here[:2], self.stance()[:2]) > 0.1:
                    waited_s = 0.0
                    continue
                waited_s += RETRY_S
                for _ in range(round(RETRY_S / TICK)):
                    yield
            self.obstacles.forget_marks(self.stance())
            raise Failure("blocked", f"something stays in the way to {_spelled(goal)}")
        finally:
            self.goal = None

    def _plan(self, here: Stance, goal: Stance) -> Route | None:
        if self.obstacles.is_in_wall(goal):
            raise Failure("blocked", f"there is no room to stand at {_spelled(goal)}")
        if self.obstacles.zones_under(goal, BERTHS[-1]):
            raise Failure("blocked", f"{_spelled(goal)} is in a no-go zone, or too near one")
        if self.obstacles.zones_under(here):
            return self._way_out(here)
        layers = self.obstacles.mapped + self.obstacles.sensed
        if math.dist(here[:2], goal[:2]) < GOAL_TOLERANCE:
            turn = direct(here, here._replace(yaw=goal.yaw))
            if is_clear(layers, turn, BERTHS[-1]):
                return turn
        route = find_route(layers, here, goal)
        if route is None:
            return None
        # Like Nav2's controller, it is content as soon as it is within the tolerance.
        short = _cut_short(route, *GOAL_TOLERANCE * self._rng.uniform(0.3, 0.95, 2))
        return short if is_clear(layers, short, BERTHS[-1]) else route

    def _way_out(self, here: Stance) -> Route:
        """The shortest straight way out of the zones that were drawn over the robot."""
        obstacles, inside = self.obstacles, self.obstacles.zones_under(here)
        layers = [obstacles.walls, edge_points(zone for zone in obstacles.zones if zone not in inside)]
        headings = here.yaw + np.linspace(0, math.tau, 16, endpoint=False)
        for distance in np.arange(0.25, 10, 0.25):
            for heading in headings:
                end = Stance(here.x, here.y, heading).ahead(distance)
                is_out = not any(obstacles.zones_under(end._replace(yaw=yaw), BERTHS[0]) for yaw in headings[:8])
                if is_out and is_clear(layers + obstacles.sensed, route := direct(here, end), BERTHS[-1]):
                    return route
        raise Failure("blocked", "the robot is in a no-go zone, with no straight way out")

    def _nudge(self, ahead: float, angle: float) -> Work[None]:
        self._look()
        here = self._localisation.stance()
        route = [here, here.ahead(ahead)._replace(yaw=here.yaw + angle)]
        if not (
            is_clear([self.obstacles.walls], route, STOPPING_GAP) and (yield from self._follow(route, CREEPING_SPEED))
        ):
            raise Failure("blocked", f"there is no room to {'move' if ahead else 'turn'}")

    def _follow(self, route: Route, top_speed: float) -> Work[bool]:
        """Whether it got to the end. It stops if something turns up on the rest of the route."""
        is_leaving_zone = bool(self.obstacles.zones_under(route[0]))
        zones = self.obstacles.zones

        def may_go_on() -> bool:
            self._ticks += 1
            if self._ticks % TICKS_A_LOOK:
                return True
            if is_leaving_zone:
                return zones == self.obstacles.zones and self._is_way_clear(route[done:], [])
            return self._is_way_clear(route[done:], [self.obstacles.zone_edges])

        try:
            for done in range(len(route) - 1):
                self.route, self._ticks = route[done + 1 :], -1
                if not (yield from self.wheels.move(route[done], route[done + 1], top_speed, may_go_on)):
                    return False
            return True
        finally:
            self.route = []

    def _is_way_clear(self, route: Route, zones: list[Array]) -> bool:
        scan, here = self._look(), self._localisation.stance()
        start, end = route[:2]
        on_line = end.ahead(end.to_local(np.array(here[:2]))[0])
        start = start._replace(yaw=here.yaw) if is_turn(start, end) else on_line
        if not is_clear(zones + self.obstacles.sensed, [start, *route[1:]], STOPPING_GAP):
            return False
        # The bare scan shows what is too near a wall to be marked, and owes nothing to the localisation.
        origin, speed = Stance(0, 0, 0), self.wheels.speed
        braking = speed * (abs(speed) / ACCELERATION / 2 + (TICKS_A_LOOK + 1) * TICK)
        return not speed or is_clear([scan.points], [origin, origin.ahead(braking)], 0.02)

    def _look(self) -> LaserScan:
        scan, seen = self._lidar.sweep(), self._people.latest()
        self.obstacles.update(scan, self.stance(), np.reshape(seen.positions if seen else (), (-1, 2)))
        return scan


def _cut_short(route: Route, distance: float, angle: float) -> Route:
    """The route without the last of its last drive, and of the turn after it."""
    drives = [index for index in range(1, len(route)) if not is_turn(route[index - 1], route[index])]
    if not drives:
        return route
    start, end = route[drives[-1] - 1 : drives[-1] + 1]
    stop = end.ahead(np.clip(end.to_local(np.array(start[:2]))[0], -distance, distance))
    heading = route[-1].yaw + np.clip(stop.yaw - route[-1].yaw, -angle, angle)
    return [*route[: drives[-1]], stop, stop._replace(yaw=heading)]


def _spelled(stance: Stance) -> str:
    return f"({stance.x:.2f}, {stance.y:.2f})"
