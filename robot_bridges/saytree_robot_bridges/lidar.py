"""A planar lidar, from sensor_msgs/LaserScan."""

from typing import Any

import numpy as np
from sensor_msgs import msg as sensor

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Handle, Scan
from saytree_behavior_lib.poses import Pose, wrap
from saytree_perception.laser_scan import LaserScan
from saytree_robot_bridges.config import LidarConfig
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import stance_of
from saytree_robot_bridges.sensors import Feed, need_stream
from saytree_robot_bridges.transforms import Transforms

MAX_TILT = 0.1


class TopicLidar:
    def __init__(self, link: Link, config: LidarConfig, transforms: Transforms) -> None:
        self._link = link
        self._config = config
        self._transforms = transforms
        self._feed = Feed(link, sensor.LaserScan, config.topic)
        need_stream(link, self._feed, lambda: self._in_base(self._feed.fresh()))

    def scan(self) -> Handle[Scan]:
        return self._link.sensing.submit(self._scan(self._link.now()))

    def _scan(self, asked_at: float) -> Steps[Scan]:
        return self._in_base((yield from self._feed.since(asked_at, self._config.timeout)))

    def _in_base(self, sweep: Any) -> LaserScan:
        return scan_from(sweep, self._transforms.pose(sweep.header.frame_id, self._link.config.frames.base))


def scan_from(sweep: Any, mount: Pose) -> LaserScan:
    """`mount` is the sweep's frame in that of the base. The lidar may hang upside down, and turn either way."""
    upright = mount.rotation[2, 2]
    if abs(upright) < np.cos(MAX_TILT):
        raise Failure("tilted", f"by TF the lidar {sweep.header.frame_id} is not level", recoverable=False)
    ranges = np.array(sweep.ranges, dtype=float)
    ranges[~((sweep.range_min <= ranges) & (ranges <= sweep.range_max) & (ranges > 0))] = np.inf
    angles = wrap(np.sign(upright) * (sweep.angle_min + sweep.angle_increment * np.arange(len(ranges))))
    order = np.argsort(angles)
    return LaserScan(stance_of(mount), angles[order], ranges[order])
