"""Faults on request. Each strikes in the robot's drives or in its surroundings, and nothing tells the behaviors."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Pose, Stance
from saytree_simulation import dagana
from saytree_simulation.centauro import BASE, CLAW, FOOTPRINT
from saytree_simulation.models import site_pose
from saytree_simulation.physics import CRATE_SIDE, CRATES, Physics
from saytree_simulation.strikes import Strikes
from saytree_simulation.truth import Referee

FAULTS: tuple[str, ...] = ("miss", "slip", "moved", "blocked")

SLIP_HEIGHT = 0.06
"""Metres above its support at which the object is lost."""
SLIP_ANGLE = 0.25

AIMED_AT = np.array([(-0.03, 0.0, 0.07), (0.09, 0.09, 0.2)])
"""The corners of the box, in the tool's frame, that holds the middle of an object which the claw is about to take."""
SHIFT = (0.1, 0.7)
"""The least and the greatest distance by which it is moved."""
ELBOW_ROOM = 0.05
"""Metres that a moved object keeps from the other objects and from the claw's way."""

CRATE_RADIUS = CRATE_SIDE / np.sqrt(2)
CRATE_AHEAD = 0.5
"""Metres from the base at which a crate appears, if the route is long enough."""
FROM_FURNITURE = 1.2
"""With this much room a crate takes no place where the robot might have to stand, and so it stays for good."""
STAY_S = 20.0
"""Otherwise."""
BETWEEN_CRATES_S = 3.0


class Faults(Strikes):
    def __init__(
        self, kinds: Sequence[str], physics: Physics, referee: Referee, plan: FloorPlan, rng: np.random.Generator
    ) -> None:
        super().__init__(kinds, FAULTS)
        self._physics = physics
        self._referee = referee
        self._plan = plan
        self._rng = rng
        self._removals: dict[str, float] = {}
        self._is_reaching = False
        self._next_crate_at = 0.0

    def stalls_arm(self, tool: Pose, goal: Pose) -> bool:
        """`miss`: the empty claw's advance on an object does not happen, yet reports success."""
        advance = tool.to_local(goal.position)
        return self._referee.held is None and advance[2] > 2 * abs(advance[:2]).max() and self.strike("miss")

    def after_tick(self, now: float, route: Array, is_tucked: bool) -> None:
        """`route` is what is left of it, while the base drives."""
        held = self._referee.held
        self._is_reaching = not held and (is_tucked or self._is_reaching)
        is_squeezed = self._physics.servos.claw_torque > 0  # or a second slip would strike an object that is falling
        if self.is_due("slip") and held and is_squeezed and self._referee.height_above_support(held) > SLIP_HEIGHT:
            self._slacken_jaw()
        if self.is_due("moved") and self._is_reaching:
            self._move_object()
        if self.is_due("blocked") and len(route) and now >= self._next_crate_at:
            self._put_crate(now, route)
        for crate in [crate for crate, when in self._removals.items() if when <= now]:
            self._physics.place(crate, None)
            del self._removals[crate]

    def snapshot(self) -> dict[str, Any]:
        return super().snapshot() | {"removals": dict(self._removals)}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        super().restore(snapshot)
        self._removals = dict(snapshot.get("removals", {}))

    def _slacken_jaw(self) -> None:
        """`slip`: the jaw gives way under a lifted object, and stays slack until its next command."""
        servos = self._physics.servos
        servos.targets[CLAW] = servos.angles[CLAW] + SLIP_ANGLE
        self.strike("slip")

    def _move_object(self) -> None:
        """`moved`: as the claw slows down before an object, someone sets that down beside the claw's way."""
        physics, plan = self._physics, self._plan
        if np.abs(physics.data.qvel[: physics.model.nu]).max() > 0.3:
            return
        tool, poses = site_pose(physics.data, dagana.TOOL), {name: physics.pose_of(name) for name in plan.bodies}
        offsets = {name: tool.to_local(pose.position) for name, pose in poses.items()}
        name = next((name for name, at in offsets.items() if ((AIMED_AT[0] < at) & (at < AIMED_AT[1])).all()), None)
        if name is None or (top := plan.surface_under((pose := poses[name]).position)) is None:
            return
        angles, radius = self._rng.uniform(0, 2 * np.pi, 1000), plan.bodies[name].radius(pose.rotation)
        shifts = np.linspace(*SHIFT, len(angles))[:, np.newaxis]
        spots = pose.position + shifts * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        is_free = plan.surfaces[top].inset(spots) > radius + 0.03
        is_free &= np.abs((spots - pose.position) @ tool.rotation[:, 1]) > radius + ELBOW_ROOM + 0.04
        for other in poses.keys() - {name}:
            apart = np.linalg.norm((spots - poses[other].position)[:, :2], axis=1)
            is_free &= apart > radius + plan.bodies[other].radius(poses[other].rotation) + ELBOW_ROOM
        self._is_reaching = False
        if is_free.any():
            physics.put(name, Pose(spots[is_free][0], pose.rotation))
            self.strike("moved")

    def _put_crate(self, now: float, route: Array) -> None:
        """`blocked`: a crate is put down where the base is about to pass, far enough ahead for it to brake."""
        physics, plan = self._physics, self._plan
        steps = np.gradient(route[:, :2], axis=0) if len(route) > 1 else np.zeros((1, 2))
        ahead = steps / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-9)
        fronts, left = route[:, :2] + FOOTPRINT.width / 2 * ahead, ahead[:, ::-1] * [-1, 1]
        spots = np.vstack([fronts + side * FOOTPRINT.width * left for side in (0, -0.45, 0.45)])
        gaps = FOOTPRINT.gaps(Stance(*physics.servos.angles[BASE]), spots) - CRATE_RADIUS
        room = -np.max([top.inset(np.pad(spots, ((0, 0), (0, 1)))) for top in plan.surfaces.values()], axis=0)
        speed = np.abs(physics.data.qvel[BASE]) @ [1, 1, 0.7]
        fits = (gaps > 0.12 + 0.3 * speed + speed**2) & (room > 0.55 * CRATE_SIDE)
        for name in plan.bodies:
            fits &= np.linalg.norm(spots - physics.pose_of(name).position[:2], axis=1) > CRATE_RADIUS + 0.15
        if fits.any():
            is_aside = np.arange(len(spots)) >= len(route)
            best = np.where(fits, np.abs(gaps - CRATE_AHEAD) + is_aside, np.inf).argmin()
            crate = CRATES[self.struck.count("blocked") % len(CRATES)]
            physics.place(crate, spots[best])
            self._removals.pop(crate, None)
            if room[best] < FROM_FURNITURE + CRATE_RADIUS:
                self._removals[crate] = now + STAY_S
            self._next_crate_at = now + BETWEEN_CRATES_S
            self.strike("blocked")
