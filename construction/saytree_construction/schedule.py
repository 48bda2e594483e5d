"""What a schedule means for the painter: which rooms are held back, and until when."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import fold
from saytree_construction.rooms import Room
from saytree_construction.schedule_table import Row, read_rows

_PAINTING = re.compile(r"((robot|interior|wall)_)*paint(ing|er|ers)?(_(the_)?(interior_)?walls?)?")


def apply_schedule(path: Path, rooms: Sequence[Room]) -> tuple[Room, ...]:
    schedule = _Schedule(read_rows(path), rooms)
    held = {room.name: schedule.hold(room) for room in rooms}
    try:
        TopologicalSorter({name: room.after for name, room in held.items()}).prepare()
    except CycleError as error:
        circle = " after ".join(held[name].title for name in reversed(error.args[1]))
        raise InputError(f"the rooms wait for each other: {circle}", str(path)) from error
    return tuple(held.values())


def _is_painting(row: Row) -> bool:
    return not row.task or bool(_PAINTING.fullmatch(fold(row.task)))


def _number(room: Room) -> str | None:
    """A site's programme calls "Bedroom A203" by its number alone."""
    last = room.title.rpartition(" ")[2]
    return fold(last) if re.search(r"\d", last) else None


class _Schedule:
    def __init__(self, rows: Sequence[Row], rooms: Sequence[Room]) -> None:
        self._titles = [room.title for room in rooms]
        self._room_names = {fold(room.title): room.name for room in reversed(rooms)}
        self._room_names |= {room.name: room.name for room in rooms}
        numbers = Counter(map(_number, rooms))
        self._numbered = {_number(room): room.name for room in rooms if numbers[_number(room)] == 1}
        self._room_of = {row: self._room_name(row) for row in rows}
        self._in_room: dict[str, list[Row]] = defaultdict(list)
        self._called: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            self._in_room[self._room_of[row]].append(row)
            for word in {fold(row.id), fold(row.task)} - {""}:
                self._called[word].append(row)

    def hold(self, room: Room) -> Room:
        """The room, with all that must come before its painting."""
        own_rows = self._in_room[room.name]
        painting = [row for row in own_rows if _is_painting(row)]
        start = max((row.start for row in painting if row.start), default=None)
        finished = {fold(row.task) for row in own_rows if row.is_done}
        awaited = [work for row in painting if not row.is_done for work in row.waits_for]
        after, waits_for = [], [work for work in awaited if fold(work) not in finished]
        earlier = [row for row in own_rows if not _is_painting(row) and not self._follows_painting(row, painting)]
        for row in painting:
            for word in row.after:
                if fold(word) in self._room_names:
                    after.append(self._room_names[fold(word)])
                else:
                    earlier += self._predecessors(word, row)
        after += [self._room_of[row] for row in earlier if _is_painting(row)]
        waits_for += [row.task for row in earlier if not _is_painting(row) and not row.is_done]
        return replace(
            room, not_before=start, after=tuple(dict.fromkeys(after)), waits_for=tuple(dict.fromkeys(waits_for))
        )

    def _follows_painting(self, row: Row, painting: Sequence[Row]) -> bool:
        words = {fold(word) for word in row.after}
        return any(map(_PAINTING.fullmatch, words)) or any(
            fold(paint.id) in words or (row.start and paint.start and row.start > paint.start) for paint in painting
        )

    def _predecessors(self, word: str, row: Row) -> list[Row]:
        """The rows that `word` names: those in the same room if there are any."""
        if not (named := self._called.get(fold(word))):
            known = dict.fromkeys([*self._titles, *(other.task for other in self._room_of if other.task)])
            hint = "Give other work a row of its own, or put it under Waits for"
            raise InputError(f"{unknown('room or task', word, known)}. {hint}", row.where)
        return [other for other in named if self._room_of[other] == self._room_of[row]] or named

    def _room_name(self, row: Row) -> str:
        """Another trade's work may belong to no room."""
        if not row.room and not _is_painting(row):
            return ""
        if not row.room:
            raise InputError("this row names no room and no other trade's task; fill one in, or delete it", row.where)
        if not (name := self._room_names.get(fold(row.room)) or self._numbered.get(fold(row.room))):
            raise InputError(unknown("room", row.room, self._titles), row.where)
        return name
