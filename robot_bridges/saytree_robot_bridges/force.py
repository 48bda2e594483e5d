"""The force on a roller, from geometry_msgs/WrenchStamped."""

import numpy as np
from geometry_msgs.msg import WrenchStamped

from saytree_behavior_lib.poses import Array
from saytree_robot_bridges.config import ForceConfig
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import seconds, vector_from
from saytree_robot_bridges.sensors import Feed, need_stream, stale
from saytree_robot_bridges.transforms import Transforms


class ForceSensor:
    def __init__(self, link: Link, config: ForceConfig, transforms: Transforms, tool_frame: str) -> None:
        self._link = link
        self._config = config
        self._transforms = transforms
        self._tool_frame = tool_frame
        self._feed = Feed(link, WrenchStamped, config.topic)
        self.name = self._feed.name
        need_stream(link, self._feed, self.read)

    def read(self) -> Array:
        """The newtons that act on the tool, along the axes of its frame. Raises Failure if there is no telling."""
        now = self._link.now()  # first, so that a pause of this thread does not age the reading
        reading = self._feed.fresh()
        if (age := now - seconds(reading.header.stamp)) > self._config.max_age:
            raise stale(f"the latest force on {self.name} is {age:.2f} s old")
        if not np.isfinite(force := vector_from(reading.wrench.force)).all():
            raise stale(f"the force on {self.name} is not a number")
        sensor = self._transforms.pose(reading.header.frame_id, self._tool_frame)
        return np.asarray(int(self._config.sign) * sensor.rotation @ force)
