"""The sleep between two ticks."""

from contextlib import suppress
from queue import Empty, SimpleQueue


class Sleeper:
    """An Event would do, but it has a lock, on which a signal handler could wait for its own thread."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[None] = SimpleQueue()

    def sleep(self, seconds: float) -> None:
        with suppress(Empty):
            self._calls.get(timeout=max(0.0, seconds))

    def wake(self) -> None:
        """Cut this sleep short, or else the next. Safe from any thread or signal."""
        if self._calls.empty():
            self._calls.put(None)
