"""Where people are, from the robot's or the site's own detector."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from saytree_behavior_lib.capabilities import Failure, PeopleSeen
from saytree_robot_bridges.config import PeopleConfig
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import interface, seconds, vector_from
from saytree_robot_bridges.sensors import Feed, problem_of
from saytree_robot_bridges.transforms import Transforms


class TopicPeople:
    """Every doubt counts against painting: a report that cannot be placed is none, and any score is a person."""

    def __init__(self, link: Link, config: PeopleConfig, transforms: Transforms) -> None:
        self._link = link
        self._classes = {name.casefold() for name in config.classes}
        self._transforms = transforms
        self._feed = feed = Feed(link, interface(config.type), config.topic)
        self._known: tuple[Any, PeopleSeen | None] = None, None
        """A report, and where it puts people. They change together, since the console reads from its own thread."""
        # Only a distance rule needs people, so their absence holds up nothing else.
        link.needs += [
            Need(f"topic {feed.name}", lambda: problem_of(lambda: self._placed(feed.fresh())), is_server=True),
            Need(f"clock of {feed.name}", feed.skew, is_server=True),
        ]

    def latest(self) -> PeopleSeen | None:
        placed, seen = self._known
        if (report := self._feed.latest()) is not placed:
            try:
                seen = self._placed(report)
            except Failure:
                return None
            self._known = report, seen
        return seen

    def _placed(self, report: Any) -> PeopleSeen:
        spots = [self._transforms.in_map(frame).shifted(vector_from(at)).position for frame, at in self._people(report)]
        # A detector whose clock runs ahead must not look fresh after it has died.
        stamp = min(seconds(report.header.stamp), self._link.now())
        return PeopleSeen(tuple((float(x), float(y)) for x, y, _ in spots), stamp)

    def _people(self, report: Any) -> Iterator[tuple[str, Any]]:
        """Each with the frame that its position is in."""
        for pose in getattr(report, "poses", ()):
            yield report.header.frame_id, pose.position
        for found in getattr(report, "detections", ()):
            classes = {result.hypothesis.class_id.casefold() for result in found.results}
            if not (classes and self._classes) or classes & self._classes:
                # Some detectors fill in the box, and others the hypothesis.
                poses = [found.bbox.center, *(result.pose.pose for result in found.results)]
                pose = next((pose for pose in poses if np.any(vector_from(pose.position))), poses[0])
                yield found.header.frame_id or report.header.frame_id, pose.position
