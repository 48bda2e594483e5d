"""What the painter knows of the world, each with its error: its position, a lidar's ranges, and people."""

import math

import numpy as np

from saytree_behavior_lib.capabilities import Handle, PeopleSeen, Scan
from saytree_behavior_lib.poses import Stance
from saytree_perception.laser_scan import LaserScan
from saytree_simulation.commands import Queue, Work
from saytree_simulation.husky.model import LIDAR_AT
from saytree_simulation.husky.physics import WORKER, HuskyPhysics
from saytree_simulation.models import PROP_GROUP, WALL_GROUP

DRIFT = np.array([0.025, 0.025, 0.012])
"""The standard deviations of the localisation error in x, y and heading."""
MAX_POSITION_ERROR, MAX_HEADING_ERROR = 0.05, 0.025
DRIFT_LENGTH = 3.0
"""The metres of driving over which that error changes."""

BEAMS = np.radians(np.arange(-135.0, 136.0))
LIDAR_REACH = 10.0
RANGE_NOISE = 0.01

PEOPLE_NOISE = 0.03


class Localisation:
    """Stands for AMCL: a position that is off by a few centimetres, and by another few once the base has moved."""

    def __init__(self, physics: HuskyPhysics, rng: np.random.Generator) -> None:
        self.error = np.zeros(3)
        self._physics = physics
        self._rng = rng
        self._drift(math.inf)

    def stance(self) -> Stance:
        """The heading counts whole turns."""
        return Stance(*(self._physics.stance() + self.error).tolist())

    def follow(self, before: Stance) -> None:
        """Call after every tick, with where the base really was."""
        now = self._physics.stance()
        if (travel := math.dist(now[:2], before[:2]) + 0.3 * abs(now.yaw - before.yaw)) > 1e-4:
            self._drift(travel)

    def _drift(self, travel: float) -> None:
        kept = math.exp(-travel / DRIFT_LENGTH)
        error = kept * self.error + math.sqrt(1 - kept**2) * DRIFT * self._rng.standard_normal(3)
        error[:2] *= min(1.0, MAX_POSITION_ERROR / math.hypot(*error[:2]))
        error[2] = min(max(error[2], -MAX_HEADING_ERROR), MAX_HEADING_ERROR)
        self.error = error


class RayLidar:
    """A planar lidar that is blind to the rear, where the arm's column stands."""

    def __init__(self, physics: HuskyPhysics, rng: np.random.Generator) -> None:
        self.queue = Queue()
        self._physics = physics
        self._rng = rng

    def scan(self) -> Handle[Scan]:
        return self.queue.submit(self._next_sweep())

    def sweep(self) -> LaserScan:
        base = self._physics.stance()
        directions = np.column_stack([np.cos(BEAMS + base.yaw), np.sin(BEAMS + base.yaw), np.zeros(len(BEAMS))])
        origin = base.pose.shifted(LIDAR_AT).position
        ranges = self._physics.ranges(origin, directions, (WALL_GROUP, PROP_GROUP), LIDAR_REACH)
        return LaserScan(
            Stance(LIDAR_AT[0], LIDAR_AT[1], 0.0), BEAMS, ranges + RANGE_NOISE * self._rng.standard_normal(len(BEAMS))
        )

    def _next_sweep(self) -> Work[Scan]:
        yield
        return self.sweep()


class PeopleTracker:
    """Stands for a site's tracking of its workers, so walls do not hide them."""

    def __init__(self, physics: HuskyPhysics, rng: np.random.Generator) -> None:
        self._physics = physics
        self._rng = rng
        self._latest: PeopleSeen | None = None

    def latest(self) -> PeopleSeen | None:
        return self._latest

    def publish(self, now: float) -> None:
        spot = self._physics.spot_of(WORKER)
        seen = [] if spot is None else [spot + PEOPLE_NOISE * self._rng.standard_normal(2)]
        self._latest = PeopleSeen(tuple((float(x), float(y)) for x, y in seen), now)
