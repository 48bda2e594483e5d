"""Painting locations that were authored in the model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely
from pydantic import AliasChoices, Field, ValidationError

from saytree_behavior_lib.building import MAX_STROKES, PATCH_WIDTH, WALL_STANDOFF, StanceTuple
from saytree_behavior_lib.documents import first_problem
from saytree_behavior_lib.errors import InputError
from saytree_construction.bim.ifc_file import squeezed
from saytree_construction.bim.model import Space
from saytree_construction.bim.placement import Placement, in_patch, rounded
from saytree_construction.bim.survey import Marker, Survey
from saytree_construction.clearance import ahead
from saytree_construction.job_documents import Exported, WholeNumber
from saytree_construction.rooms import OVERHEAD

USUAL_STROKES = 2
_FARTHEST_MOVE = 1.1
_BELOW_FLOOR = 0.3


class _Parameters(Exported):
    sequence: WholeNumber | None = Field(None, ge=0, le=1_000_000)
    strokes: WholeNumber = Field(
        USUAL_STROKES, ge=1, le=MAX_STROKES, validation_alias=AliasChoices("stroketime", "strokes", "strokecount")
    )


@dataclass
class Imported:
    entries: list[tuple[int, StanceTuple, int]] = field(default_factory=list)
    """The sequence number, stance and strokes of each location that can be painted."""
    notes: list[str] = field(default_factory=list)


def markers_in(survey: Survey, space: Space) -> list[Marker]:
    """Those that stand in the room, and those that name it as their Area and stand in no other."""
    names = {squeezed(name) for name in (space.name, space.long_name, space.title)} - {""}
    room = survey.footprint(space).buffer(0.02)

    def belongs(marker: Marker) -> bool:
        point = shapely.Point(marker.stance[:2])
        is_named = squeezed(str(marker.properties.get("area", ""))) in names
        return room.contains(point) or (is_named and not survey.indoors.contains(point))

    return [
        marker for marker in survey.markers if -_BELOW_FLOOR < marker.height < space.height + 0.05 and belongs(marker)
    ]


def import_markers(markers: list[Marker], placement: Placement, where: str) -> Imported:
    imported = Imported()
    for sequence, strokes, marker in _in_sequence(markers, where):
        label = f"painting location {sequence} of the model"
        if marker.height >= OVERHEAD:
            imported.notes.append(f"{label} is left out: it is on the ceiling, and this robot paints only walls")
            continue
        stance = marker.stance
        if _objection(stance, placement):
            stance = _at_standoff(stance, placement) or stance
        if objection := _objection(stance, placement):
            imported.notes.append(f"{label} is left out: {objection}")
            continue
        if stance != marker.stance:
            moved = np.hypot(*np.subtract(stance, marker.stance)[:2])
            imported.notes.append(f"{label} is moved {moved:.2f} m, to stand {WALL_STANDOFF:g} m from its wall")
        imported.entries.append((sequence, rounded(stance), strokes))
    return imported


def _in_sequence(markers: list[Marker], where: str) -> Iterator[tuple[int, int, Marker]]:
    """Markers with no Sequence follow the others, in the file's order."""
    read = [(_parameters(marker, where), marker) for marker in markers]
    given = Counter(parameters.sequence for parameters, _ in read if parameters.sequence is not None)
    last = max(given, default=0)
    for parameters, marker in read:
        if (sequence := parameters.sequence) is None:
            sequence = last = last + 1
        elif given[sequence] > 1:
            raise InputError(f"two painting locations in one room have Sequence {sequence}", where)
        yield sequence, parameters.strokes, marker


def _parameters(marker: Marker, where: str) -> _Parameters:
    try:
        return _Parameters.model_validate({key: value for key, value in marker.properties.items() if value != ""})
    except ValidationError as error:
        raise InputError(f"painting location {marker.name!r}: {first_problem(error)[0]}", where) from error


def _objection(stance: StanceTuple, placement: Placement) -> str:
    widths = [(face.step * in_patch(face, stance), face.is_paintable) for face in placement.faces]
    if not sum(width.sum() for width, _ in widths):
        return f"it faces no wall of this room at about {WALL_STANDOFF:g} m"
    if sum(width[is_paintable].sum() for width, is_paintable in widths) < PATCH_WIDTH - 0.1:
        return "its patch runs onto a door, a window or the end of the wall"
    cause = placement.objection(stance)
    return f"it is {cause.value}" if cause else ""


def _at_standoff(stance: StanceTuple, placement: Placement) -> StanceTuple | None:
    """The stance moved along its heading to the working distance, for a marker put on its wall or too far from it."""
    x, y, heading = stance
    forward = np.array([np.cos(heading), np.sin(heading)])
    ranges = []
    for face in placement.faces:
        offsets = face.points - (x, y)
        is_ahead = (np.abs(offsets @ (-forward[1], forward[0])) <= face.step) & (face.normals @ forward < -0.9)
        ranges += [value for value in offsets[is_ahead] @ forward if abs(value - WALL_STANDOFF) <= _FARTHEST_MOVE]
    return (*ahead(stance, float(min(ranges)) - WALL_STANDOFF), heading) if ranges else None
