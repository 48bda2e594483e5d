"""A painting job for some of a model's rooms: where the robot stands, in what order, and what it leaves."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_low

from shapely import Polygon

from saytree_behavior_lib.building import StanceTuple
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_construction.bim.faces import Face, wall_faces
from saytree_construction.bim.floor import DRIVING_ROOM, STANDING_ROOM, Floor
from saytree_construction.bim.ifc_file import malformed_as_input_error
from saytree_construction.bim.markers import USUAL_STROKES, import_markers, markers_in
from saytree_construction.bim.model import Model, Space
from saytree_construction.bim.placement import Cause, Placement, Stretch
from saytree_construction.bim.route import short_order
from saytree_construction.bim.survey import SAME_FLOOR, survey
from saytree_construction.clearance import PAINT_BOTTOM, PAINT_TOP, ROBOT_HEIGHT
from saytree_construction.rooms import MAX_LOCATIONS, MAX_ROOMS, Room, numbered_rooms

SURROUNDINGS = 2.0
"""Metres of the building round the rooms that go into the world and the map."""
_A_WAY = f"a way {2 * DRIVING_ROOM:.2f} m wide"


@dataclass(frozen=True)
class RoomLayout:
    space: Space
    room: Room
    is_authored: bool
    stretches: tuple[Stretch, ...]
    notes: tuple[str, ...]

    @property
    def paintable_length(self) -> float:
        return sum(stretch.length for stretch in self.stretches)

    @property
    def painted_length(self) -> float:
        return sum(stretch.length for stretch in self.stretches if not stretch.cause)


@dataclass(frozen=True)
class Layout:
    model_name: str
    floor: Floor
    drivable: Polygon
    rooms: tuple[RoomLayout, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Draft:
    space: Space
    stance: StanceTuple
    entries: list[tuple[int, StanceTuple, int]]
    is_authored: bool
    stretches: list[Stretch]
    notes: list[str]


class _Sieve:
    """Passes the spaces that stand a test. One that was asked for by name must, and any other gets a note."""

    def __init__(self, named: Sequence[Space], others: Sequence[Space]) -> None:
        self.spaces = list({space.guid: space for space in (*named, *others)}.values())
        self.notes: list[str] = []
        self._named = {space.guid for space in named}

    def sift[Result](self, test: Callable[[Space], Result]) -> dict[str, Result]:
        """The test's result for each space that is left, by GUID."""
        results = {}
        for space in self.spaces:
            try:
                results[space.guid] = test(space)
            except Refusal as refusal:
                if space.guid in self._named:
                    raise
                self.notes.append(str(refusal))
        self.spaces = [space for space in self.spaces if space.guid in results]
        if not self.spaces:
            raise Refusal("; ".join(self.notes))
        return results


def lay_out(
    model: Model, spaces: Sequence[Space], *, with_furniture: bool = True, if_possible: Sequence[Space] = ()
) -> Layout:
    """Raises Refusal, with the reason, if any of `spaces` cannot be painted. The others follow, by a short route."""
    sieve = _Sieve(spaces, if_possible)
    sieve.sift(_check_space)
    _check_level(spaces)
    level = median_low(space.floor for space in spaces or sieve.spaces)
    sieve.sift(lambda space: _check_on(level, space))
    _check_count(model, len(sieve.spaces), "rooms", MAX_ROOMS)
    with malformed_as_input_error(model.path):
        found = survey(model, sieve.spaces, SURROUNDINGS, with_furniture=with_furniture)
    model.progress("Finding the walls that take paint", None)
    floor = Floor(found)
    faces = sieve.sift(lambda space: _paintable_faces(floor, space))
    drivable = floor.drivable_through([*map(found.footprint, spaces)], [*map(found.footprint, sieve.spaces)])
    if drivable is None:
        between = " and ".join(space.title for space in spaces)
        raise Refusal(f"the robot cannot drive between {between}: it needs {_A_WAY}. Write a job for each room")
    drafts = list(sieve.sift(lambda space: _draft(model, floor, drivable, space, faces[space.guid])).values())
    _check_count(model, sum(len(draft.entries) for draft in drafts), "locations", MAX_LOCATIONS)
    if others := drafts[(fixed := len(spaces) or 1) :]:
        route = short_order(drafts[fixed - 1].stance, [draft.stance for draft in others], drivable)
        drafts[fixed:] = sorted(others, key=lambda draft: route.index(draft.stance))
    titles = _titles([draft.space for draft in drafts])
    rooms = numbered_rooms([(title, draft.stance, draft.entries) for title, draft in zip(titles, drafts, strict=True)])
    layouts = tuple(
        RoomLayout(draft.space, room, draft.is_authored, tuple(draft.stretches), tuple(draft.notes))
        for room, draft in zip(rooms, drafts, strict=True)
    )
    if found.unreadable:
        missing = f"{len(found.unreadable)} elements of the model have no usable shape and are not in the map"
        sieve.notes.append(f"{missing}: {', '.join(found.unreadable[:5])}")
    return Layout(model.path.name, floor, drivable, layouts, tuple(sieve.notes))


def length_by_cause(stretches: Sequence[Stretch]) -> dict[Cause, float]:
    """The metres left unpainted, the largest cause first."""
    totals = {cause: sum(stretch.length for stretch in stretches if stretch.cause is cause) for cause in Cause}
    return {cause: totals[cause] for cause in sorted(totals, key=lambda cause: -totals[cause]) if totals[cause] >= 0.05}


def _cannot_paint(space: Space, reason: str) -> Refusal:
    return Refusal(f"{space.title} cannot be painted: {reason}")


def _check_count(model: Model, count: int, things: str, most: int) -> None:
    if count > most:
        raise InputError(f"{count:,} {things} are past a job's limit of {most:,}; name fewer rooms", str(model.path))


def _check_space(space: Space) -> None:
    if space.is_outdoors:
        raise _cannot_paint(space, "the model marks it as outdoors, and this robot paints interior walls")
    if space.is_no_go:
        raise _cannot_paint(space, "the model marks it as a no-go zone")
    if space.area is None:
        raise _cannot_paint(space, "the model gives it no geometry, so its walls cannot be found")
    if space.height < ROBOT_HEIGHT:
        raise _cannot_paint(space, f"it is {space.height:.2f} m high, and the robot needs {ROBOT_HEIGHT:g} m")


def _check_level(spaces: Sequence[Space]) -> None:
    by_floor = sorted(spaces, key=lambda space: space.floor)
    if spaces and (rise := by_floor[-1].floor - by_floor[0].floor) >= SAME_FLOOR:
        raise Refusal(
            f"{by_floor[-1].title} is {rise:.2f} m above {by_floor[0].title}, and the robot cannot climb. "
            "Write a job for each floor"
        )


def _check_on(level: float, space: Space) -> None:
    if (rise := abs(space.floor - level)) >= SAME_FLOOR:
        raise _cannot_paint(space, f"its floor is {rise:.2f} m off that of the others, and the robot cannot climb")


def _paintable_faces(floor: Floor, space: Space) -> list[Face]:
    room = floor.survey.footprint(space)
    faces = wall_faces(floor.survey, room)
    if not any(face.is_paintable.any() for face in faces):
        heights = f"from {PAINT_BOTTOM:g} to {PAINT_TOP:g} m above its floor"
        raise _cannot_paint(space, f"no wall round it is solid {heights}, as on a roof, a terrace or a glazed room")
    if floor.drivable_through([room]) is None:
        circle = f"a free circle {2 * STANDING_ROOM:.2f} m across"
        raise _cannot_paint(space, f"the robot has no room to turn in it, for which it needs {circle}")
    return faces


def _draft(model: Model, floor: Floor, drivable: Polygon, space: Space, faces: Sequence[Face]) -> _Draft:
    model.progress(f"Placing the painting locations in {space.title}", None)
    room = floor.survey.footprint(space)
    if not floor.standing_room(room).intersection(drivable).area:
        raise _cannot_paint(space, f"to drive there from the other rooms, the robot needs {_A_WAY}")
    placement = Placement(floor, drivable, faces)
    middle = floor.middle(room, drivable)
    if markers := markers_in(floor.survey, space):
        imported = import_markers(markers, placement, str(model.path))
        entries, notes = imported.entries, imported.notes
    else:
        nearby = drivable & room.envelope.buffer(SURROUNDINGS, join_style="mitre")
        stances = short_order(middle, placement.covering_stances(), nearby)
        entries, notes = [(number, stance, USUAL_STROKES) for number, stance in enumerate(stances, 1)], []
    stretches = placement.stretches([stance for _, stance, _ in entries], Cause.NOT_MARKED if markers else Cause.SLIVER)
    if not entries:
        causes = [f"{length:.1f} m of wall {cause.value}" for cause, length in length_by_cause(stretches).items()]
        raise _cannot_paint(space, "; ".join(notes or causes))
    if room.buffer(DRIVING_ROOM).covers(drivable):
        notes = [
            *notes,
            f"no way in from another room is {2 * DRIVING_ROOM:.2f} m wide, so the robot must start inside",
        ]
    return _Draft(space, middle, entries, bool(markers), stretches, notes)


def _titles(spaces: Sequence[Space]) -> list[str]:
    """What people call each room: its long name, with its number where the long name alone says too little."""
    uses = Counter(space.long_name for space in spaces)
    is_enough = {name: count == 1 and name.lower() not in ("", "room", "space") for name, count in uses.items()}
    return [(space.long_name if is_enough[space.long_name] else space.title)[:200] for space in spaces]
