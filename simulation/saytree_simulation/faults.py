"""Faults on request. Each strikes once, in the robot's drives, and nothing tells the behaviors."""

from collections.abc import Sequence

from saytree_behavior_lib.poses import Pose
from saytree_simulation.centauro import CLAW
from saytree_simulation.physics import Servos
from saytree_simulation.strikes import Strikes
from saytree_simulation.truth import Referee

FAULTS: tuple[str, ...] = ("miss", "slip")

SLIP_HEIGHT = 0.06
"""Metres above its support at which the object is lost."""
SLIP_ANGLE = 0.25


class Faults(Strikes):
    def __init__(self, kinds: Sequence[str], servos: Servos, referee: Referee) -> None:
        super().__init__(kinds, FAULTS)
        self._servos = servos
        self._referee = referee

    def stalls_arm(self, tool: Pose, goal: Pose) -> bool:
        """`miss`: the empty claw's advance on an object does not happen, yet reports success."""
        advance = tool.to_local(goal.position)
        return self._referee.held is None and advance[2] > 2 * abs(advance[:2]).max() and self.strike("miss")

    def after_tick(self) -> None:
        """`slip`: the jaw gives way under a lifted object, and stays slack until its next command."""
        held = self._referee.held
        if held and self._referee.height_above_support(held) > SLIP_HEIGHT and self.strike("slip"):
            self._servos.targets[CLAW] = self._servos.angles[CLAW] + SLIP_ANGLE
