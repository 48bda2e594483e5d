"""What the building's map says of a patch of wall. The lidar sees one height only, and misses a door's frame."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from saytree_behavior_lib.building import PATCH_WIDTH, WALL_STANDOFF, Building
from saytree_behavior_lib.capabilities import Failure, Roller
from saytree_behavior_lib.poses import Array, Stance

COLUMN, ROW = 0.01, 0.05
FLATNESS = 0.008
"""What the pile of a roller makes up for."""
MAP_ERROR = 0.06
"""How far along a wall the robot may be from where it believes it is."""
SIGHT = (WALL_STANDOFF - 0.4, WALL_STANDOFF + 0.4)
"""The distances from a location between which the map is searched."""

_HALF_SPAN = PATCH_WIDTH / 2 + 0.2
_LEFTS = np.arange(-_HALF_SPAN, _HALF_SPAN, COLUMN)
_IS_INNER = np.abs(_LEFTS) < PATCH_WIDTH / 2 - 0.1


class Survey(NamedTuple):
    """The defaults are for a robot that has no map of the building."""

    right: float = math.inf
    left: float = math.inf
    """How far to either side the roller meets nothing that stands out from the wall."""


def survey(building: Building, stance: Stance, roller: Roller) -> Survey:
    """Fails if the patch is not flat. A wall that the map lacks is left to the lidar."""
    heights = np.append(np.arange(roller.lowest, roller.highest, ROW), roller.highest)
    depths = _depths(building, stance, heights)
    face = np.polyval(np.polyfit(_LEFTS[_IS_INNER], depths[_IS_INNER, 0], 1), _LEFTS)
    recesses = depths - face[:, np.newaxis]
    if (flaws := np.abs(recesses[_IS_INNER]) > FLATNESS).any():
        height = heights[flaws.any(axis=0)][0]
        raise Failure("no_wall", f"by the map the wall is not flat here: it breaks at a height of {height:.2f} m")
    proud = _LEFTS[(recesses < -FLATNESS).any(axis=1)]
    right, left = (side[side > 0].min(initial=np.inf) - COLUMN - MAP_ERROR for side in (-proud, proud))
    return Survey(right, left)


def _depths(building: Building, stance: Stance, heights: Array) -> Array:
    """From the location to the first solid straight ahead, for each column and height."""
    sights = [shapely.LineString(stance.to_map(np.column_stack([SIGHT, (left, left)]))) for left in _LEFTS]
    outlines = shapely.convex_hull([shapely.MultiPoint(prism.outline) for prism in building.walls])
    depths = np.full((len(_LEFTS), len(heights)), SIGHT[1])
    for column, index in shapely.STRtree(outlines).query(sights, "intersects").T:
        met, prism = shapely.intersection(sights[column], outlines[index]), building.walls[index]
        rows = (prism.bottom <= heights + ROW / 2) & (heights - ROW / 2 <= prism.top)
        depth = stance.to_local(shapely.get_coordinates(met))[:, 0].min()
        nearest: Array = depths[column, rows]
        depths[column, rows] = nearest.clip(max=float(depth))
    return depths
