"""What is left of a job. Every tree is built from it, so amending, replanning and resuming are one mechanism."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.formula import Atom

NAVIGATE = "NavigateToLocation"
SCAN = "ScanRoom"
PAINT = "PaintWall"
SET_SPEED = "SetNavigationSpeed"
SET_ARM_SPEED = "SetArmSpeed"

Hours = tuple[int, int]
"""From and until, in minutes after midnight."""


@dataclass(frozen=True, slots=True)
class Request:
    """One coat on one wall. Asking for the wall again makes another, with its own id."""

    id: int
    location: str
    room: str
    strokes: int
    speed: float = 1.0
    """On the way there, as a share of the normal speed."""
    arm_speed: float = 1.0

    @property
    def number(self) -> int:
        return int(self.location.rpartition("_")[2])


@dataclass(frozen=True, slots=True)
class Rules:
    keep_away_m: float | None = None
    no_go: Mapping[str, Outline] = field(default_factory=dict)
    """Those that were spoken. The job's own are in its world."""
    work_hours: Hours | None = None
    break_hours: tuple[Hours, ...] = ()


@dataclass(frozen=True, slots=True)
class Agenda:
    open: tuple[Request, ...]
    done: tuple[Request, ...] = ()
    skipped: tuple[Request, ...] = ()
    rules: Rules = Rules()
    speed: float = 1.0
    """With `arm_speed`, what a request added later gets."""
    arm_speed: float = 1.0

    visits_room: bool = False
    scans_room: bool = False
    scan_every: int | None = None

    prepared_rooms: tuple[str, ...] = ()
    walls_since_scan: int = 0
    at: str | None = None
    speed_in_force: float = 1.0
    arm_speed_in_force: float = 1.0

    def calls(self, requests: int) -> Iterator[Atom]:
        """The behaviors, with their arguments, that see the first so many open requests through."""
        agenda, last = self, len(self.done) + requests
        while len(agenda.done) < last or agenda._is_scan_due:
            yield (call := agenda._next_call())
            agenda = agenda.after(call)

    def after(self, call: Atom) -> "Agenda":
        """The agenda once this behavior has succeeded."""
        if call.name == SET_SPEED:
            return replace(self, speed_in_force=float(call.args[0]))
        if call.name == SET_ARM_SPEED:
            return replace(self, arm_speed_in_force=float(call.args[0]))
        if call.name == PAINT:
            done, since = (*self.done, self.open[0]), self.walls_since_scan + 1
            return replace(self, open=self.open[1:], done=done, walls_since_scan=since)
        if call.name == SCAN and self._is_scan_due:
            return replace(self, walls_since_scan=0)
        room = self.open[0].room
        is_ready = call.name == SCAN or (call.args[0] == room and not self.scans_room)
        at = call.args[0] if call.name == NAVIGATE else self.at
        return replace(self, at=at, prepared_rooms=(*self.prepared_rooms, room) if is_ready else self.prepared_rooms)

    @property
    def _is_scan_due(self) -> bool:
        return self.walls_since_scan == self.scan_every

    def _next_call(self) -> Atom:
        if self._is_scan_due:
            return Atom(SCAN)
        request = self.open[0]
        is_new_room = request.room not in self.prepared_rooms
        target = request.room if is_new_room and self.visits_room else request.location
        if request.speed != self.speed_in_force and self.at != target:
            return Atom(SET_SPEED, (f"{request.speed:g}",))
        if self.at != target:
            return Atom(NAVIGATE, (target,))
        if is_new_room and self.scans_room:
            return Atom(SCAN)
        if request.arm_speed != self.arm_speed_in_force:
            return Atom(SET_ARM_SPEED, (f"{request.arm_speed:g}",))
        return Atom(PAINT, (request.location, str(request.strokes)))
