"""What really happens, read from the physics. Only results and faults may use it."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array
from saytree_simulation import dagana
from saytree_simulation.models import site_pose
from saytree_simulation.physics import Physics

MAX_SET_DOWN = 0.02
"""An object let go further above its surface than this many metres was dropped."""
MOUTH = 0.1
"""An object whose middle is within this many metres of the fixed jaw, on its inner side, is between the jaws."""

_JAWS = {dagana.FIXED_JAW, dagana.MOVING_JAW}
_Pair = tuple[int, int]


class Referee:
    """Follows the contacts, to tell what is held, where things were set down, and what collided."""

    def __init__(self, physics: Physics, plan: FloorPlan) -> None:
        self.held: str | None = None
        self.collisions: list[tuple[str, str]] = []
        self._physics = physics
        self._plan = plan
        model = physics.model
        self._owners = [model.body(body).name for body in model.geom_bodyid]
        self._on_robot = model.body_rootid[model.geom_bodyid] == model.body("pelvis").id
        self._tops = {int(model.body(f"surface/{name}").geomadr[0]) for name in plan.surfaces}
        self._contacts: set[_Pair] = set()
        self._during_tick: set[bytes] = set()
        self._bodies = {name: model.body(f"object/{name}").id for name in plan.bodies}
        self._colliding: set[tuple[str, str]] = set()
        self._rested_at = {name: physics.pose_of(name).position for name in plan.bodies}
        self._picked_from: dict[str, Array] = {}

    def note_contacts(self) -> None:
        """Call after every step of the physics."""
        self._during_tick.add(self._physics.data.contact.geom.tobytes())

    def judge(self) -> None:
        """Call after every tick."""
        pairs = np.frombuffer(b"".join(self._during_tick), np.int32).reshape(-1, 2)
        before, self._contacts, self._during_tick = self.held, {(a, b) for a, b in pairs.tolist()}, set()
        self.held = next((name for name in self._plan.bodies if self._touching(name) >= _JAWS), None)
        if before and before != self.held and self.height_above_support(before) > MAX_SET_DOWN:
            self._picked_from.pop(before, None)
        if self.held and self.lifted():
            self._picked_from[self.held] = self._rested_at[self.held]
        for name, body in self._bodies.items():
            position = self._physics.data.xpos[body]
            has_moved = name != self.held and math.dist(position, self._rested_at[name]) > 1e-4
            if has_moved and self.height_above_support(name) < 0.001:
                self._rested_at[name] = position.copy()
        colliding = {(self._owners[a], self._owners[b]) for a, b in self._contacts if self._is_collision(a, b)}
        self.collisions += sorted(colliding - self._colliding)
        self._colliding = colliding

    def lifted(self) -> bool:
        """Whether the claw alone carries an object."""
        return self.held is not None and all(owner in {*_JAWS, "claw"} for owner in self._touching(self.held))

    def height_above_support(self, name: str) -> float:
        pose = self._physics.pose_of(name)
        bottom = pose.position[2] - self._plan.bodies[name].half_height(pose.rotation)
        return float(bottom - self._plan.height_under(pose.position))

    def report(self) -> dict[str, object]:
        places = {
            name: self._plan.place_of(self._physics.pose_of(name).position, self._picked_from.get(name)) or "floor"
            for name in self._plan.bodies
            if name != self.held
        }
        return {
            "held": self.held,
            "lifted": self.lifted(),
            "at": places,
            "toppled": [name for name in places if self._physics.pose_of(name).rotation[2, 2] < 0.9],
            "collisions": len(self.collisions),
            "collided": [list(pair) for pair in self.collisions],
            "strokes": {},
        }

    def snapshot(self) -> dict[str, Any]:
        return {
            "held": self.held,
            "collisions": list(self.collisions),
            "colliding": sorted(self._colliding),
            "rested_at": {name: spot.tolist() for name, spot in self._rested_at.items()},
            "picked_from": {name: spot.tolist() for name, spot in self._picked_from.items()},
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Call once the physics is restored."""
        self.held = snapshot["held"]
        self.collisions = list(map(tuple, snapshot["collisions"]))
        self._colliding = set(map(tuple, snapshot["colliding"]))
        self._rested_at = {name: np.array(spot) for name, spot in snapshot["rested_at"].items()}
        self._picked_from = {name: np.array(spot) for name, spot in snapshot["picked_from"].items()}
        self.note_contacts()

    def _touching(self, name: str) -> set[str]:
        owners, body = self._owners, f"object/{name}"
        return {owners[a if owners[b] == body else b] for a, b in self._contacts if body in (owners[a], owners[b])}

    def _is_collision(self, *geoms: int) -> bool:
        """Any contact of the robot or its load, except jaws on what is between them and the load on a top."""
        for geom, other in (geoms, geoms[::-1]):
            if self._owners[geom] in _JAWS and self._between_jaws(self._owners[other]):
                return False
            if self._owners[geom] == f"object/{self.held}":
                return other not in self._tops and self._owners[other] not in _JAWS
        return bool(self._on_robot[list(geoms)].any())

    def _between_jaws(self, body: str) -> bool:
        if not body.startswith("object/"):
            return False
        local = site_pose(self._physics.data, dagana.TOOL).to_local(self._physics.data.body(body).xpos)
        return bool(0 < local[1] < MOUTH and np.abs(local[[0, 2]]).max() < 2 * MOUTH)
