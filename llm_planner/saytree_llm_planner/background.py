"""Work on a thread that nobody has to wait for. An executor's threads would hold up the program's exit."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread


def in_background[Value](work: Callable[[], Value]) -> Future[Value]:
    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name="saytree model", daemon=True).start()
    return outcome
