"""The `worker` fault: a person walks up to where the robot paints, stays a while, and leaves."""

import math
from dataclasses import dataclass, field

import numpy as np
import shapely

from saytree_behavior_lib.building import WALL_STANDOFF
from saytree_behavior_lib.poses import Array, Stance
from saytree_simulation.husky.obstacles import is_away
from saytree_simulation.husky.physics import WORKER, WORKER_RADIUS, HuskyPhysics
from saytree_simulation.husky.truth import PaintReferee
from saytree_simulation.physics import TICK
from saytree_simulation.strikes import Strikes

WALKING_SPEED = 1.0
STANDS_AT = (1.5, 1.7)
"""The least and the greatest distance from the location."""
OUT_OF_SIGHT = 4.5
"""The distance at which the person comes and goes."""
KEEPS_AWAY = 1.25
"""The person takes no step towards the middle of the base from within this many metres."""
STAY_S = (15.0, 30.0)
IN_MID_STROKE = 0.6
"""How often the person sets off only once the roller is at work, up to MAX_DELAY_S into it."""
MAX_DELAY_S = 4.0
CELL = 0.1


@dataclass
class Visit:
    path: list[list[float]] = field(default_factory=list)
    """The corners that the person has still to walk to."""
    stay_s: float = 0.0
    is_leaving: bool = False
    rolled_s: float = 0.0
    """The referee's time of rolling when the last visit ended."""


class Worker:
    def __init__(
        self,
        physics: HuskyPhysics,
        strikes: Strikes,
        solids: shapely.STRtree,
        referee: PaintReferee,
        rng: np.random.Generator,
    ) -> None:
        self.visit = Visit()
        self._physics = physics
        self._strikes = strikes
        self._solids = solids
        self._referee = referee
        self._rng = rng
        self._draws: list[Array] = []
        """For each visit: whether it is in mid-stroke, how far into it, where the person stands, and how long."""

    def after_tick(self, goal: Stance | None) -> None:
        if (spot := self._physics.spot_of(WORKER)) is not None:
            self._go_on(spot)
        elif self._strikes.is_due("worker"):
            visits = self._strikes.struck.count("worker")
            self._draws.extend(self._rng.random((visits + 1 - len(self._draws), 4)))
            kind, delay, place, stay = self._draws[visits]
            if stance := self._visited(goal, MAX_DELAY_S * delay if kind < IN_MID_STROKE else None):
                self._strikes.strike("worker")
                path = self._way_out(self._standing_spot(stance, place), stance)[::-1]
                self.visit = Visit(path[1:], float(np.interp(stay, (0, 1), STAY_S)))
                self._physics.place(WORKER, np.array(path[0]))

    def _visited(self, goal: Stance | None, delay_s: float | None) -> Stance | None:
        """The location to walk up to, if it is time. With no delay, that is as the robot comes to it."""
        referee = self._referee
        is_arriving = goal and math.dist(self._physics.stance()[:2], goal[:2]) < 0.5
        if delay_s is None and is_arriving and goal and referee.name_of(goal) in referee.walls:
            return goal
        if referee.tally.rolling_s - self.visit.rolled_s > (delay_s or 0.0) and (name := referee.nearest_wall()):
            return referee.walls[name]
        return None

    def _go_on(self, spot: Array) -> None:
        visit = self.visit
        if visit.path and self._step(spot):
            return
        if visit.is_leaving and not visit.path:
            self._physics.place(WORKER, None)
            self.visit = Visit(rolled_s=self._referee.tally.rolling_s)
            return
        visit.stay_s -= TICK
        if visit.stay_s <= 0:
            # If the robot gets in the way, the person waits a moment and then looks for another.
            self.visit = Visit(self._way_out(spot, self._physics.stance())[1:], stay_s=2.0, is_leaving=True)

    def _step(self, spot: Array) -> bool:
        ahead, base = self.visit.path[0] - spot, self._physics.stance()
        share = WALKING_SPEED * TICK / max(math.hypot(*ahead), WALKING_SPEED * TICK)
        if base.distance_to(spot + share * ahead) < min(KEEPS_AWAY, base.distance_to(spot)):
            return False
        self._physics.place(WORKER, spot + share * ahead)
        if share == 1:
            del self.visit.path[0]
        return True

    def _standing_spot(self, stance: Stance, draw: float) -> Array:
        """Behind the robot or beside it, and in the same room if that has the space."""
        angles = np.linspace(1.2, math.tau - 1.2, 40)
        ring = np.column_stack([np.cos(angles), np.sin(angles)])
        spots = stance.to_map(np.vstack([radius * ring for radius in STANDS_AT]))
        is_free = is_away(spots, self._solids, WORKER_RADIUS)
        in_sight = is_free.copy()
        sights = shapely.linestrings(np.stack([spots, np.broadcast_to(stance[:2], spots.shape)], axis=1))
        in_sight[self._solids.query(sights, "intersects")[0]] = False
        spots = next((spots[choice] for choice in (in_sight, is_free) if choice.any()), spots)
        return np.array(spots[int(draw * len(spots))])

    def _way_out(self, spot: Array, robot: Stance) -> list[list[float]]:
        """From a spot to out of sight. Where walls leave no way, it leads through one, as by a door not on the map."""
        from skimage.graph import MCP_Geometric  # slow to import, and only this fault needs it

        half = math.ceil(max(OUT_OF_SIGHT, robot.distance_to(spot)) / CELL) + 1
        cells = CELL * np.moveaxis(np.mgrid[-half : half + 1, -half : half + 1], 0, -1) + robot[:2]
        distances = _distances(cells, robot)
        is_free = is_away(cells.reshape(-1, 2), self._solids, WORKER_RADIUS).reshape(distances.shape)
        is_near = (distances < KEEPS_AWAY + 0.2) | (_distances(cells, robot.ahead(WALL_STANDOFF)) < 0.9)
        search = MCP_Geometric(1 + 100.0 * ~is_free + 1e4 * is_near / np.maximum(distances, CELL))
        costs, _ = search.find_costs([tuple(np.round((spot - robot[:2]) / CELL).astype(int) + half)])
        end = np.unravel_index(np.argmin(np.where(distances >= OUT_OF_SIGHT, costs, np.inf)), costs.shape)
        way = shapely.LineString([spot, *(cells[cell] for cell in search.traceback(end))])
        return list(shapely.get_coordinates(way.simplify(CELL / 2)).tolist())


def _distances(cells: Array, stance: Stance) -> Array:
    return np.asarray(np.linalg.norm(cells - stance[:2], axis=-1))
