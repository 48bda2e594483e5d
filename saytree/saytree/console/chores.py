"""The one thread that plans and runs, a piece of work at a time."""

import logging
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

from saytree.console.chat import Chat
from saytree.console.wording import sentence
from saytree.result import Result
from saytree_behavior_lib.errors import SaytreeError


class Chores:
    """What goes wrong is told in the chat. An executor would do, but for holding up the exit while a model thinks."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._queue: SimpleQueue[tuple[Callable[[], None], Callable[[], None]] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, name="saytree mission", daemon=True)
        self._thread.start()

    def put(self, chore: Callable[[], None], then: Callable[[], None]) -> None:
        """`then` is called whether or not the chore succeeds."""
        self._queue.put((chore, then))

    def end(self, patience_s: float) -> None:
        self._queue.put(None)
        self._thread.join(patience_s)

    def _work(self) -> None:
        for chore, then in iter(self._queue.get, None):
            try:
                chore()
            except SaytreeError as error:
                self._chat.add("reply", sentence(str(error)), Result.of_error(error).status)
            except Exception as error:  # the page and its Stop must outlive a bug
                logging.getLogger(__name__).exception("the console's work failed")
                self._chat.add("reply", f"{type(error).__name__}: {error}", "failed")
            then()
