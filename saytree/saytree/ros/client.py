"""`saytree ros send`, and the commands that call the executor's services."""

import json
import os
import signal
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from rclpy.action import ActionClient
from rclpy.exceptions import InvalidNamespaceException
from rclpy.validate_namespace import validate_namespace
from saytree_interfaces.action import ExecuteInstruction
from saytree_interfaces.srv import Approve, Say
from std_srvs.srv import Trigger

from saytree.result import Reply, Result
from saytree.ros.calling import ANSWER_TIMEOUT_S, RemoteGoal, call_service, wait_for
from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_robot_bridges.spinning import Spinner, build_on

STOPPING_S = 30.0


class ExecutorClient:
    def __init__(self, namespace: str, timeout_s: float) -> None:
        """`timeout_s` is how long to look for the executor."""
        self._prefix = "/".join(["", *filter(None, namespace.split("/")), "saytree"])
        try:
            validate_namespace(self._prefix)
        except InvalidNamespaceException as error:
            raise InputError(f"{namespace!r} is not a ROS namespace: use letters, digits and underscores") from error
        self._spinner = Spinner()
        self._node = self._spinner.helper_node(f"saytree_client_{os.getpid()}")
        self._timeout_s = timeout_s
        self._actions = build_on(self._node, ActionClient, ExecuteInstruction, f"{self._prefix}/execute_instruction")
        self._approvals = self._node.create_client(Approve, f"{self._prefix}/approve")
        self._speech = self._node.create_client(Say, f"{self._prefix}/say")

    def close(self) -> None:
        self._spinner.close()

    def trigger(self, name: str) -> Result:
        return self._call(self._node.create_client(Trigger, f"{self._prefix}/{name}"), Trigger.Request())

    def answer(self, plan_id: str, is_approved: bool) -> Result:
        return self._call(self._approvals, Approve.Request(plan_id=plan_id, approve=is_approved))

    def say(self, text: str, timeout_s: float) -> Reply:
        """`timeout_s` is how long the executor waits for the reply."""
        request = Say.Request(text=text, timeout_s=float(timeout_s))
        reply = call_service(self._speech, request, self._timeout_s, timeout_s + ANSWER_TIMEOUT_S)
        return Reply(reply.said, reply.status, reply.message, reply.kind, reply.action, tuple(reply.diff))

    def send(self, fields: dict[str, Any], show: Callable[[Any], None], approve: Callable[[Any], bool]) -> Result:
        """Ctrl-C cancels the goal, and waits for its end."""
        name = f"the executor at {self._prefix}"
        if not wait_for(self._actions.server_is_ready, self._timeout_s):
            raise SaytreeError(f"{name} was not found in {self._timeout_s:g} s; start it with `saytree ros up`")
        news: SimpleQueue[Any] = SimpleQueue()
        goal = RemoteGoal(self._spinner, self._actions, ExecuteInstruction.Goal(**fields), news.put)
        try:
            while not goal.has_ended(name) or not news.empty():
                while not news.empty():
                    feedback = news.get()
                    if feedback.plan_id:
                        self.answer(feedback.plan_id, approve(feedback))
                    else:
                        show(feedback)
        except BaseException as error:
            goal.cancel()
            if not isinstance(error, KeyboardInterrupt):
                time.sleep(0.2)  # for the cancel to leave
                raise
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            if not wait_for(lambda: goal.has_ended(name), STOPPING_S):
                raise SaytreeError(f"{name} did not confirm the stop within {STOPPING_S:g} s") from error
        if not goal.result.json:
            raise SaytreeError(f"{name} gave no result; see its log")
        from pydantic import TypeAdapter  # a stop does without it

        return TypeAdapter(Result).validate_python(json.loads(goal.result.json))

    def _call(self, client: Any, request: Any) -> Result:
        reply = call_service(client, request, self._timeout_s)
        return Result("succeeded" if reply.success else "failed", reply.message)
