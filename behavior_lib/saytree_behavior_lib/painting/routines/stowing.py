"""Getting the roller off the wall and out of the way."""

import numpy as np

from saytree_behavior_lib.behavior import Steps, wait
from saytree_behavior_lib.capabilities import Painter
from saytree_behavior_lib.poses import Pose

HOVER = 0.05
"""Metres between the wall and a roller that moves along it without painting."""
FREE_SPEED = 0.5
"""Metres a second, off the wall."""


def lift_off(painter: Painter, distance: float = HOVER + 0.02) -> Steps[None]:
    """Draw the roller straight back, so that it smears nothing. The default allows for its spring."""
    yield from wait(painter.move_straight(painter.roller_pose().shifted([-distance, 0, 0]), FREE_SPEED))


def stow(painter: Painter) -> Steps[None]:
    """Fold the arm from wherever it was left."""
    if painter.is_stowed():
        return
    ready = Pose(np.array(painter.roller.ready))
    if painter.roller_pose().position[0] > ready.position[0] + 0.01:
        if painter.roller_pose().position[0] > ready.position[0] + 2 * HOVER:
            yield from lift_off(painter)
        yield from wait(painter.move_straight(ready, FREE_SPEED))
    yield from wait(painter.stow())
