"""No-go zones as the mask of Nav2's KeepoutFilter."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure
from saytree_robot_bridges.commands import until
from saytree_robot_bridges.config import KeepOut
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import LATCHED

RESOLUTION = 0.05
LETHAL = 100


class KeepOutMask:
    """The world's own zones are always in it."""

    def __init__(self, link: Link, config: KeepOut | None, own: Iterable[Outline]) -> None:
        self._link = link
        self._own = self._zones = frozenset(own)
        self._mask = config and link.node.create_publisher(OccupancyGrid, link.config.qualified(config.mask), LATCHED)
        if config and self._mask:
            self._info = link.node.create_publisher(CostmapFilterInfo, link.config.qualified(config.info), LATCHED)
            self._info.publish(CostmapFilterInfo(filter_mask_topic=self._mask.topic_name, multiplier=1.0))
            if self._zones:
                self._mask.publish(self._grid())
        if config or self._zones:
            link.needs.append(Need("keep-out filter", self._problem, is_server=True))

    def replace(self, added: Sequence[Outline]) -> None:
        if (zones := self._own.union(added)) == self._zones:
            return
        if (problem := self._problem()) or not self._mask:
            raise Failure("unequipped", problem, recoverable=False)
        self._zones = zones
        self._mask.publish(self._grid())

    def heeded(self) -> Steps[None]:
        """Fails if there are zones and no filter reads them."""
        timeout = self._link.config.timeouts.server if self._mask else 0.0
        if self._zones and not (yield from until(lambda: not self._problem(), timeout)):
            raise Failure("unequipped", self._problem(), recoverable=False)

    def _grid(self) -> OccupancyGrid:
        # A cell is marked if any part of it is in a zone.
        grown = [shapely.Polygon(zone).buffer(RESOLUTION / 2**0.5) for zone in self._zones]
        left, bottom, right, top = shapely.total_bounds(grown).tolist() if grown else (0.0, 0.0, RESOLUTION, RESOLUTION)
        x, y = (np.arange(low, high, RESOLUTION) + RESOLUTION / 2 for low, high in ((left, right), (bottom, top)))
        cells = LETHAL * shapely.contains_xy(shapely.union_all(grown), x, y[:, None]).astype(np.int8)
        grid = OccupancyGrid(data=array("b", cells.tobytes()))
        grid.header.frame_id = self._link.config.frames.map
        grid.info.resolution, (grid.info.height, grid.info.width) = RESOLUTION, cells.shape
        grid.info.origin.position.x, grid.info.origin.position.y = left, bottom
        return grid

    def _problem(self) -> str:
        if self._mask and self._mask.get_subscription_count():
            return ""
        return "Nav2 would not avoid the no-go zones: it needs a KeepoutFilter, and `keep_out` in the robot's file"
