"""A job's rooms and painting locations, as painting_locations.json gives them."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, Field, TypeAdapter

from saytree_behavior_lib.building import MAX_STROKES, StanceTuple
from saytree_behavior_lib.documents import Items
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_behavior_lib.names import fold
from saytree_construction.job_documents import Exported, JsonFile, Number, WholeNumber

MAX_LOCATIONS = 5_000
MAX_ROOMS = 1_000
MAX_COORDINATE = 10_000.0
OVERHEAD = 2.0
"""A location this many metres above its room's floor is on the ceiling."""


@dataclass(frozen=True)
class Location:
    name: str
    number: int
    stance: StanceTuple
    strokes: int
    room: str


@dataclass(frozen=True)
class Room:
    name: str
    title: str
    stance: StanceTuple
    locations: tuple[Location, ...]
    not_before: datetime | None = None
    """In this machine's local time, with no zone."""
    after: tuple[str, ...] = ()
    """The rooms that must be painted first."""
    waits_for: tuple[str, ...] = ()
    """Other trades' unfinished work."""


def _radians(angle: float) -> float:
    if abs(angle) > math.tau + 0.02:
        raise ValueError(f"{angle:g} is more than a full turn; give the orientation in radians, not degrees")
    return angle


def _metres(coordinate: float) -> float:
    if abs(coordinate) > MAX_COORDINATE:
        raise ValueError(f"{coordinate:g} is past the limit of {MAX_COORDINATE:g}; give metres in the robot's map")
    return coordinate


_Coordinate = Annotated[Number, AfterValidator(_metres)]
_Heading = Annotated[Number, AfterValidator(_radians)]


class _Place(Exported):
    """Metres and radians, in the robot's map."""

    x: _Coordinate = Field(alias="X")
    y: _Coordinate = Field(alias="Y")
    z: _Coordinate | None = Field(None, alias="Z")
    orientation: _Heading = Field(0.0, validation_alias=AliasChoices("Orientation_Radians", "Orientation"))

    @property
    def stance(self) -> StanceTuple:
        return self.x, self.y, self.orientation


class _LocationRecord(_Place):
    orientation: _Heading = Field(validation_alias=AliasChoices("Orientation", "Orientation_Radians"))
    sequence: WholeNumber = Field(ge=0, le=1_000_000, alias="Sequence")
    stroke_time: WholeNumber = Field(ge=1, le=MAX_STROKES, validation_alias=AliasChoices("stroke_time", "strokes"))
    surface: str = Field("", alias="Surface")
    task: str = Field("", alias="Task")
    type: str = Field("", alias="Type")


class RoomRecord(Exported):
    area: str = Field(min_length=1, max_length=200, alias="Area")
    """The room's name."""
    room_location: _Place = Field(alias="Room_Location")
    """Where the robot scans the room."""
    painting_location: Items[_LocationRecord] = Field(
        min_length=1, max_length=MAX_LOCATIONS, validation_alias=AliasChoices("Painting_Location", "Painting_Locations")
    )
    """Where the middle of the base stands to paint, 1 m from the wall that it faces."""
    surface: str = Field("", alias="Surface")
    task: str = Field("", alias="Task")


def read_rooms(file: JsonFile) -> tuple[Room, ...]:
    listed = replace(file, data=[file.data]) if isinstance(file.data, dict) else file
    records = listed.parse(TypeAdapter[tuple[RoomRecord, ...]](Items[RoomRecord]))
    total = sum(len(record.painting_location) for record in records)
    if not records:
        raise InputError("lists no room", str(file.path))
    if len(records) > MAX_ROOMS or total > MAX_LOCATIONS:
        limit = f"{MAX_ROOMS:,} rooms and {MAX_LOCATIONS:,} locations"
        raise InputError(
            f"{len(records):,} rooms and {total:,} locations are past the limit of {limit}", str(file.path)
        )
    for index, record in enumerate(records):
        _check(record, file, index)
    return numbered_rooms(
        [
            (
                record.area,
                record.room_location.stance,
                [(entry.sequence, entry.stance, entry.stroke_time) for entry in record.painting_location],
            )
            for record in records
        ]
    )


def numbered_rooms(
    drafts: Sequence[tuple[str, StanceTuple, Sequence[tuple[int, StanceTuple, int]]]],
) -> tuple[Room, ...]:
    """Rooms with unique names and numbers, from each one's title, stance and (sequence, stance, strokes) entries."""
    sequences = [sequence for *_, entries in drafts for sequence, *_ in entries]
    keeps_numbers, next_number = len(set(sequences)) == len(sequences), count(1)
    rooms: dict[str, Room] = {}
    for title, room_stance, entries in drafts:
        name, locations = _entity_name(title, rooms), []
        for sequence, stance, strokes in sorted(entries, key=lambda entry: entry[0]):
            number = sequence if keeps_numbers else next(next_number)
            locations.append(Location(f"location_{number}", number, stance, strokes, name))
        rooms[name] = Room(name, " ".join(title.replace("_", " ").split()), room_stance, tuple(locations))
    return tuple(rooms.values())


def _entity_name(title: str, taken: Collection[str]) -> str:
    name = "_".join(re.findall(r"[^\W_]+", fold(title))) or "room"
    if re.fullmatch(r"\d.*|location_\d+|and|or|not", name):
        name = f"room_{name}"
    return name if name not in taken else next(f"{name}_{n}" for n in count(2) if f"{name}_{n}" not in taken)


def _check(room: RoomRecord, file: JsonFile, room_index: int) -> None:
    seen = set()
    floor = room.room_location.z or 0.0
    for index, entry in enumerate(room.painting_location):
        place = (room_index, "painting_location", index)
        if entry.sequence in seen:
            raise InputError(f"Sequence {entry.sequence} is used twice in {room.area}", file.where(*place, "sequence"))
        seen.add(entry.sequence)
        surface = entry.surface or entry.task or entry.type or room.surface or room.task
        if "ceiling" in fold(surface) or (entry.z or 0.0) - floor >= OVERHEAD:
            message = f"location {entry.sequence} of {room.area} is on the ceiling, and this robot paints only walls"
            raise Refusal(message, file.where(*place))
