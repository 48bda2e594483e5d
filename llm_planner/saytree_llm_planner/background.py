"""Work on a thread that nobody has to wait for. An executor's threads would hold up the program's exit."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

_Value = TypeVar("_Value")


def in_background(work: Callable[[], _Value]) -> Future[_Value]:
    outcome: Future[_Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name="saytree model", daemon=True).start()
    return outcome
