"""A painting Husky in a building, behind the capability protocols."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict
from typing import Any

import numpy as np

from saytree_behavior_lib.building import Building
from saytree_behavior_lib.capabilities import Clock, Robot
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.poses import Stance
from saytree_behavior_lib.world import World
from saytree_simulation.commands import Queue
from saytree_simulation.husky.base import NavigatingBase
from saytree_simulation.husky.crates import Crates
from saytree_simulation.husky.obstacles import ObstacleMap, solid_outlines
from saytree_simulation.husky.painter import RollerArm
from saytree_simulation.husky.physics import HuskyPhysics
from saytree_simulation.husky.sensors import Localisation, PeopleTracker, RayLidar
from saytree_simulation.husky.truth import PaintReferee
from saytree_simulation.husky.wheels import Wheels
from saytree_simulation.husky.worker import Visit, Worker
from saytree_simulation.physics import TICK
from saytree_simulation.strikes import Strikes

FAULTS: tuple[str, ...] = ("blocked", "worker")
TICKS_A_REPORT = 2
"""Of people."""
SPARE_CRATES = 4
"""For faults injected later. Past that, the oldest crate is moved."""


class HuskySimulator:
    """Starts at the building's start, or at the location that `facts` say. Time passes only in `clock.advance()`."""

    def __init__(self, world: World, facts: Facts, *, seed: int = 0, faults: Sequence[str] = ()) -> None:
        building = _building(world)
        self._strikes = Strikes(faults, FAULTS)
        drifting, ranging, tracking, stopping, feeling, visiting = np.random.default_rng(seed % 2**64).spawn(6)
        obstacles, start = ObstacleMap(building), _starting_stance(world, building, facts)
        if obstacles.is_in_wall(start):
            raise InputError("the robot would start in a wall", world.file.where("building", "start"))
        physics = self.physics = HuskyPhysics(building, start, self._strikes.asked("blocked") + SPARE_CRATES)

        self.referee, solids = PaintReferee(physics, world), solid_outlines(building)
        self._crates = Crates(physics, self._strikes, solids, self.referee.stances.values())
        self._worker = Worker(physics, self._strikes, solids, self.referee, visiting)

        motions = self._motions = Queue()  # the base and the arm never move together
        self._localisation, self._people = Localisation(physics, drifting), PeopleTracker(physics, tracking)
        self.lidar = RayLidar(physics, ranging)
        wheels, sensors = (
            Wheels(physics.servos, self._localisation.stance),
            (self._localisation, self.lidar, self._people),
        )
        self._base = NavigatingBase(motions, wheels, obstacles, sensors, stopping)
        self.arm = RollerArm(motions, physics.servos, physics.roller_force, feeling)
        self._queues = (motions, self.lidar.queue)
        self._ticks = 0
        self._people.publish(self.now())
        self.clock: Clock = self
        self.robot = Robot(base=self._base, lidar=self.lidar, painter=self.arm, people=self._people)

    def now(self) -> float:
        return self._ticks * TICK

    def advance(self) -> None:
        for queue in self._queues:
            queue.proceed()
        base, before = self._base, self.physics.stance()
        self.physics.step(self.referee.note_contacts)
        self._ticks += 1
        self._localisation.follow(before)
        self.referee.judge(base.goal, base.obstacles.zones)
        self._crates.after_tick(self.now(), base.route if base.goal and base.wheels.speed else [])
        self._worker.after_tick(base.goal)
        if self._ticks % TICKS_A_REPORT == 0:
            self._people.publish(self.now())

    def interrupt(self) -> None:
        """Cancel the motion under way, even in mid-tick. Safe from any thread or signal."""
        self._motions.cancel()

    def inject(self, kind: str) -> None:
        """Have one of FAULTS strike at its next chance. Safe from any thread."""
        self._strikes.inject(kind)

    def truth(self) -> dict[str, object]:
        """What is really so. Nothing that plans, senses or acts may call this."""
        return self.referee.report() | {"faults": list(self._strikes.struck)}

    def snapshot(self) -> dict[str, Any]:
        """The world and the robot's settings, ready for JSON."""
        obstacles = self._base.obstacles
        return {
            "ticks": self._ticks,
            "physics": self.physics.snapshot(),
            "referee": self.referee.snapshot(),
            **self._strikes.snapshot(),
            "removals": dict(self._crates.removals),
            "visit": asdict(self._worker.visit),
            "localisation_error": self._localisation.error.tolist(),
            "marks": obstacles.marks.round(3).tolist(),
            "zones": list(obstacles.added_zones),
            "speeds": [self._base.wheels.share, self.arm.share],
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Bring a fresh simulator of the same world, seed and faults to a snapshot, with the robot at rest."""
        self._ticks = snapshot["ticks"]
        self.physics.restore(snapshot["physics"])
        self.referee.restore(snapshot["referee"])
        self._strikes.restore(snapshot)
        self._crates.removals = dict(snapshot["removals"])
        self._worker.visit = Visit(**deepcopy(snapshot["visit"]))
        self._localisation.error = np.array(snapshot["localisation_error"])
        self._base.obstacles.marks = np.reshape(snapshot["marks"], (-1, 2))
        self._base.keep_out(snapshot["zones"])
        self._base.wheels.share, self.arm.share = snapshot["speeds"]
        self._people.publish(self.now())


def _building(world: World) -> Building:
    if world.building is None:
        message = "the simulated Husky needs a world with a building; add one, use --job, or use --dry-run"
        raise InputError(message, world.file.where("entities"))
    for name in world.tagged("location"):
        if world.entities[name].stance is None:
            message = f"the simulator needs a stance for {name}; add one, or use --dry-run"
            raise InputError(message, world.file.where("entities", name))
    return world.building


def _starting_stance(world: World, building: Building, facts: Facts) -> Stance:
    near = facts.matching(Atom("near", (ANY,)))
    if len(near) > 1:
        raise InputError(f"the simulator cannot start with both {near[0]} and {near[1]}", world.file.where("facts"))
    return Stance(*((near and world.entities[near[0].args[0]].stance) or building.start))
