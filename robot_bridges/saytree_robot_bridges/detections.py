"""Objects from the robot's own detector, as vision_msgs."""

import math
from dataclasses import dataclass
from typing import Any

from vision_msgs.msg import Detection3DArray

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Handle, Sighting, View
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.names import by_folded_name, fold
from saytree_behavior_lib.poses import Array
from saytree_robot_bridges.config import DetectionsConfig
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import pose_from
from saytree_robot_bridges.sensors import Feed
from saytree_robot_bridges.transforms import Transforms


@dataclass(frozen=True, slots=True)
class Detections:
    sightings: dict[str, Sighting]

    def shows_empty(self, point: Array) -> bool:
        """A list of objects does not say what lies behind a point."""
        return False


class TopicDetector:
    def __init__(self, link: Link, config: DetectionsConfig, transforms: Transforms, plan: FloorPlan) -> None:
        self._link = link
        self._config = config
        self._transforms = transforms
        self._names = by_folded_name(plan.bodies)
        self._feed = feed = Feed(link, Detection3DArray, config.topic)
        link.needs.append(Need(f"topic {feed.name}", lambda: feed.silence() if feed.latest() is None else ""))

    def detect(self) -> Handle[View]:
        return self._link.sensing.submit(self._detect(self._link.now()))

    def _detect(self, asked_at: float) -> Steps[View]:
        report, sightings = (yield from self._feed.since(asked_at, self._config.timeout)), {}
        best = [(max(each.results, key=_score), each.header.frame_id) for each in report.detections if each.results]
        for found, frame in sorted(best, key=lambda pair: _score(pair[0])):
            name = self._names.get(fold(found.hypothesis.class_id))
            if name and _score(found) >= self._config.min_score:
                pose = self._transforms.in_map(frame or report.header.frame_id) @ pose_from(found.pose.pose)
                error = math.sqrt(max(found.pose.covariance[:15:7])) or self._config.error
                sightings[name] = Sighting(pose, error, confidence=_score(found))
        return Detections(sightings)


def _score(found: Any) -> float:
    return float(found.hypothesis.score)
