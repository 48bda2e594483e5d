"""Walls made up to fit a job's locations, for a job that comes with no world."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
import shapely
from shapely import Polygon

from saytree_behavior_lib.building import PATCH_WIDTH, TURNING_RADIUS, WALL_STANDOFF, Prism, StanceTuple
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.poses import Array
from saytree_construction.clearance import PASSAGE_WIDTH, Surroundings, ahead, polygons, rectangle
from saytree_construction.job import Job

THICKNESS = 0.12
_SAME_WALL = 0.05
"""Patches that are out of line by less than this are on one wall."""
_OVERHANG = 0.15
"""Wall beyond each end of a patch, for a robot that stops a little to one side."""


def fitted_walls(job: Job) -> tuple[Prism, ...]:
    """The most room-like walls that leave every stance free and within reach."""
    stances = {room.name: room.stance for room in job.rooms} | {place.name: place.stance for place in job.locations}
    problem = ""
    for outlines in _layouts(job):
        walls = tuple(Prism(outline=np.round(outline.exterior.coords[:-1], 4).tolist()) for outline in outlines)
        around = Surroundings(walls)
        hidden = (f"a wall hides the patch of {one.name}" for one in job.locations if around.hides_patch(one.stance))
        cramped = (f"{name} {why}" for name, stance in stances.items() if (why := around.lack_of_room(stance)))
        problem = next(chain(cramped, hidden), "")
        problem = problem or ("" if around.are_connected([*stances.values()]) else "they shut a room in")
        if not problem:
            return walls
    message = f"no walls fit these locations: with one {WALL_STANDOFF:g} m ahead of each, {problem}"
    raise InputError(f"{message}. Correct the locations, or give the job a world.yaml", str(job.folder))


def _layouts(job: Job) -> Iterator[list[Polygon]]:
    """An outer wall with inner walls, which give way step by step to a hall with a panel for each location."""
    facing = [[_squared(location.stance) for location in room.locations] for room in job.rooms]
    everywhere = [stance for room in facing for stance in room]
    standing = everywhere + [room.stance for room in job.rooms]
    tight = _outer_wall(standing, everywhere)
    hall = _box(standing, everywhere[0][2], WALL_STANDOFF + THICKNESS + 2 * PASSAGE_WIDTH)
    for floor, longest_gap, overhang in (
        (tight, math.inf, _OVERHANG),
        (tight, PASSAGE_WIDTH, _OVERHANG),
        (hall, PASSAGE_WIDTH, _OVERHANG),
        (hall, 0.0, 0.0),
    ):
        edge = floor.exterior
        inner = [
            [stance for stance in room if edge.distance(shapely.Point(ahead(stance, WALL_STANDOFF))) > _SAME_WALL]
            for room in facing
        ]
        yield [*_enclosure(floor), *(wall for room in inner for wall in _inner_walls(room, longest_gap, overhang))]


def _squared(stance: StanceTuple) -> StanceTuple:
    """Files round their angles: 3.14 means a half turn."""
    x, y, heading = stance
    square = round(heading / (math.pi / 2)) * math.pi / 2
    return x, y, square if abs(square - heading) < 0.01 else heading


def _box(stances: Sequence[StanceTuple], heading: float, margin: float) -> Polygon:
    cos, sin = math.cos(heading), math.sin(heading)
    local = np.array(stances)[:, :2] @ [[cos, -sin], [sin, cos]]
    box = shapely.box(*(local.min(axis=0) - margin), *(local.max(axis=0) + margin))
    return Polygon([ahead((0, 0, heading), x, y) for x, y in box.exterior.coords])


def _outer_wall(standing: Sequence[StanceTuple], facing: Sequence[StanceTuple]) -> Polygon:
    """A box round the stances, cut back to each wall that has the whole job on its near side."""
    floor = _box(standing, facing[0][2], WALL_STANDOFF + 2 * _OVERHANG + PASSAGE_WIDTH / 2)
    size = floor.length
    bases: Array = np.array(standing)[:, :2]
    targets: Array = np.array([ahead(stance, WALL_STANDOFF) for stance in facing])
    for stance, target in zip(facing, targets, strict=True):
        forward: Array = np.array(ahead((0, 0, stance[2]), 1))
        if ((targets - target) @ forward).max() < _SAME_WALL and ((bases - target) @ forward).max() < -TURNING_RADIUS:
            near_side = rectangle(stance, WALL_STANDOFF - size, WALL_STANDOFF, -size, size)
            floor = polygons(floor.intersection(near_side))[0]
    return polygons(floor.simplify(1e-3))[0]


def _enclosure(floor: Polygon) -> Iterator[Polygon]:
    corners = shapely.orient_polygons(floor).exterior.coords
    for (x, y), (next_x, next_y) in pairwise(corners):
        outward = math.atan2(next_y - y, next_x - x) - math.pi / 2
        yield rectangle((x, y, outward), 0, THICKNESS, 0, math.hypot(next_x - x, next_y - y) + THICKNESS)


def _inner_walls(facing: Sequence[StanceTuple], longest_gap: float, overhang: float) -> Iterator[Polygon]:
    """A wall for each row of patches, broken wherever they lie more than `longest_gap` apart."""
    rows = defaultdict(list)
    for stance in facing:
        depth, along = ahead((0, 0, -stance[2]), *stance[:2])
        rows[round(stance[2] % math.tau, 2), round(depth / _SAME_WALL)].append((along, stance))
    half = PATCH_WIDTH / 2 + overhang
    for row in rows.values():
        row.sort()
        first_along, first = row[0]
        for (along, _), (next_along, following) in zip(row, [*row[1:], (math.nan, first)], strict=True):
            if not next_along - along <= 2 * half + longest_gap:
                yield rectangle(first, WALL_STANDOFF, WALL_STANDOFF + THICKNESS, -half, along - first_along + half)
                first_along, first = next_along, following
