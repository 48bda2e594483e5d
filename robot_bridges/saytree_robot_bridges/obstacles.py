"""What an arm must avoid: the floor, the walls and the furniture of the map, and the objects that were seen."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import shapely

from saytree_behavior_lib.building import Prism
from saytree_behavior_lib.capabilities import Held
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.geometry import Solid
from saytree_behavior_lib.poses import Array, Pose, Stance
from saytree_behavior_lib.world import World

FLOOR = "map/floor"
WALL = "map/wall "
OBJECT = "object/"
NEARBY = 3.0
"""Metres from the base beyond which no arm reaches."""

_SLAB = Solid("box", np.array([0, 0, -0.1]), np.array([1000, 1000, 0.05]))
"""A little below the floor, so that the wheels are not in collision."""


class Obstacle(NamedTuple):
    pose: Pose
    solids: tuple[Solid, ...]

    def distance(self, points: Array) -> float:
        local = self.pose.to_local(points)
        return min(float(solid.distance(local).min()) for solid in self.solids)


class Obstacles:
    """Implements PlanningScene."""

    def __init__(self, world: World) -> None:
        plan = floor_plan(world)
        self.bodies = plan.bodies
        self.held: Held | None = None
        self.fixed = {f"map/{name}/top": Obstacle(top.pose, top.solids) for name, top in plan.surfaces.items()}
        walls = world.building.walls if world.building else ()
        self.fixed |= {f"{WALL}{index}": _boxed(wall) for index, wall in enumerate(walls)}
        self._objects: dict[str, Obstacle] = {}

    def update(self, objects: Mapping[str, Pose], held: Held | None) -> None:
        self._objects = {OBJECT + name: Obstacle(pose, self.bodies[name].solids) for name, pose in objects.items()}
        self.held = held

    def around(self, base: Pose) -> dict[str, Obstacle]:
        known = self.fixed | self._objects
        near = {name: each for name, each in known.items() if each.distance(base.position) < NEARBY}
        return {FLOOR: Obstacle(Pose(np.zeros(3)), (_SLAB,))} | near


def _boxed(wall: Prism) -> Obstacle:
    """The smallest box round it, which for a straight wall is the wall."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shapely.MultiPoint(wall.outline).buffer(1e-3, 1)))[:4]
    along, across = corners[1] - corners[0], corners[2] - corners[1]
    x, y = corners.mean(axis=0)
    pose = Stance(x, y, float(np.arctan2(along[1], along[0]))).pose.raised((wall.top + wall.bottom) / 2)
    size = np.array([np.linalg.norm(along), np.linalg.norm(across), wall.top - wall.bottom])
    return Obstacle(pose, (Solid("box", np.zeros(3), size / 2),))
