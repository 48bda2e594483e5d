"""Heavy work in a process of its own, where it can neither hold Python's lock against a Stop nor crash the console."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from threading import Thread

from saytree_behavior_lib.errors import SaytreeError


class Apart:
    """The process starts on first use, and stays, so that it keeps what it has loaded."""

    def __init__(self, purpose: str) -> None:
        self._purpose = purpose
        self._pool: ProcessPoolExecutor | None = None
        self._process_id: Future[int] = Future()

    async def run[**Arguments, Value](
        self, work: Callable[Arguments, Value], *args: Arguments.args, **named: Arguments.kwargs
    ) -> Value:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
            self._process_id = self._pool.submit(os.getpid)
        try:
            return await asyncio.wrap_future(self._pool.submit(work, *args, **named))
        except BrokenExecutor as error:
            self._pool = None
            raise SaytreeError(f"{self._purpose} crashed; the robot is not affected") from error

    def close(self) -> None:
        """Without waiting for the work under way."""
        if pool := self._pool:
            with suppress(BrokenExecutor, ProcessLookupError):
                os.kill(self._process_id.result(), signal.SIGKILL)
            pool.shutdown()


def _settle_in() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    Thread(target=end_with_parent, daemon=True).start()
