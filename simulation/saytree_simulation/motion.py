"""What the base, the arm and the head share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.poses import Array
from saytree_simulation.centauro import ARM, CLAW, TORSO, posture_angles
from saytree_simulation.collision_model import WIDE_BERTH, CollisionModel
from saytree_simulation.commands import Queue
from saytree_simulation.physics import Servos

SLACK = 0.002
TURN_STEP = 0.04
ELBOW_ROOM = 0.3
"""How far from a tight end, in joint space, a motion may stay as tight."""
DEPARTURE = 0.03
"""The metres by which the gap must then grow for each unit further."""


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

    def keeps_clear(self, joints: list[int], *ends: Array) -> Callable[[Array], bool]:
        """A test of these joints' angles. It asks for a wide berth, except close to an end that does not have one."""
        gaps_at_ends = [self.model.gaps(self.configuration(joints, end)) for end in ends]

        def is_free(angles: Array) -> bool:
            gaps = self.model.gaps(self.configuration(joints, angles))
            short = gaps < WIDE_BERTH - SLACK
            for end, gaps_at_end in zip(ends, gaps_at_ends, strict=True):
                if short.any():
                    short &= gaps < gaps_at_end - SLACK + DEPARTURE * max(0.0, math.dist(angles, end) - ELBOW_ROOM)
            return not short.any()

        return is_free

    def free_turn(self, wanted: float) -> float:
        """The torso's yaw nearest to this one that it can turn to without the arms meeting anything."""
        yaw = self.servos.targets[[TORSO]]
        is_free = self.keeps_clear([TORSO], yaw)
        for further in np.linspace(yaw, [wanted], int(abs(wanted - yaw[0]) / TURN_STEP) + 2):
            if not is_free(further):
                break
            yaw = further
        return float(yaw[0])

    def posture(self) -> Posture | None:
        """That of the arm, whichever way the torso is turned."""
        angles = self.servos.angles[ARM]
        return next((posture for posture in Posture if np.abs(angles - posture_angles(posture))[1:].max() < 0.02), None)
