"""What the base, the arm and the head share."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.poses import Array
from saytree_simulation.centauro import ARM, CLAW, posture_angles
from saytree_simulation.collision_model import CollisionModel
from saytree_simulation.commands import Queue
from saytree_simulation.physics import Servos


@dataclass(frozen=True, slots=True)
class Motion:
    """One queue serves all three, since each plans as if the others stood still."""

    servos: Servos
    model: CollisionModel
    rng: np.random.Generator
    queue: Queue = field(default_factory=Queue)

    def configuration(self, joints: list[int], angles: Array) -> Array:
        """The robot as it is now, but for these joints."""
        configuration = self.servos.targets.copy()
        configuration[CLAW] = self.servos.angles[CLAW]  # a claw that squeezes is far from its target
        configuration[joints] = angles
        return configuration

    def clearance(self, joints: list[int], angles: Array) -> float:
        return self.model.clearance(self.configuration(joints, angles))

    def keeps_clear(self, joints: list[int], berth: float, *ends: Array) -> Callable[[Array], bool]:
        """A test of these joints' angles that asks for `berth`, or for as much of it as the motion's ends have."""
        least = min(berth, *(self.clearance(joints, end) for end in ends)) - 0.001
        return lambda angles: self.clearance(joints, angles) >= least

    def posture(self) -> Posture | None:
        """That of the arm, whichever way the torso is turned."""
        angles = self.servos.angles[ARM]
        return next((posture for posture in Posture if np.abs(angles - posture_angles(posture))[1:].max() < 0.02), None)
