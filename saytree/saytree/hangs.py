"""Breaks into a behavior whose code keeps a tick from ending, so that the run can stop the robot and say why."""

import ctypes
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_TICK_S = 30.0
LOOK_S = 1.0
"""Looks are counted, and not seconds, so that a process that was suspended is not taken for one that hangs."""


class Hung(Exception):
    def __str__(self) -> str:
        return f"it kept one tick from ending for {LONGEST_TICK_S:g} s; work that takes time must yield"


class HangGuard:
    def __init__(self) -> None:
        self.tick: object | None = None
        """The thread that ticks sets it to a new object at each sign of life within a tick, and to None after."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        # A blocked system call gives way only to a signal that has a handler. Without one, SIGURG is ignored.
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGURG) is signal.SIG_DFL:
            signal.signal(signal.SIGURG, lambda *_: None)
        has_ended = threading.Event()
        thread = threading.Thread(
            target=self._watch, args=(threading.get_ident(), has_ended), name="saytree hang guard", daemon=True
        )
        thread.start()
        try:
            yield
        finally:
            has_ended.set()
            thread.join()

    def _watch(self, ticker: int, has_ended: threading.Event) -> None:
        seen, looks = None, 0
        while not has_ended.wait(LOOK_S):
            seen, looks = self.tick, looks + 1 if self.tick is seen else 0
            if seen is not None and looks * LOOK_S >= LONGEST_TICK_S:
                looks = 0
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ticker), ctypes.py_object(Hung))
                signal.pthread_kill(ticker, signal.SIGURG)
