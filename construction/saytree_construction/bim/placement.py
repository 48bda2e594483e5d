"""Stances from which a room's walls can be painted, and the reason for each stretch that is left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.building import PATCH_WIDTH, TURNING_RADIUS, WALL_STANDOFF, StanceTuple
from saytree_behavior_lib.poses import Array, Stance
from saytree_construction.bim.faces import STEP, Face, Mask, covers, runs
from saytree_construction.bim.floor import ARM_CLEARANCE, Floor
from saytree_construction.clearance import RANGE_CORRECTION

FLATNESS = 0.007
"""How far a patch may bulge or hollow. The roller is rigid, and its pile makes up no more than this."""
_WORTH_A_STOP = 0.12
"""The least new wall for which one more location is added."""
_SKIRTING = 0.07


class Cause(Enum):
    """Why a stretch is left, in the order in which the causes are looked for."""

    NARROW = f"narrower than one {PATCH_WIDTH:g} m patch"
    CURVED = "too tightly curved"
    NO_GO = "in or beside a no-go zone"
    OBSTRUCTED = "behind or beside furniture or fittings"
    CRAMPED = "in a corner, or with no room for the robot"
    CUT_OFF = "beyond a gap too narrow for the robot"
    SLIVER = "too little to be worth another stop"
    NOT_MARKED = "with no painting location in the model"


_CAUSES = list(Cause)
_WORKS = len(_CAUSES)
"""In place of the index of a cause, for a stance that nothing rules out."""


@dataclass(frozen=True)
class Stretch:
    """Paintable wall. With a cause, it is not painted."""

    points: Array
    length: float
    cause: Cause | None


class Placement:
    """For each point of a room's faces: the stance that faces it, and what rules that stance out."""

    def __init__(self, floor: Floor, drivable: Polygon, faces: Sequence[Face]) -> None:
        self._floor, self._drivable, self.faces = floor, drivable, faces
        self._options = [self._assess(face) for face in faces]

    def covering_stances(self) -> list[StanceTuple]:
        """As few as cover what can be reached, evenly spread."""
        chosen = []
        for face, (stances, causes) in zip(self.faces, self._options, strict=True):
            reached, width = -math.inf, math.floor(PATCH_WIDTH / face.step + 1e-6)
            for run in runs(causes == _WORKS):
                for index in _spread(run, width, round(_WORTH_A_STOP / face.step)):
                    if (index - reached) * face.step >= _WORTH_A_STOP:
                        chosen.append(rounded(stances[index].tolist()))
                        reached = index
        return chosen

    def stretches(self, stances: Sequence[StanceTuple], otherwise: Cause) -> list[Stretch]:
        """All the paintable wall, split by whether these stances paint it and by why not."""
        found = []
        for face, (_, causes) in zip(self.faces, self._options, strict=True):
            is_painted = np.zeros(len(face.points), dtype=bool)
            for stance in stances:
                is_painted |= in_patch(face, stance, face.step / 2)
            # Of the patches that would cover a point, the one that comes nearest to working gives the cause.
            reasons = maximum_filter1d(causes, 2 * face.half_patch + 1, mode="nearest")
            reasons[reasons == _WORKS] = _CAUSES.index(otherwise)
            groups = {None: is_painted} | {_CAUSES[n]: ~is_painted & (reasons == n) for n in np.unique(reasons)}
            for cause, mask in groups.items():
                parts = (face.points[run] for run in runs(mask & face.is_paintable))
                found += [Stretch(points, len(points) * face.step, cause) for points in parts]
        return found

    def objection(self, stance: StanceTuple) -> Cause | None:
        """What is in the way of painting from an authored stance, which may use all the room that the robot has."""
        point = shapely.Point(stance[:2])
        patch = np.vstack([face.points[in_patch(face, stance)] for face in self.faces])
        if np.ptp((patch - patch[0]) @ _across(patch[-1] - patch[0])) > FLATNESS:
            return Cause.CURVED
        floor, depth = self._floor, float(Stance(*stance).to_local(patch)[:, 0].min())
        area, before_skirting = (_work_areas(np.array([stance]), depth - gap)[0] for gap in (STEP / 4, _SKIRTING))
        if point.dwithin(floor.forbidden, TURNING_RADIUS) or floor.forbidden.intersects(area):
            return Cause.NO_GO
        if floor.fittings.intersects(area):
            return Cause.OBSTRUCTED
        if point.dwithin(floor.blocked, TURNING_RADIUS) or floor.blocked.intersects(before_skirting):
            return Cause.CRAMPED
        return None if self._drivable.contains(point) else Cause.CUT_OFF

    def _assess(self, face: Face) -> tuple[Array, NDArray[np.int_]]:
        count, half = len(face.points), face.half_patch
        windows = np.arange(count)[:, None] + np.arange(-half, half + 1)
        inside = windows.clip(0, count - 1)
        chords = face.points[inside[:, -1]] - face.points[inside[:, 0]]
        headings = np.arctan2(chords[:, 0], -chords[:, 1])
        forward = np.column_stack([np.cos(headings), np.sin(headings)])
        depths = np.einsum("ijk,ik->ij", face.points[inside] - face.points[:, None], forward)
        stances = np.column_stack([face.points - WALL_STANDOFF * forward, headings])
        areas, before_skirting = (_work_areas(stances, WALL_STANDOFF - gap) for gap in (STEP / 4, _SKIRTING))
        floor, is_cramped = self._floor, ~covers(self._floor.standable, stances)
        tests = {
            Cause.NARROW: ~((windows == inside) & face.is_paintable[inside]).all(axis=1),
            Cause.CURVED: np.ptp(depths, axis=1) > FLATNESS,
            Cause.NO_GO: shapely.intersects(floor.forbidden, areas) | is_cramped & _near(floor.forbidden, stances),
            Cause.OBSTRUCTED: shapely.intersects(floor.fittings, areas) | is_cramped & _near(floor.fittings, stances),
            Cause.CRAMPED: is_cramped | shapely.intersects(floor.blocked, before_skirting),
            Cause.CUT_OFF: ~covers(self._drivable, stances),
        }
        return stances, np.select([*tests.values()], [*map(_CAUSES.index, tests)], _WORKS)


def rounded(stance: Sequence[float]) -> StanceTuple:
    x, y, heading = stance
    return round(x, 3), round(y, 3), round(heading, 4) + 0.0


def in_patch(face: Face, stance: StanceTuple, margin: float = 0.0) -> Mask:
    """Which points of a face the roller meets from a stance."""
    x, y, heading = stance
    forward, left = np.array([[math.cos(heading), math.sin(heading)], [-math.sin(heading), math.cos(heading)]])
    offsets = face.points - (x, y)
    is_in_range = np.abs(offsets @ forward - WALL_STANDOFF) <= RANGE_CORRECTION
    is_facing = face.normals @ forward < -0.9
    return np.asarray(is_in_range & is_facing & (np.abs(offsets @ left) <= PATCH_WIDTH / 2 + margin))


def _work_areas(stances: Array, far: float) -> NDArray[np.object_]:
    """The floor that the arm works above, from each stance."""
    half = PATCH_WIDTH / 2 + ARM_CLEARANCE
    x, y, heading = stances.T[..., None]
    corners = x + 1j * y + np.exp(1j * heading) * [-1j * half, far - 1j * half, far + 1j * half, 1j * half]
    return np.asarray(shapely.polygons(np.dstack([corners.real, corners.imag])))


def _across(direction: Array) -> Array:
    return np.asarray(np.array([-direction[1], direction[0]]) / np.hypot(*direction))


def _near(area: BaseGeometry, stances: Array) -> Mask:
    return np.asarray(shapely.dwithin(area, shapely.points(stances[:, :2]), TURNING_RADIUS + 0.05))


def _spread(run: slice, width: int, slack: int) -> list[int]:
    """Indices in a run, no more than `width` apart, that come within `slack` of spanning it."""
    span = run.stop - 1 - run.start
    gaps = max(0, math.ceil((span - slack) / width))
    spanned = min(span, gaps * width)
    first = run.start + (span - spanned) // 2
    return [first + spanned * index // max(gaps, 1) for index in range(gaps + 1)]
