"""Where each event of a mission goes: to its ledger, Groot2, its journal, the caller's listener and its film."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from saytree.controls import Controls
from saytree.events import Compiled, Event, Listener, Stepped
from saytree.ledger import Ledger
from saytree.options import Options
from saytree.platforms import Platform
from saytree.recording import film_for
from saytree.runs.recorder import Recorder
from saytree_behavior_lib.library import Library

if TYPE_CHECKING:
    from saytree.groot.server import GrootServer


class Stream:
    def __init__(
        self,
        options: Options,
        platform: Callable[[], Platform],
        ledger: Ledger,
        recorder: Recorder,
        listener: Listener | None,
    ) -> None:
        self.speed = 1.0
        """The share of normal driving speed that the last step left in force."""
        self._options = options
        self._platform = platform
        self._ledger = ledger
        self._listeners = [*filter(None, (recorder.record, listener, film_for(options, platform, self.emit)))]
        self._groot: GrootServer | None = None

    def serve_groot(self, port: int, library: Library, controls: Controls) -> Callable[[], None]:
        """Gives the function that ends it."""
        from saytree.groot.server import GrootServer

        self._groot = GrootServer(port, library, controls, self.emit)
        return self._groot.close

    def emit(self, event: Event) -> None:
        self._ledger.running_s = getattr(event, "robot_s", self._ledger.running_s)
        if isinstance(event, Stepped):
            self.speed = event.speed
        elif isinstance(event, Compiled) and self._groot:
            self._groot.show(event, is_hardware=self._platform().is_hardware, may_force=self._options.groot_force)
        for listener in self._listeners:
            listener(event)
