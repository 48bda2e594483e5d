"""Which of a job's open requests may be worked on now, and the tree that does them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from saytree.jobs.agenda import Agenda, Request
from saytree.jobs.wording import describe
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal
from saytree_construction.job import Job, Room
from saytree_tree_engine.task import Perform, Task


@dataclass(frozen=True, slots=True)
class Schedule:
    agenda: Agenda
    """With the requests that can be worked on first."""
    held: Mapping[int, str]
    """Why each of the others must wait, by id."""
    steps: tuple[Step, ...]

    @property
    def task(self) -> Task:
        return Task(tuple(map(Perform, self.steps)))

    @property
    def read_back(self) -> tuple[str, ...]:
        return tuple(describe(self.agenda, self.held))


def schedule(job: Job, domain: Domain, agenda: Agenda, now: datetime, failed: Mapping[int, str]) -> Schedule:
    """Keep the agenda's order, except that a room waits for those that must be painted before it."""
    rooms = {room.name: room for room in job.rooms}
    held = {each.id: why for each in agenda.open if (why := failed.get(each.id) or _waits(rooms[each.room], now))}
    left = Counter(request.room for request in agenda.open)
    waiting = [request for request in agenda.open if request.id not in held]
    ready: list[Request] = []

    def unfinished(request: Request) -> list[str]:
        return [rooms[name].title for name in rooms[request.room].after if left[name]]

    while (index := next((at for at, each in enumerate(waiting) if not unfinished(each)), None)) is not None:
        ready.append(waiting.pop(index))
        left[ready[-1].room] -= 1
    held |= {request.id: f"until {', '.join(unfinished(request))} is painted" for request in waiting}
    agenda = replace(agenda, open=(*ready, *(request for request in agenda.open if request.id in held)))
    calls = list(agenda.calls(len(ready)))
    if missing := {call.name for call in calls} - domain.library.contracts.keys():
        raise Refusal(f"the job needs {', '.join(sorted(missing))}, which the robot's library lacks")
    return Schedule(agenda, held, tuple(domain.checked_step(*call) for call in calls))


def _waits(room: Room, now: datetime) -> str:
    if room.waits_for:
        return f"until {', '.join(room.waits_for)} is done"
    return f"until {room.not_before:%Y-%m-%d %H:%M}" if room.not_before and now < room.not_before else ""
