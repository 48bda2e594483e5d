"""What the robot is about, and the three controls that never wait."""

from threading import Lock
from typing import Literal

from saytree.console.board import Board
from saytree.mission import Mission
from saytree_behavior_lib.errors import Refusal

Name = Literal["ready", "starting", "planning", "running", "pausing", "paused", "stopping"]

_BUSY = {"starting": "The robot is still starting.", "planning": "I am still working on the last thing you said."}


class Phase:
    """The lock is held only to set a flag. A mission keeps a stop for its next run, so an idle one is never told."""

    def __init__(self, board: Board) -> None:
        self.name: Name = "ready"
        self.running: Mission | None = None
        self.stops = 0
        """How often Stop has been pressed. Work that began at a lower count is not wanted any more."""
        self._board = board
        self._lock = Lock()
        self._show("ready")

    def begin(self, name: Name, mission: Mission | None = None, stops: int | None = None) -> None:
        """From `ready` only. With a mission, it is about to run, unless a stop has come since `stops` was read."""
        with self._lock:
            if self.name != "ready":
                raise Refusal(_BUSY.get(self.name, "The robot is at work. Stop it, or wait until it has finished."))
            if stops not in (None, self.stops):
                raise Refusal("Stopped before it began.")
            self.running = mission
            self._show(name)

    def let_go(self) -> None:
        """Call before the mission clears its controls, so that no stop is left over for the next run."""
        with self._lock:
            self.running = None

    def end(self) -> None:
        with self._lock:
            self.running = None
            self._show("ready")

    def stop(self) -> None:
        with self._lock:
            self.stops += 1
            if self.running:
                self.running.stop()
                self._show("stopping")

    def pause(self) -> None:
        with self._lock:
            if self.running and self.name != "stopping":
                self.running.pause()
                self._show("paused" if self.name == "paused" else "pausing")

    def resume(self) -> None:
        with self._lock:
            if self.running and self.name != "stopping":
                self.running.resume()
                self._show("running")

    def note_pause(self, is_paused: bool) -> None:
        with self._lock:
            if self.running and self.name != "stopping":
                self._show("paused" if is_paused else "running")

    def _show(self, name: Name) -> None:
        self.name = name
        self._board.post(phase=name, **({"working": None} if name == "ready" else {}))
