"""Faults on request. Each strikes once, in the robot's drives, and nothing tells the behaviors."""

from collections.abc import Sequence

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.poses import Pose
from saytree_simulation.centauro import CLAW
from saytree_simulation.physics import Servos
from saytree_simulation.truth import Referee

FAULTS: tuple[str, ...] = ("miss", "slip")

SLIP_HEIGHT = 0.06
"""Metres above its support at which the object is lost."""
SLIP_ANGLE = 0.25


class Faults:
    def __init__(self, kinds: Sequence[str], servos: Servos, referee: Referee) -> None:
        for kind in kinds:
            if kind not in FAULTS:
                raise InputError(unknown("fault", kind, FAULTS))
        self.struck: list[str] = []
        self._pending = list(kinds)
        self._servos = servos
        self._referee = referee

    def stalls_arm(self, tool: Pose, goal: Pose) -> bool:
        """`miss`: the empty claw's advance on an object does not happen, yet reports success."""
        advance = tool.to_local(goal.position)
        return self._referee.held is None and advance[2] > 2 * abs(advance[:2]).max() and self._strike("miss")

    def after_tick(self) -> None:
        """`slip`: the jaw gives way under a lifted object, and stays slack until its next command."""
        held = self._referee.held
        if held and self._referee.height_above_support(held) > SLIP_HEIGHT and self._strike("slip"):
            self._servos.targets[CLAW] = self._servos.angles[CLAW] + SLIP_ANGLE

    def _strike(self, kind: str) -> bool:
        if kind not in self._pending:
            return False
        self._pending.remove(kind)
        self.struck.append(kind)
        return True
