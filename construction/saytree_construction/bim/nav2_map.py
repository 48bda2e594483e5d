"""A floor as Nav2's map_server reads it: a grey image, and a YAML file that places it."""

import math
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from saytree_construction.bim.floor import Floor
from saytree_construction.job_world import as_yaml

RESOLUTION = 0.05
OCCUPIED, UNKNOWN, FREE = 0, 205, 254
# map_server takes a cell's occupancy as (255 - grey) / 255, which puts UNKNOWN just above this.
FREE_THRESHOLD, OCCUPIED_THRESHOLD = 0.196, 0.65


def write_maps(floor: Floor, folder: Path) -> None:
    """map.yaml, and keepout_mask.yaml for the keep-out filter if there are no-go zones."""
    grid = _Grid(floor.survey.region)
    known = np.where(grid.touched(floor.ground), FREE, UNKNOWN)
    grid.write(folder, "map", np.where(grid.touched(floor.blocked), OCCUPIED, known))
    if floor.no_go:
        grid.write(folder, "keepout_mask", np.where(grid.touched(floor.forbidden), OCCUPIED, FREE))


class _Grid:
    def __init__(self, region: BaseGeometry) -> None:
        left, near, right, far = (bound / RESOLUTION for bound in region.bounds)
        columns, rows = np.arange(math.floor(left), math.ceil(right)), np.arange(math.floor(near), math.ceil(far))
        self._origin = [round(float(columns[0]) * RESOLUTION, 3), round(float(rows[0]) * RESOLUTION, 3), 0.0]
        self._x, self._y = (columns + 0.5) * RESOLUTION, (rows[::-1, None] + 0.5) * RESOLUTION

    def touched(self, area: BaseGeometry) -> NDArray[np.bool_]:
        """The cells that an area reaches into, so that a thin wall cannot fall between two rows of them."""
        grown = area.buffer(RESOLUTION / 2 - 1e-3, join_style="mitre")
        shapely.prepare(grown)
        return np.asarray(shapely.intersects_xy(grown, self._x, self._y))

    def write(self, folder: Path, name: str, greys: NDArray[np.int_]) -> None:
        header = f"P5\n{len(self._x)} {len(self._y)}\n255\n"
        (folder / f"{name}.pgm").write_bytes(header.encode() + greys.astype(np.uint8).tobytes())
        description = {
            "image": f"{name}.pgm",
            "mode": "trinary",
            "resolution": RESOLUTION,
            "origin": self._origin,
            "negate": 0,
            "occupied_thresh": OCCUPIED_THRESHOLD,
            "free_thresh": FREE_THRESHOLD,
        }
        (folder / f"{name}.yaml").write_text(as_yaml(description), encoding="utf-8")
