"""Where the robot believes things are."""

from typing import NamedTuple

import numpy as np

from saytree_behavior_lib.capabilities import Held, Sighting, View
from saytree_behavior_lib.poses import Pose


class Belief(NamedTuple):
    pose: Pose
    error: float
    seen_at: float | None
    """On the robot's clock. None for a guess: the robot has touched the object since it last saw it."""


class Scene:
    """Geometric beliefs, shared by the behaviors of one robot."""

    def __init__(self) -> None:
        self.objects: dict[str, Belief] = {}
        """Every object with a known pose, except the held one."""
        self.held: Held | None = None
        self.picked_from: dict[str, Pose] = {}
        """How each object stood before the robot last carried it."""

    def observe(self, view: View, now: float) -> None:
        for name, belief in list(self.objects.items()):
            if name not in view.sightings and view.shows_empty(belief.pose.position):
                del self.objects[name]
        for name, sighting in view.sightings.items():
            if self.held is None or name != self.held.name:
                known = self.objects.get(name)
                best = known if known and _outweighs(known, sighting) else sighting
                self.objects[name] = Belief(best.pose, best.error, now)

    def touch(self, name: str) -> None:
        """Note that the object may have moved."""
        if name in self.objects:
            self.objects[name] = self.objects[name]._replace(seen_at=None)

    def attach(self, name: str, pose: Pose, tool: Pose) -> None:
        self.objects.pop(name, None)
        self.picked_from[name] = pose
        self.held = Held(name, tool.inverse() @ pose)

    def release(self, pose: Pose) -> None:
        """Note that the held object has left the gripper, and guess where it is."""
        assert self.held is not None
        self.objects[self.held.name] = Belief(pose, np.inf, None)
        self.held = None


def _outweighs(known: Belief, sighting: Sighting) -> bool:
    """A glimpse from afar, or of a corner, confirms a good earlier look that it agrees with."""
    agrees = np.linalg.norm(known.pose.position - sighting.pose.position) <= sighting.error
    return bool(known.seen_at is not None and agrees and sighting.error > 1.5 * known.error)
