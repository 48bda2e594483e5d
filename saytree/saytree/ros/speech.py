"""The service through which a supervisor speaks to the executor."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import asdict
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from saytree_interfaces.srv import Say

from saytree.result import Reply
from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.instruction import clean_instruction
from saytree_robot_bridges.serving import off_thread

LONGEST_WAIT_S = 600.0


class Speech:
    def __init__(self, node: Any, hear: Callable[[str], Reply | Future[Reply]]) -> None:
        """`hear` runs on the spinning thread, so it must return at once."""
        self._node = node
        self._hear = hear
        # In the node's default group, a sentence that waits for the model would hold up a stop.
        node.create_service(Say, "~/say", self._answer, callback_group=ReentrantCallbackGroup())

    async def _answer(self, request: Any, response: Any) -> Any:
        try:
            if not 0 <= request.timeout_s <= LONGEST_WAIT_S:
                raise InputError(f"the wait for a reply is from 0 to {LONGEST_WAIT_S:g} s, not {request.timeout_s:g}")
            text = clean_instruction(request.text)
        except InputError as error:
            return _response(Reply(request.text, "refused", str(error)))
        reply = self._hear(text)
        if isinstance(reply, Reply):
            return _response(reply)
        if (await off_thread(self._node, lambda: wait([reply], request.timeout_s))).done:
            return _response(reply.result())
        later = "Heard, and not yet answered. The reply will be in the goal's feedback and in the journal."
        return _response(Reply(text, "unfinished", later))


def _response(reply: Reply) -> Any:
    return Say.Response(**asdict(reply) | {"diff": list(reply.diff)})
