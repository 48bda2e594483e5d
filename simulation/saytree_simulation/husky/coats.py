"""The paint on one patch of wall."""

import base64
import zlib

import numpy as np

from saytree_behavior_lib.building import PATCH_WIDTH, WALL_STANDOFF
from saytree_behavior_lib.poses import Array, Pose, Stance
from saytree_simulation.husky.model import ROLLER
from saytree_simulation.husky.physics import HuskyPhysics
from saytree_simulation.models import WALL_GROUP

CELL = 0.05
NAP = 0.008
"""The roller's pile paints a wall that is within this many metres of its core."""
COVERED = 0.8
"""The share of a patch that a stroke must cover. The rest allows for a corner, and the error of localisation."""

_LEFTS = np.arange(CELL / 2 - PATCH_WIDTH / 2, PATCH_WIDTH / 2, CELL)
_HEIGHTS = np.arange(ROLLER.lowest + CELL / 2, ROLLER.highest, CELL)


class Coats:
    """How often the roller has passed over each cell of the patch that a stance faces."""

    def __init__(self, physics: HuskyPhysics, stance: Stance) -> None:
        self.passes = np.zeros((len(_HEIGHTS), len(_LEFTS)), dtype=np.uint16)
        eyes = [stance.pose.shifted([0, left, height]).position for height in _HEIGHTS for left in _LEFTS]
        ahead, reach = stance.pose.rotation[:, :1].T.copy(), 2 * WALL_STANDOFF
        depths = np.array([physics.ranges(eye, ahead, (WALL_GROUP,), reach) for eye in eyes])
        self._cells = (eyes + np.minimum(depths, reach) * ahead).reshape(*self.passes.shape, 3)

    def roll(self, roller: Pose, from_height: float) -> None:
        """Paint what the roller has passed on its way from that height."""
        rows = (from_height <= _HEIGHTS) != (roller.position[2] <= _HEIGHTS)
        if rows.any():
            cells = np.abs(roller.to_local(self._cells[rows]))
            self.passes[rows] += (cells[..., 0] < NAP) & (cells[..., 1] <= ROLLER.width / 2)

    def painted(self) -> Array:
        """The middle of each cell that has paint on it."""
        return np.asarray(self._cells[self.passes > 0])

    def strokes(self) -> int:
        return int(np.quantile(self.passes, 1 - COVERED, method="lower"))

    def packed(self) -> str:
        return base64.b64encode(zlib.compress(self.passes.tobytes(), 1)).decode()

    def unpack(self, text: str) -> None:
        self.passes.flat[:] = np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype=np.uint16)
