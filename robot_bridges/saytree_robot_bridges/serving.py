"""An action server whose goals each run on a thread, so that the node goes on answering."""

import threading
import time
from collections.abc import Awaitable, Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from saytree_robot_bridges.spinning import build_on

Ending = tuple[bool, Any]
"""Whether the goal succeeded, and its result."""
LAST_WORD_S = 0.2


def off_thread[Value](
    node: Any, work: Callable[[], Value], threads: list[threading.Thread] | None = None
) -> Awaitable[Value]:
    """For a callback to await while its node goes on answering. `work` must not raise. Its thread joins `threads`."""
    outcome = Future(executor=node.executor)
    outcome.add_done_callback(lambda _: None)  # scheduling a callback is what wakes the executor
    thread = threading.Thread(target=lambda: outcome.set_result(work()), name="request", daemon=True)
    thread.start()
    if threads is not None:
        threads[:] = [*(each for each in threads if each.is_alive()), thread]
    return outcome  # type: ignore[no-any-return]


class ThreadedServer:
    def __init__(
        self,
        node: Any,
        kind: Any,
        name: str,
        work: Callable[[Any], Ending],
        on_cancel: Callable[[Any], None] = lambda goal: None,
    ) -> None:
        """`work` and `on_cancel` are given rclpy's goal handle."""
        self._node = node
        self._kind = kind
        self._work = work
        self._on_cancel = on_cancel
        self._threads: list[threading.Thread] = []
        self._server = build_on(node, ActionServer, kind, name, self._execute, cancel_callback=self._cancel)

    def drain(self, timeout_s: float) -> None:
        """Wait for the goals under way to end, and for their results to go out."""
        if threads := [thread for thread in self._threads if thread.is_alive()]:
            for thread in threads:
                thread.join(timeout_s)
            time.sleep(LAST_WORD_S)

    async def _execute(self, goal: Any) -> Any:
        def run() -> Ending:
            try:
                return self._work(goal)
            except Exception as error:  # a goal must end, whatever went wrong in it
                self._node.get_logger().error(f"a goal failed: {type(error).__name__}: {error}")
                return False, self._kind.Result()

        succeeded, result = await off_thread(self._node, run, self._threads)
        if succeeded:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return result

    def _cancel(self, goal: Any) -> Any:
        self._on_cancel(goal)
        return CancelResponse.ACCEPT
