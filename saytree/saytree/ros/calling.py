"""Calling saytree's own actions and services from a thread that may wait, though never for ever."""

import threading
import time
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient

from saytree_behavior_lib.errors import SaytreeError
from saytree_robot_bridges.spinning import Spinner

POLL_S = 0.02
ANSWER_TIMEOUT_S = 10.0


def wait_for(is_so: Callable[[], object], timeout_s: float) -> bool:
    deadline = time.monotonic() + timeout_s
    while not is_so():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_S)
    return True


class RemoteGoal:
    def __init__(self, spinner: Spinner, client: ActionClient, goal: Any, on_feedback: Callable[[Any], None]) -> None:
        """`on_feedback` runs on the spinning thread."""
        self.result: Any = None
        self._spinner = spinner
        self._client = client
        self._accepted: Any = None
        self._is_canceled = False
        self._ended = threading.Event()
        self._sent_at = time.monotonic()

        def send() -> None:
            answer = client.send_goal_async(goal, lambda message: on_feedback(message.feedback))
            answer.add_done_callback(self._on_answer)

        spinner.soon(send)

    def has_ended(self, server: str) -> bool:
        """Waits a moment. Raises SaytreeError if no result will come."""
        if self._ended.wait(POLL_S):
            if self.result is None:
                raise SaytreeError(f"{server} rejected the goal")
            return True
        if not self._client.server_is_ready() and not self._ended.wait(1.0):
            raise SaytreeError(f"{server} went away before it answered")
        if self._accepted is None and time.monotonic() - self._sent_at > ANSWER_TIMEOUT_S:
            self.cancel()
            raise SaytreeError(f"{server} did not take the goal within {ANSWER_TIMEOUT_S:g} s")
        return False

    def cancel(self) -> None:
        self._is_canceled = True
        self._spinner.soon(self._send_cancel)

    def _send_cancel(self) -> None:
        if self._accepted is not None and self._is_canceled:
            self._accepted.cancel_goal_async()

    def _on_answer(self, answer: Any) -> None:
        if answer.result().accepted:
            self._accepted = answer.result()
            self._accepted.get_result_async().add_done_callback(self._on_result)
            self._send_cancel()
        else:
            self._ended.set()

    def _on_result(self, reply: Any) -> None:
        self.result = reply.result().result
        self._ended.set()


def call_service(client: Any, request: Any, timeout_s: float = ANSWER_TIMEOUT_S, answer_s: float = 0.0) -> Any:
    """`timeout_s` is for finding the service, and for its answer too unless `answer_s` is longer."""
    if not wait_for(client.service_is_ready, timeout_s):
        raise SaytreeError(f"nothing serves {client.srv_name}; is saytree running, in this namespace and domain?")
    reply = client.call_async(request)
    if not wait_for(reply.done, patience_s := max(timeout_s, answer_s)):
        raise SaytreeError(f"{client.srv_name} did not answer within {patience_s:g} s")
    return reply.result()
