"""The latest pose of each TF frame. saytree looks and reaches only while it stands, so it needs no history."""

import math
import threading
from typing import Any

import numpy as np
from tf2_msgs.msg import TFMessage

from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import pose_from, seconds
from saytree_robot_bridges.sensors import Feed, problem_of, stale


class Transforms:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._frames = link.config.frames
        self._moving = Feed(link, TFMessage, self._frames.tf)
        self._fixed = Feed(link, TFMessage, self._frames.tf_static)
        self._edges: dict[str, tuple[Any, float]] = {}
        self._lock = threading.Lock()

    def need(self, frame: str, within: str) -> None:
        name = f"frame {frame} in {within}"
        if all(need.name != name for need in self._link.needs):
            self._link.needs.append(Need(name, lambda: problem_of(lambda: self.pose(frame, within))))

    def in_map(self, frame: str) -> Pose:
        return self.pose(frame, self._frames.map)

    def base(self) -> Pose:
        return self.in_map(self._frames.base)

    def pose(self, frame: str, within: str) -> Pose:
        """Raises Failure if the two are not connected, or a transform between them is stale."""
        self._catch_up()
        up, down = self._ancestry(frame), self._ancestry(within)
        common = next((name for name in up if name in down), None)
        if common is None:
            why = f"it has no way from {within} to {frame}" if self._edges else self._moving.silence()
            raise stale(f"the frame {frame} cannot be found in TF: {why}")
        return self._chain(down[: down.index(common)]).inverse() @ self._chain(up[: up.index(common)])

    def _catch_up(self) -> None:
        with self._lock:  # the console reads from its own thread, and must not put an older pose over a newer
            for feed in (self._fixed, self._moving):
                for edge in (edge for message in feed.news() for edge in message.transforms):
                    stamp = math.inf if feed is self._fixed else seconds(edge.header.stamp)
                    self._edges[edge.child_frame_id] = edge, stamp

    def _ancestry(self, frame: str) -> list[str]:
        line = [frame]
        while line[-1] in self._edges and (parent := self._edges[line[-1]][0].header.frame_id) not in line:
            line.append(parent)
        return line

    def _chain(self, frames: list[str]) -> Pose:
        pose = Pose(np.zeros(3))
        for frame in frames:
            edge, stamp = self._edges[frame]
            name, age = f"the transform from {edge.header.frame_id} to {frame}", self._link.now() - stamp
            if age > self._link.config.timeouts.sensor:
                raise stale(f"{name} is {age:.1f} s old")
            try:
                pose = pose_from(edge.transform) @ pose
            except ValueError as error:
                raise stale(f"{name} is not valid") from error
        if not np.isfinite(pose.position).all():
            raise stale(f"the position of {frames[0]} is not a number")
        return pose
