"""Which locations a supervisor means: `4`, `4 to 6`, `from 5`, `next`, `last 2`, a room."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from saytree.jobs.agenda import Agenda
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.names import fold
from saytree_construction.job import Job, Room

_LISTED = 40


@dataclass(frozen=True, slots=True)
class Focus:
    """What "this", "next" and "that" meant at the moment of speaking."""

    this: tuple[int, ...] = ()
    upcoming: tuple[int, ...] = ()
    spoken_of: tuple[int, ...] = ()


def numbers_in_words(numbers: Sequence[int]) -> str:
    """`1-4, 7, 9`, in the order given."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return ", ".join(parts[:_LISTED]) + (", ..." if len(parts) > _LISTED else "") or "none"


class Places:
    def __init__(self, job: Job, agenda: Agenda, focus: Focus) -> None:
        self._job = job
        self._focus = focus
        self._known = [location.number for location in job.locations]
        self._left = list(dict.fromkeys(request.number for request in agenda.open))
        self._worked = list(dict.fromkeys(request.number for request in (*agenda.done, *agenda.open)))

    def numbers(self, places: Sequence[str], *, along_route: bool = False) -> list[int]:
        """`along_route` reads `5 to 7` as all that is painted from 5 until 7, whatever their numbers."""
        found = list(dict.fromkeys(number for place in places for number in self._place(place, along_route)))
        if not found:
            raise Question(f"No location fits {', '.join(places)!r}. Which do you mean?")
        return found

    def room(self, place: str) -> Room | None:
        """By its whole name, or by words of it that no other room has."""
        words = set(fold(place).split("_")) - {"the"}
        exact = [room for room in self._job.rooms if fold(place) in (room.name, fold(room.title))]
        fitting = exact or [room for room in self._job.rooms if words <= set(fold(room.title).split("_"))]
        if len(fitting) > 1:
            raise Question(f"Which room do you mean: {', '.join(room.title for room in fitting)}?")
        return fitting[0] if fitting else None

    def _place(self, text: str, along_route: bool) -> Sequence[int]:
        place = re.sub(r"\b(the|location|wall|number)s?\b|(?<=[a-z] )ones?$", "", text).strip()
        if span := re.fullmatch(r"(?:from )?(\w+) ?(?:to|through|-) ?(\w+)", place):
            return self._span(span[1], span[2], along_route)
        if side := re.fullmatch(r"(from|after|before|until) (\w+)", place):
            if side[2] == "now":
                return self._left
            at = self._position(self._single(side[2]))
            cut = at + (side[1] in ("after", "until"))
            return self._worked[cut:] if side[1] in ("from", "after") else self._worked[:cut]
        if counted := re.fullmatch(r"(first|last|next)(?: (\d{1,4}))?", place):
            count = int(counted[2] or 1)
            ends = {"first": self._worked[:count], "last": self._worked[::-1][:count][::-1]}
            return ends.get(counted[1], self._focus.upcoming[:count])
        return self._named(place)

    def _named(self, place: str) -> Sequence[int]:
        if place.isdecimal():
            if int(place) not in self._known:
                raise Refusal(f"There is no location {place}; the job has {numbers_in_words(self._known)}.")
            return [int(place)]
        groups = {
            **dict.fromkeys(("all", "rest"), self._left),
            **dict.fromkeys(("this", "now"), self._focus.this),
            **dict.fromkeys(("that", "it", "them"), self._focus.spoken_of),
            "odd": [number for number in self._left if number % 2],
            "even": [number for number in self._left if not number % 2],
        }
        if place in groups:
            return groups[place]
        if room := self.room(place):
            return [location.number for location in room.locations]
        rooms = ", ".join(room.title for room in self._job.rooms)
        raise Refusal(f"There is no place {place!r}; the job has locations {numbers_in_words(self._known)} in {rooms}.")

    def _span(self, start: str, end: str, along_route: bool) -> Sequence[int]:
        first, last = self._single(start), self._single("last" if end in ("end", "all") else end)
        is_numeric = start.isdecimal() and end.isdecimal()
        is_on_route = (along_route or not is_numeric) and first in self._worked and last in self._worked
        if is_on_route and (stretch := self._worked[self._position(first) : self._position(last) + 1]):
            return stretch
        numbers = [number for number in sorted(self._known) if min(first, last) <= number <= max(first, last)]
        return numbers if first <= last else numbers[::-1]

    def _single(self, place: str) -> int:
        return self.numbers([place])[0]

    def _position(self, number: int) -> int:
        if number not in self._worked:
            raise Question(f"Location {number} is being skipped, so I cannot count from it. Which do you mean?")
        return self._worked.index(number)
