"""Which of a job's open requests may be worked on now, and the tree that does them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from heapq import heappop, heappush

from saytree.jobs.agenda import Agenda, Request
from saytree.jobs.wording import describe
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal
from saytree_construction.job import Job, Room


@dataclass(frozen=True, slots=True)
class Schedule:
    domain: Domain
    agenda: Agenda
    """With the requests that can be worked on first."""
    held: Mapping[int, str]
    """Why each of the others must wait, by id."""

    def steps(self) -> Iterator[Step]:
        """Each is worked out as it is taken, so the next few cost no more in a long job."""
        for call in self.agenda.calls(len(self.agenda.open) - len(self.held)):
            if call.name not in self.domain.library.contracts:
                raise Refusal(f"the job needs {call.name}, which the robot's library lacks")
            yield self.domain.checked_step(*call)

    @property
    def next_step(self) -> Step | None:
        return next(self.steps(), None)

    @property
    def read_back(self) -> tuple[str, ...]:
        return tuple(describe(self.agenda, self.held))


def schedule(job: Job, domain: Domain, agenda: Agenda, now: datetime, failed: Mapping[int, str]) -> Schedule:
    """Keep the agenda's order, except that a room waits for those that must be painted before it."""
    rooms = {room.name: room for room in job.rooms}
    waits = {room.name: _waits(room, now) for room in job.rooms}
    held = {each.id: why for each in agenda.open if (why := failed.get(each.id) or waits[each.room])}
    left = Counter(request.room for request in agenda.open)
    free = [request for request in agenda.open if request.id not in held]
    ready = list(_in_order(free, rooms, left))
    for request in free:
        if unfinished := [rooms[name].title for name in rooms[request.room].after if left[name]]:
            held[request.id] = f"until {', '.join(unfinished)} is painted"
    return Schedule(domain, replace(agenda, open=(*ready, *(each for each in agenda.open if each.id in held))), held)


def _in_order(requests: Sequence[Request], rooms: Mapping[str, Room], left: Counter[str]) -> Iterator[Request]:
    """Always the first whose room waits for no other. `left` is counted down."""
    queue = list(range(len(requests)))
    set_aside: defaultdict[str, list[int]] = defaultdict(list)
    while queue:
        request = requests[index := heappop(queue)]
        if awaited := next((name for name in rooms[request.room].after if left[name]), None):
            set_aside[awaited].append(index)
            continue
        yield request
        left[request.room] -= 1
        for waiting in () if left[request.room] else set_aside.pop(request.room, ()):
            heappush(queue, waiting)


def _waits(room: Room, now: datetime) -> str:
    if room.waits_for:
        return f"until {', '.join(room.waits_for)} is done"
    return f"until {room.not_before:%Y-%m-%d %H:%M}" if room.not_before and now < room.not_before else ""
