"""What there is to draw in 3D: the map, and the parts that move."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Protocol, cast

import numpy as np
from trimesh import Trimesh, creation, util

from saytree.mission import Mission
from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.geometry import Colour, Solid
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.world import World

WALL_COLOUR, BASE_COLOUR = (150, 160, 176), (240, 190, 40)
SOLID_HEIGHT, CUTAWAY_HEIGHT, GLASS = 0.2, 1.6, 0.2
"""So that they do not hide the robot, walls are solid only up to the first height, and end at the second."""
BASE_HEIGHT = 0.35


class Shape(NamedTuple):
    mesh: Trimesh
    colour: Colour
    opacity: float | None = None


class Parts(Protocol):
    shapes: dict[str, list[Shape]]
    """Of each part, in its own frame."""

    def poses(self) -> dict[str, Pose]:
        """Of the parts that are there now."""


class BelievedParts:
    """A real robot's base where it thinks it stands, and each object where it last saw it."""

    def __init__(self, mission: Mission) -> None:
        self._mission = mission
        self._robot = mission.platform.robot
        bodies = floor_plan(mission.domain.world).bodies
        self.shapes = {f"object/{name}": [solid_shape(body.solids, body.colour)] for name, body in bodies.items()}
        with suppress(Failure):  # it may have no base
            if self._robot:
                length, width = self._robot.base.footprint
                hull = Solid("box", np.array([0, 0, BASE_HEIGHT / 2]), np.array([length, width, BASE_HEIGHT]) / 2)
                nose = Solid("cylinder", np.array([length / 3, 0, BASE_HEIGHT]), np.full(3, 0.08))
                self.shapes["base"] = [solid_shape([hull], BASE_COLOUR), solid_shape([nose], (40, 40, 44))]

    def poses(self) -> dict[str, Pose]:
        scene = self._mission.scene
        poses = {f"object/{name}": belief.pose for name, belief in dict(scene.objects).items()}
        with suppress(Failure):  # a robot that is lost is not drawn
            if self._robot:
                poses["base"] = self._robot.base.stance().pose
            if self._robot and (held := scene.held):
                poses[f"object/{held.name}"] = self._robot.arm.tool_pose() @ held.in_tool
        return poses


def scenery(world: World) -> list[Shape]:
    """The furniture and the walls, in the map's frame."""
    shapes = []
    for surface in floor_plan(world).surfaces.values():
        mesh = solid_shape(surface.solids, surface.colour).mesh
        shapes.append(Shape(placed(mesh, surface.pose), surface.colour))
    for wall in world.building.walls if world.building else ():
        for low, high, opacity in ((0.0, SOLID_HEIGHT, None), (SOLID_HEIGHT, CUTAWAY_HEIGHT, GLASS)):
            if (bottom := max(low, wall.bottom)) < (top := min(high, wall.top)):
                shapes.append(Shape(prism_mesh(wall.outline, bottom, top), WALL_COLOUR, opacity))
    return merged(shapes)


def person() -> list[Shape]:
    """In a vest and a helmet, standing on the origin."""
    trousers, vest, skin, helmet = (58, 78, 122), (255, 125, 40), (224, 178, 146), (245, 245, 245)
    limbs = [(side * 0.09, 0.47, 0.78, 0.08, trousers) for side in (-1, 1)]
    limbs += [(side * 0.23, 1.13, 0.48, 0.05, vest) for side in (-1, 1)]
    limbs += [(0, 1.16, 0.32, 0.18, vest), (0, 1.6, 0.02, 0.1, skin), (0, 1.67, 0.0, 0.115, helmet)]
    return [
        Shape(placed(creation.capsule(length, radius, count=(8, 12)), Pose(np.array([x, 0, z]))), colour)
        for x, z, length, radius, colour in limbs
    ]


def solid_shape(solids: Iterable[Solid], colour: Colour) -> Shape:
    return Shape(_joined([*map(solid_mesh, solids)]), colour)


def solid_mesh(solid: Solid) -> Trimesh:
    radius, _, half_height = solid.half_size
    whole = creation.box(2 * solid.half_size) if solid.shape == "box" else creation.cylinder(radius, 2 * half_height)
    return placed(whole, Pose(solid.centre))


def prism_mesh(outline: Outline, bottom: float, top: float) -> Trimesh:
    """The sides and the top of a convex prism."""
    count, vertices = len(outline), [(x, y, z) for z in (bottom, top) for x, y in outline]
    edges = [(corner, (corner + 1) % count) for corner in range(count)]
    sides = [face for a, b in edges for face in ((a, b, b + count), (a, b + count, a + count))]
    return Trimesh(vertices, [*sides, *((count, a + count, b + count) for a, b in edges[1:-1])], process=False)


def placed(mesh: Trimesh, pose: Pose) -> Trimesh:
    return Trimesh(mesh.vertices @ pose.rotation.T + pose.position, mesh.faces, process=False)


def merged(shapes: Iterable[Shape]) -> list[Shape]:
    """One mesh for each look, which a browser draws far faster than many."""
    meshes: defaultdict[tuple[Colour, float | None], list[Trimesh]] = defaultdict(list)
    for mesh, colour, opacity in shapes:
        meshes[colour, opacity].append(mesh)
    return [Shape(_joined(alike), *look) for look, alike in meshes.items()]


def _joined(meshes: list[Trimesh]) -> Trimesh:
    return cast(Trimesh, util.concatenate(meshes))
