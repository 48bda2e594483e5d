"""An action server whose goals each run on a thread, so that the node goes on answering."""

import threading
import time
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from saytree_robot_bridges.spinning import build_on

Ending = tuple[bool, Any]
"""Whether the goal succeeded, and its result."""
LAST_WORD_S = 0.2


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
        ending = Future(executor=self._node.executor)
        ending.add_done_callback(lambda _: None)  # scheduling a callback is what wakes the executor

        def run() -> None:
            try:
                ending.set_result(self._work(goal))
            except Exception as error:  # a goal must end, whatever went wrong in it
                self._node.get_logger().error(f"a goal failed: {type(error).__name__}: {error}")
                ending.set_result((False, self._kind.Result()))

        thread = threading.Thread(target=run, name="goal", daemon=True)
        thread.start()
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        await ending
        succeeded, result = ending.result()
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
