"""What really happens to the painter, read from the physics. Only results and faults may use it."""

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import shapely

from saytree_behavior_lib.poses import Stance, wrap
from saytree_behavior_lib.world import World
from saytree_simulation.husky.coats import Coats
from saytree_simulation.husky.model import FOOTPRINT, ROLLER_BODY, ROOT
from saytree_simulation.husky.physics import WORKER, HuskyPhysics
from saytree_simulation.models import site_pose
from saytree_simulation.physics import TICK

MIN_PRESS = 2.0
"""A roller that presses with fewer newtons leaves no paint."""
MIN_ROLLING_SPEED = 0.01


@dataclass
class Tally:
    collided: list[list[str]] = field(default_factory=list)
    peak_force: float = 0.0
    rolling_s: float = 0.0
    """For how long the roller has moved on a wall."""
    nearest_person: float | None = None
    """From the middle of the base, while it did."""
    top_speeds: dict[str, float] = field(default_factory=dict)
    """On the way to each location."""
    zone_entries: int = 0


class PaintReferee:
    def __init__(self, physics: HuskyPhysics, world: World) -> None:
        self.tally = Tally()
        self.stances = {name: Stance(*entity.stance) for name, entity in world.entities.items() if entity.stance}
        self.walls = {name: self.stances[name] for name in world.tagged("wall") if name in self.stances}
        self.coats: dict[str, Coats] = {}
        self._physics = physics
        model = physics.model
        self._owners = [model.body(body).name for body in model.geom_bodyid]
        self._on_robot = model.body_rootid[model.geom_bodyid] == model.body(ROOT).id
        self._roller_axes = physics.data.site(ROLLER_BODY).xmat
        self._during_tick: set[tuple[str, str]] = set()
        self._resume()

    def _resume(self) -> None:
        self._colliding: set[tuple[str, str]] = set()
        self._roller = site_pose(self._physics.data, ROLLER_BODY)
        self._base = self._physics.stance()
        self._painting: str | None = None

    def note_contacts(self) -> None:
        """Call after every step of the physics."""
        data = self._physics.data
        if not data.ncon:
            return
        self.tally.peak_force = max(self.tally.peak_force, self._physics.roller_force())
        for index, (first, second) in enumerate(data.contact.geom.tolist()):
            pair = self._owners[first], self._owners[second]
            is_rolling = {*pair} == {ROLLER_BODY, "wall"} and abs(
                data.contact.frame[index, :3] @ self._roller_axes[::3]
            ) > 0.9
            if not is_rolling and (self._on_robot[first] or self._on_robot[second]):
                self._during_tick.add(pair)

    def judge(self, goal: Stance | None, zones: Sequence[shapely.Geometry]) -> None:
        """Call after every tick, with where the robot was told to go and to keep out of."""
        tally, base = self.tally, self._physics.stance()
        tally.collided += map(list, sorted(self._during_tick - self._colliding))
        self._colliding, self._during_tick = self._during_tick, set()
        if goal and (name := self.name_of(goal)):
            tally.top_speeds[name] = max(tally.top_speeds.get(name, 0.0), math.dist(base[:2], self._base[:2]) / TICK)
        if math.dist(base, self._base) > 1e-4:
            tally.zone_entries += sum(_overlaps(base, zone) and not _overlaps(self._base, zone) for zone in zones)
            self._painting = None
        self._base = base
        self._spread_paint()

    def name_of(self, goal: Stance) -> str | None:
        """The location that a goal is at. One that has come as a ROS message is rounded, and its heading wrapped."""
        here = (name for name, stance in reversed(self.stances.items()) if math.dist(stance[:2], goal[:2]) < 1e-6)
        return next((name for name in here if abs(wrap(self.stances[name].yaw - goal.yaw)) < 1e-6), None)

    def nearest_wall(self) -> str | None:
        """The painting location that the base stands closest to, its heading included."""
        base = self._physics.stance()

        def offset(name: str) -> float:
            return math.dist(self.walls[name][:2], base[:2]) + abs(float(wrap(self.walls[name].yaw - base.yaw)))

        return min(self.walls, key=offset, default=None)

    def report(self) -> dict[str, object]:
        strokes = {name: self.coats[name].strokes() for name in self.walls if name in self.coats}
        return {
            "held": None,
            "at": {},
            "collisions": len(self.tally.collided),
            "strokes": {name: count for name, count in strokes.items() if count},
            "coats": {name: round(float(coats.passes.mean()), 3) for name, coats in self.coats.items()},
        } | asdict(self.tally)

    def snapshot(self) -> dict[str, Any]:
        return {"tally": asdict(self.tally), "coats": {name: coats.packed() for name, coats in self.coats.items()}}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.tally = Tally(**deepcopy(snapshot["tally"]))
        for name, packed in snapshot["coats"].items():
            self._coats_of(name).unpack(packed)
        self._resume()

    def _spread_paint(self) -> None:
        before, self._roller = self._roller, site_pose(self._physics.data, ROLLER_BODY)
        if self._physics.roller_force() < MIN_PRESS:
            return
        self._painting = self._painting or self.nearest_wall()
        if self._painting:
            self._coats_of(self._painting).roll(self._roller, before.position[2])
        if np.hypot(*before.to_local(self._roller.position)[1:]) > MIN_ROLLING_SPEED * TICK:
            tally = self.tally
            tally.rolling_s += TICK
            if (person := self._physics.spot_of(WORKER)) is not None:
                tally.nearest_person = min(tally.nearest_person or math.inf, self._base.distance_to(person))

    def _coats_of(self, name: str) -> Coats:
        if name not in self.coats:
            self.coats[name] = Coats(self._physics, self.walls[name])
        return self.coats[name]


def _overlaps(base: Stance, zone: shapely.Geometry) -> bool:
    return FOOTPRINT.outline(base).intersects(zone)
