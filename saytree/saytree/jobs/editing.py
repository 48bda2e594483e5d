"""Applying edits to an agenda. Ranges and limits are decided here, never by the model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import merge

from saytree.jobs.agenda import PAINT, SET_ARM_SPEED, SET_SPEED, Agenda, Hours, Request
from saytree.jobs.places import Focus, Places, numbers_in_words
from saytree.jobs.zones import around, distance_to, drawn
from saytree_behavior_lib.building import TURNING_RADIUS, Outline
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal
from saytree_construction.job import Job
from saytree_llm_planner.jobs.edits import Edit, Verb

MOST_KEEP_AWAY_M = 20.0
_METRES = {"m": 1.0, "met": 1.0, "cm": 0.01, "cen": 0.01, "ft": 0.3048, "fee": 0.3048, "foo": 0.3048, "yar": 0.9144}


class Editor:
    """Works on its own agenda, so an edit that is refused half way changes nothing."""

    def __init__(self, job: Job, domain: Domain, agenda: Agenda, focus: Focus) -> None:
        self.agenda = agenda
        self.spoken_of: list[int] = []
        self._job = job
        self._domain = domain
        self._focus = focus
        self._locations = {location.number: location for location in job.locations}

    def apply(self, edit: Edit) -> None:
        appliers: dict[Verb, Callable[[Edit], None]] = {
            **dict.fromkeys((Verb.SKIP, Verb.ONLY, Verb.STOP_AFTER), self._narrow),
            Verb.RESTORE: lambda edit: self._restore(self._numbers(edit)),
            Verb.REPEAT: self._repeat,
            **dict.fromkeys((Verb.DO_FIRST, Verb.DO_LAST, Verb.MOVE_AFTER, Verb.MOVE_BEFORE), self._move),
            **dict.fromkeys((Verb.SWAP, Verb.REVERSE), self._reverse),
            Verb.STROKES: self._strokes,
            **dict.fromkeys((Verb.SPEED, Verb.ARM_SPEED), self._speed),
            Verb.KEEP_AWAY: self._keep_away,
            **dict.fromkeys((Verb.STAY_OUT, Verb.ALLOW_IN), self._zone),
            **dict.fromkeys((Verb.WORK_HOURS, Verb.BREAK_HOURS), self._hours),
        }
        appliers[edit.verb](edit)

    def _numbers(self, edit: Edit, places: Sequence[str] | None = None) -> list[int]:
        finder = Places(self._job, self.agenda, self._focus)
        numbers = finder.numbers(places or edit.places, along_route=edit.verb in (Verb.SPEED, Verb.ARM_SPEED))
        self.spoken_of = numbers if places is None else self.spoken_of
        return numbers

    def _open(self, numbers: Sequence[int]) -> list[Request]:
        """The open requests for these locations, in the order of `numbers`."""
        rank = {number: index for index, number in enumerate(numbers)}
        found = sorted((each for each in self.agenda.open if each.number in rank), key=lambda each: rank[each.number])
        if not found:
            raise Question(f"Nothing is left to do at {numbers_in_words(numbers)}. Should I paint there again?")
        return found

    def _narrow(self, edit: Edit) -> None:
        numbers = self._numbers(edit)
        if edit.verb is Verb.STOP_AFTER:
            self._restore(numbers)
            positions = [index for index, each in enumerate(self.agenda.open) if each.number == numbers[-1]]
            self._skip(self.agenda.open[positions[0] + 1 if positions else 0 :])
            return
        if edit.verb is Verb.ONLY:
            self._restore(numbers)
            self._open(numbers)
        chosen = set(numbers)
        self._skip([each for each in self.agenda.open if (each.number in chosen) == (edit.verb is Verb.SKIP)])

    def _skip(self, requests: Sequence[Request]) -> None:
        gone = set(requests)
        kept = tuple(each for each in self.agenda.open if each not in gone)
        self.agenda = replace(self.agenda, open=kept, skipped=(*self.agenda.skipped, *requests))

    def _restore(self, numbers: Sequence[int]) -> None:
        """Each goes back before the first that came after it in the job."""
        chosen = set(numbers)
        back = sorted((each for each in self.agenda.skipped if each.number in chosen), key=lambda each: each.id)
        for request in back:
            self._check_allowed(request.number)
        skipped = tuple(each for each in self.agenda.skipped if each.number not in chosen)
        requests = tuple(merge(self.agenda.open, back, key=lambda each: each.id))
        self.agenda = replace(self.agenda, open=requests, skipped=skipped)

    def _repeat(self, edit: Edit) -> None:
        agenda = self.agenda
        last_id = max(each.id for each in (*agenda.open, *agenda.done, *agenda.skipped))
        places = [self._locations[number] for number in self._numbers(edit)]
        for place in places:
            self._check_allowed(place.number)
        added = [
            Request(last_id + count, place.name, place.room, place.strokes, agenda.speed, agenda.arm_speed)
            for count, place in enumerate(places, 1)
        ]
        self.agenda = replace(agenda, open=(*agenda.open, *added))

    def _move(self, edit: Edit) -> None:
        is_relative = edit.verb in (Verb.MOVE_AFTER, Verb.MOVE_BEFORE)
        if is_relative and len(edit.places) < 2:
            raise Question("Before or after which location?")
        numbers = self.spoken_of = self._numbers(edit, edit.places[:-1] if is_relative else edit.places)
        self._restore(numbers)
        moved = dict.fromkeys({each.number: each for each in self._open(numbers)}.values())
        rest = [each for each in self.agenda.open if each not in moved]
        at = len(rest) if edit.verb is Verb.DO_LAST else 0
        if is_relative:
            anchors = self._numbers(edit, edit.places[-1:])
            wanted = set(anchors)
            positions = [index for index, each in enumerate(rest) if each.number in wanted]
            is_past = edit.verb is Verb.MOVE_AFTER and any(each.number in wanted for each in self.agenda.done)
            if not positions and not is_past:
                raise Question(f"{numbers_in_words(anchors)} is not among the other walls left. When do you mean?")
            at = 0 if not positions else positions[-1] + 1 if edit.verb is Verb.MOVE_AFTER else positions[0]
        self.agenda = replace(self.agenda, open=(*rest[:at], *moved, *rest[at:]))

    def _reverse(self, edit: Edit) -> None:
        numbers = self._numbers(edit)
        chosen = set(self._open(numbers))
        if edit.verb is Verb.SWAP and len(chosen) != 2:
            raise Question("Which two of the walls that are left should change places?")
        backwards = (each for each in reversed(self.agenda.open) if each in chosen)
        self.agenda = replace(self.agenda, open=tuple(next(backwards) if r in chosen else r for r in self.agenda.open))

    def _strokes(self, edit: Edit) -> None:
        if not re.fullmatch(r"[+-]?\d{1,6}", edit.value):
            raise Question("How many strokes?")

        def changed(request: Request) -> Request:
            count = int(edit.value) + (request.strokes if edit.value[0] in "+-" else 0)
            self._domain.checked_step(PAINT, [request.location, str(count)])
            return replace(request, strokes=count)

        self._update(edit, changed)

    def _speed(self, edit: Edit) -> None:
        if not (percent := re.fullmatch(r"(\d+(?:\.\d+)?) ?%", edit.value)):
            raise Question("What share of the normal speed is that, in per cent?")
        share, is_arm = round(float(percent[1]) / 100, 4), edit.verb is Verb.ARM_SPEED
        contract = self._domain.library.contracts[SET_ARM_SPEED if is_arm else SET_SPEED]
        limits = next(iter(contract.quantities.values()))
        if not limits.least <= share <= limits.most:
            raise Refusal(f"The robot's speed must stay between {limits.least:.0%} and {limits.most:.0%} of normal.")
        self._update(edit, lambda each: replace(each, arm_speed=share) if is_arm else replace(each, speed=share))
        if edit.places in (("all",), ("from now",)):
            self.agenda = replace(self.agenda, arm_speed=share) if is_arm else replace(self.agenda, speed=share)

    def _update(self, edit: Edit, change: Callable[[Request], Request]) -> None:
        """A skipped wall changes too, so that it comes back as last spoken of."""
        numbers = set(self._numbers(edit))
        self._open(sorted(numbers))

        def update(requests: Sequence[Request], is_all: bool = False) -> tuple[Request, ...]:
            return tuple(change(each) if is_all or each.number in numbers else each for each in requests)

        skipped = update(self.agenda.skipped, edit.places == ("all",))
        self.agenda = replace(self.agenda, open=update(self.agenda.open), skipped=skipped)

    def _keep_away(self, edit: Edit) -> None:
        metres = None
        if edit.value != "off":
            given = re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z]{1,3})[a-z]*", edit.value)
            metres = round(float(given[1]) * _METRES.get(given[2], 0), 3) if given else 0
            if not 0 < metres <= MOST_KEEP_AWAY_M:
                raise Question(f"How many metres, up to {MOST_KEEP_AWAY_M:g}?")
        self.agenda = replace(self.agenda, rules=replace(self.agenda.rules, keep_away_m=metres))

    def _zone(self, edit: Edit) -> None:
        named = {name: outline for place in edit.places for name, outline in self._zones_at(edit, place).items()}
        zones, is_lifted = {**self.agenda.rules.no_go, **named}, edit.verb is Verb.ALLOW_IN
        covered = [each.number for each in self.agenda.skipped if is_lifted and self._zone_over(each.number)]
        zones = {name: outline for name, outline in zones.items() if not (is_lifted and name in named)}
        self.agenda = replace(self.agenda, rules=replace(self.agenda.rules, no_go=zones))
        self._skip([each for each in self.agenda.open if self._zone_over(each.number)])
        self._restore([number for number in covered if not self._zone_over(number)])

    def _zones_at(self, edit: Edit, place: str) -> dict[str, Outline]:
        """A zone that was drawn has its corners as the edit's value. Any other lies round a room or a location."""
        if edit.value:
            return {place: drawn(edit.value)}
        if edit.verb is Verb.ALLOW_IN and place in self.agenda.rules.no_go:
            return {place: self.agenda.rules.no_go[place]}
        numbers = self._numbers(edit, [place])
        if not place.isdecimal() and (room := Places(self._job, self.agenda, self._focus).room(place)):
            return {room.title: around(room.locations)}
        return {f"location {number}": around([self._locations[number]]) for number in numbers}

    def _zone_over(self, number: int) -> str | None:
        stance, zones = self._locations[number].stance[:2], self.agenda.rules.no_go.items()
        return next((name for name, outline in zones if distance_to(outline, stance) < TURNING_RADIUS), None)

    def _check_allowed(self, number: int) -> None:
        if zone := self._zone_over(number):
            raise Refusal(f"Location {number} is too close to the no-go zone at {zone}. Allow me in there first.")

    def _hours(self, edit: Edit) -> None:
        hours, rules = None if edit.value == "off" else _read_hours(edit.value), self.agenda.rules
        if edit.verb is Verb.WORK_HOURS:
            rules = replace(rules, work_hours=hours)
        else:
            rules = replace(rules, break_hours=tuple(dict.fromkeys((*rules.break_hours, hours))) if hours else ())
        self.agenda = replace(self.agenda, rules=rules)


def _read_hours(text: str) -> Hours:
    times = re.fullmatch(r"([01]?\d|2[0-4]):([0-5]\d) to ([01]?\d|2[0-4]):([0-5]\d)", text)
    start, end = (int(times[1]) * 60 + int(times[2]), int(times[3]) * 60 + int(times[4])) if times else (0, 0)
    if start == end:
        raise Question("From what time until what time?")
    return start, end
