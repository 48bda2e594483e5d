"""No-go zones as the mask of Nav2's KeepoutFilter."""

from collections.abc import Sequence

import numpy as np
import shapely
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid

from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure
from saytree_robot_bridges.config import KeepOut
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import LATCHED

RESOLUTION = 0.05
LETHAL = 100


class KeepOutMask:
    def __init__(self, link: Link, config: KeepOut | None) -> None:
        self._link = link
        self._zones: tuple[Outline, ...] = ()
        self._mask = config and link.node.create_publisher(OccupancyGrid, link.config.qualified(config.mask), LATCHED)
        if config and self._mask:
            self._info = link.node.create_publisher(CostmapFilterInfo, link.config.qualified(config.info), LATCHED)
            self._info.publish(CostmapFilterInfo(filter_mask_topic=self._mask.topic_name, multiplier=1.0))
            link.needs.append(Need("keep-out filter", self._problem, is_server=True))

    def publish(self, zones: Sequence[Outline]) -> None:
        if tuple(zones) == self._zones:
            return
        if (problem := self._problem()) or not self._mask:
            raise Failure("unequipped", problem, recoverable=False)
        # A cell is marked if any part of it is in a zone.
        area = shapely.GeometryCollection([shapely.Polygon(zone).buffer(RESOLUTION / 2**0.5) for zone in zones])
        left, bottom, right, top = area.bounds if zones else (0.0, 0.0, RESOLUTION, RESOLUTION)
        y, x = np.mgrid[bottom:top:RESOLUTION, left:right:RESOLUTION] + RESOLUTION / 2
        cells = np.zeros(x.shape, np.int8)
        for zone in area.geoms:
            cells[shapely.contains_xy(zone, x, y)] = LETHAL
        grid = OccupancyGrid(data=cells.ravel().tolist())
        grid.header.frame_id = self._link.config.frames.map
        grid.info.resolution, (grid.info.height, grid.info.width) = RESOLUTION, cells.shape
        grid.info.origin.position.x, grid.info.origin.position.y = left, bottom
        self._mask.publish(grid)
        self._zones = tuple(zones)

    def _problem(self) -> str:
        if self._mask and self._mask.get_subscription_count():
            return ""
        return "Nav2 would not avoid the no-go zones: it needs a KeepoutFilter, and `keep_out` in the robot's file"
