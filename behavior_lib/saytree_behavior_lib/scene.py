"""Where the robot believes things are."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from saytree_behavior_lib.capabilities import Held, Sighting, View
from saytree_behavior_lib.poses import Array, Pose, Stance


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
        self.dropped_at: dict[str, Array] = {}
        """Straight below where each object slipped, until it is seen again."""
        self.last_view: View | None = None
        self.blocked: tuple[Stance, float] | None = None
        """The last stance that the base could not get to, and when."""
        self.lanes_painted: dict[str, float] = {}
        """How far the roller has got on each wall that is begun and not finished."""

    def as_json(self) -> dict[str, Any]:
        return {
            "objects": {
                name: [_listed(pose), error if math.isfinite(error) else None, seen_at]
                for name, (pose, error, seen_at) in self.objects.items()
            },
            "held": self.held and [self.held.name, _listed(self.held.in_tool)],
            "picked_from": {name: _listed(pose) for name, pose in self.picked_from.items()},
            "dropped_at": {name: spot.tolist() for name, spot in self.dropped_at.items()},
            "lanes_painted": dict(self.lanes_painted),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        scene = cls()
        for name, (pose, error, seen_at) in saved["objects"].items():
            scene.objects[name] = Belief(_pose(pose), math.inf if error is None else error, seen_at)
        if held := saved["held"]:
            scene.held = Held(held[0], _pose(held[1]))
        scene.picked_from = {name: _pose(pose) for name, pose in saved["picked_from"].items()}
        scene.dropped_at = {name: np.array(spot) for name, spot in saved.get("dropped_at", {}).items()}
        scene.lanes_painted = dict(saved["lanes_painted"])
        return scene

    def observe(self, view: View, now: float) -> None:
        self.last_view = view
        for name, belief in list(self.objects.items()):
            if name not in view.sightings and view.shows_empty(belief.pose.position):
                del self.objects[name]
        for name, sighting in view.sightings.items():
            if self.held is None or name != self.held.name:
                self.dropped_at.pop(name, None)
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


def _listed(pose: Pose) -> list[float]:
    return [*pose.position.tolist(), *pose.rotation.ravel().tolist()]


def _pose(numbers: list[float]) -> Pose:
    return Pose(np.array(numbers[:3]), np.reshape(numbers[3:], (3, 3)))
