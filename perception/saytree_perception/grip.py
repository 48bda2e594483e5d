"""Whether a claw holds something, from its angle and torque."""

from collections.abc import Callable
from dataclasses import dataclass

from saytree_behavior_lib.capabilities import Grip


@dataclass(frozen=True, slots=True)
class GripSensor:
    """Neither reading is enough alone: a claw shut on air strains against its stop, and an open one is slack."""

    empty_angle: float
    """Radians. At or below it there is no room for an object between the jaws."""
    min_torque: float
    """Newton metres. More than it takes to move the jaw through air."""
    widths: Callable[[float], tuple[float, float] | None] = lambda angle: None
    """Gives `Grip.widths` for an angle."""

    def read(self, angle: float, torque: float) -> Grip:
        return Grip(angle, torque, angle > self.empty_angle and torque > self.min_torque, self.widths(angle))
