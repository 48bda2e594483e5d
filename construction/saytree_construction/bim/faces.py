"""The wall faces round a room, as rows of closely spaced points, and which of those take paint."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.building import PATCH_WIDTH
from saytree_behavior_lib.poses import Array
from saytree_construction.bim.floor import axes, closed, outline_of
from saytree_construction.bim.survey import Kind, Solid, Survey
from saytree_construction.clearance import PAINT_BOTTOM, PAINT_TOP, polygons

Mask = NDArray[np.bool_]

STEP = 0.02
FRAME_MARGIN = 0.04
"""Wall left bare beside a door or a window, for a roller that is a little off its line."""
_SHARPEST_BEND = np.radians(25)
_DEEPEST_REVEAL = 0.3
_ROOM_REACH = 0.25
"""A space may be drawn this far short of its walls."""


@dataclass(frozen=True)
class Face:
    """A stretch of wall with no corner in it. Seen from the room, it runs from left to right."""

    points: Array
    normals: Array
    """Unit vectors into the room."""
    step: float
    is_paintable: Mask
    """Whether it is wall all the way from the bottom of a stroke to the top."""

    @property
    def half_patch(self) -> int:
        """How many points a patch takes on each side of its middle one."""
        return math.ceil((PATCH_WIDTH / self.step - 1) / 2 - 0.25)


def wall_faces(survey: Survey, room: BaseGeometry) -> list[Face]:
    nearby, own = room.buffer(1.0), room.buffer(2 * _ROOM_REACH)
    walls = [wall for wall in survey.of_kind(Kind.WALL, touching=nearby) if wall.top > PAINT_BOTTOM]
    levels = zip(*(wall.sections for wall in walls), strict=True)
    whole = shapely.intersection_all(
        [closed(shapely.union_all(shapely.intersection(level, nearby.envelope)), 0.02) for level in levels]
    )
    openings = [
        solid.outline
        for solid in survey.of_kind(Kind.DOOR, Kind.WINDOW, touching=nearby)
        if _is_at_stroke_height(solid)
    ]
    faces = []
    for part in polygons(outline_of(walls).simplify(0.001)):
        part = shapely.orient_polygons(part, exterior_cw=False)
        lines = (line for ring in (part.exterior, *part.interiors) for line in _between_corners(ring))
        for line in filter(own.intersects, lines):
            points, normals, step = _sampled(line, nearby)
            is_own = covers(room, points + _ROOM_REACH * normals) | covers(room, points + STEP * normals)
            is_open = ~covers(whole, points - 0.004 * normals)
            is_paintable = ~binary_dilation(is_open, iterations=round(FRAME_MARGIN / STEP))
            for opening in openings:
                is_paintable &= ~_is_at_opening(opening, points, normals)
            faces += [Face(points[run], normals[run], step, is_paintable[run]) for run in runs(is_own)]
    return faces


def covers(area: BaseGeometry | None, points: Array) -> Mask:
    shapely.prepare(area)
    return np.asarray(shapely.intersects_xy(area, points[:, 0], points[:, 1]))


def runs(mask: Mask) -> list[slice]:
    """Each unbroken run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(int(start), int(stop)) for start, stop in edges.reshape(-1, 2)]


def _is_at_stroke_height(solid: Solid) -> bool:
    return solid.bottom < PAINT_TOP + FRAME_MARGIN and solid.top > PAINT_BOTTOM - FRAME_MARGIN


def _is_at_opening(opening: BaseGeometry, points: Array, normals: Array) -> Mask:
    """Within its width and margins, on either face of its wall: not every model cuts the wall for a door."""
    along, across = axes(opening)
    width, depth = np.hypot(*along), np.hypot(*across)
    offsets = points - shapely.oriented_envelope(opening).centroid.coords[0]
    is_within = np.abs(offsets @ along / width) < width / 2 + FRAME_MARGIN
    reach = np.where(np.abs(normals @ across / depth) > 0.7, _DEEPEST_REVEAL, STEP)
    return np.asarray(is_within & (np.abs(offsets @ across / depth) < depth / 2 + reach))


def _between_corners(ring: shapely.LinearRing) -> Iterator[LineString]:
    corners = np.array(ring.coords)[:-1]
    dx, dy = (np.roll(corners, -1, axis=0) - corners).T
    headings = np.arctan2(dy, dx)
    bends = np.abs((headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi)
    starts = np.flatnonzero(bends > _SHARPEST_BEND).tolist() or [0]
    for start, stop in zip(starts, [*starts[1:], starts[0] + len(corners)], strict=True):
        yield LineString(corners.take(range(start, stop + 1), axis=0, mode="wrap"))


def _sampled(line: LineString, within: BaseGeometry) -> tuple[Array, Array, float]:
    """A wall may run the length of the building, so only the part that reaches `within` is sampled."""
    corners, step = np.array(line.coords), line.length / max(1, round(line.length / STEP))
    ends = shapely.line_locate_point(line, shapely.points(shapely.get_coordinates(line & within)))
    first, last = (0.0, line.length) if line.is_closed else (ends.min(), ends.max())
    along = np.cumsum([0, *np.hypot(*np.diff(corners, axis=0).T)])
    wanted = np.arange(round(first / step), round(last / step) + 1) * step
    marks = np.column_stack([np.interp(wanted, along, axis) for axis in corners.T])
    dx, dy = np.diff(marks, axis=0).T
    return (marks[:-1] + marks[1:]) / 2, np.column_stack([dy, -dx]) / np.hypot(dx, dy)[:, None], step
