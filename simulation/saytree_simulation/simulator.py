"""A CENTAURO in a world, behind the capability protocols."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from saytree_behavior_lib.capabilities import Clock, Robot
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.world import World
from saytree_simulation.arm import RightArm
from saytree_simulation.base import PlanarBase
from saytree_simulation.camera import Camera
from saytree_simulation.collision_model import CollisionModel
from saytree_simulation.faults import FAULTS, Faults
from saytree_simulation.gripper import Claw
from saytree_simulation.head import CameraDetector, TorsoHead
from saytree_simulation.lidar import Marks
from saytree_simulation.motion import Motion
from saytree_simulation.physics import TICK, Physics
from saytree_simulation.staging import stage
from saytree_simulation.truth import Referee

__all__ = ["FAULTS", "Simulator"]


class Simulator:
    """Starts as `facts` say, with the rest drawn from `seed`. Time passes only in `clock.advance()`."""

    def __init__(self, world: World, facts: Facts, *, seed: int = 0, faults: Sequence[str] = ()) -> None:
        plan = floor_plan(world)
        staging, planning, sensing, ranging, striking = np.random.default_rng(seed % 2**64).spawn(5)
        self.physics = Physics(plan, stage(world, facts, staging))
        self._referee = Referee(self.physics, plan)
        self.faults = Faults(faults, self.physics, self._referee, plan, striking)

        motion = self._motion = Motion(self.physics.servos, CollisionModel(plan), planning)
        claw, detector = Claw(self.physics.servos), CameraDetector(Camera(self.physics, sensing), plan)
        self._queues = (motion.queue, claw.queue, detector.queue)
        self._detector = detector
        self._ticks = 0
        self.clock: Clock = self
        self._base = PlanarBase(motion, plan, Marks(self.physics, plan, ranging))
        self.robot = Robot(
            base=self._base,
            arm=RightArm(motion, self.faults),
            gripper=claw,
            head=TorsoHead(motion),
            detector=detector,
            planning_scene=motion.model,
        )

    def now(self) -> float:
        return self._ticks * TICK

    def advance(self) -> None:
        for queue in self._queues:
            queue.proceed()
        self.physics.step(self._referee.note_contacts)
        self._ticks += 1
        self._referee.judge()
        self.faults.after_tick(self.now(), self._base.route, is_tucked=self._motion.posture() is not None)

    def interrupt(self) -> None:
        """Cancel the motion and the look under way, even in mid-tick. Safe from any thread or signal."""
        self._motion.queue.cancel()
        self._detector.queue.cancel()

    def inject(self, kind: str) -> None:
        """Have one of FAULTS strike at its next chance. Safe from any thread."""
        self.faults.inject(kind)

    def truth(self) -> dict[str, object]:
        """What is really so. Nothing that plans, senses or acts may call this."""
        return self._referee.report() | {"faults": list(self.faults.struck)}

    def snapshot(self) -> dict[str, Any]:
        """The world and the robot's settings, ready for JSON."""
        return {
            "ticks": self._ticks,
            "physics": self.physics.snapshot(),
            "referee": self._referee.snapshot(),
            **self.faults.snapshot(),
            "speed": self._base.speed_share,
            "zones": list(self._base.zones),
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Bring a fresh simulator of the same world, seed and faults to a snapshot, with the robot at rest."""
        self._ticks = snapshot["ticks"]
        self.physics.restore(snapshot["physics"])
        self._referee.restore(snapshot["referee"])
        self.faults.restore(snapshot)
        self._base.limit_speed(snapshot["speed"])
        self._base.keep_out(snapshot["zones"])
