"""What the building's map says of a patch of wall. The lidar sees it at one height only."""

import numpy as np
import shapely

from saytree_behavior_lib.building import PATCH_WIDTH, WALL_STANDOFF, Building
from saytree_behavior_lib.capabilities import Failure, Roller
from saytree_behavior_lib.poses import Stance

COLUMN, ROW = 0.1, 0.05
FLATNESS = 0.02
SIGHT = (WALL_STANDOFF - 0.4, WALL_STANDOFF + 0.4)
"""The distances from a location between which the map is searched."""


def check_flat(building: Building, stance: Stance, roller: Roller) -> None:
    """Fail if the patch has a window in it, or a shelf before it. Its foot is left to the lidar."""
    lefts = np.linspace(-0.49, 0.49, round(PATCH_WIDTH / COLUMN) + 1) * PATCH_WIDTH
    heights = np.append(np.arange(roller.lowest, roller.highest, ROW), roller.highest)
    sights = shapely.linestrings(stance.to_map(np.array([[(depth, left) for depth in SIGHT] for left in lefts])))
    outlines = shapely.convex_hull([shapely.MultiPoint(prism.outline) for prism in building.walls])
    depths = np.full((len(lefts), len(heights)), SIGHT[1])
    for column, index in shapely.STRtree(outlines).query(sights, "intersects").T:
        met, prism = shapely.intersection(sights[column], outlines[index]), building.walls[index]
        rows = (prism.bottom <= heights + ROW / 2) & (heights - ROW / 2 <= prism.top)
        depth = stance.to_local(shapely.get_coordinates(met))[:, 0].min()
        depths[column, rows] = np.minimum(depths[column, rows], depth)
    recesses = depths - depths[:, :1]
    is_inner = np.abs(lefts)[:, np.newaxis] < PATCH_WIDTH / 2 - COLUMN  # a roller bridges a recess at its end
    if (flaws := (recesses < -FLATNESS) | ((recesses > FLATNESS) & is_inner)).any():
        height = heights[flaws.any(axis=0)][0]
        raise Failure("no_wall", f"by the map the wall is not flat here: it breaks at a height of {height:.2f} m")
