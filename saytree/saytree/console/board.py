"""All that the page shows, as named values. A viewer gets the newest of each, however far it has fallen behind."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Lock
from typing import Any


class Viewer:
    def __init__(self, values: Mapping[str, Any], lock: Lock) -> None:
        self._unsent = dict(values)
        self._lock = lock
        self._loop = asyncio.get_running_loop()
        self._has_news = asyncio.Event()
        self._has_news.set()

    async def news(self, patience_s: float) -> dict[str, Any]:
        """The values that have changed since the last call; at first, all. Empty if none does in time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience_s):
                await self._has_news.wait()
        with self._lock:
            self._has_news.clear()
            news, self._unsent = self._unsent, {}
        return news

    def note(self, changes: Mapping[str, Any]) -> None:
        """Called with the lock held."""
        if not self._unsent:
            self._loop.call_soon_threadsafe(self._has_news.set)
        self._unsent.update(changes)


class Board:
    """Any thread may post, and never waits for a viewer. A value must not be changed once it is posted."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._viewers: list[Viewer] = []
        self._lock = Lock()

    @property
    def is_watched(self) -> bool:
        return bool(self._viewers)

    def get(self, name: str) -> Any:
        return self._values.get(name)

    def post(self, **values: Any) -> None:
        """The values reach a viewer together. None takes one down."""
        with self._lock:
            changes = {name: value for name, value in values.items() if value != self._values.get(name)}
            for name, value in changes.items():
                if value is None:
                    del self._values[name]
                else:
                    self._values[name] = value
            for viewer in self._viewers if changes else ():
                viewer.note(changes)

    @contextmanager
    def viewer(self) -> Iterator[Viewer]:
        with self._lock:
            self._viewers.append(viewer := Viewer(self._values, self._lock))
        try:
            yield viewer
        finally:
            with self._lock:
                self._viewers.remove(viewer)
