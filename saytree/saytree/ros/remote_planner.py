"""The executor's side of the link to the planner. It is used only when a person has spoken."""

import time
from typing import Any

from rclpy.action import ActionClient
from saytree_interfaces.action import PlanInstruction

from saytree.ros.calling import RemoteGoal, wait_for
from saytree.ros.errand import Errand
from saytree.ros.wire import PLAN_ACTION, request_fields
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_robot_bridges.spinning import Spinner, build_on

DISCOVERY_S = 15.0


class RemotePlanner:
    def __init__(self, spinner: Spinner, node: Any, timeout_s: float) -> None:
        self._spinner = spinner
        self._client = build_on(node, ActionClient, PlanInstruction, PLAN_ACTION)
        self._name = f"the planner at {node.resolve_service_name(PLAN_ACTION)}"
        self._timeout_s = timeout_s

    def is_there(self) -> bool:
        return bool(self._client.server_is_ready())

    def ask(self, instruction: str, domain: Domain, facts: Facts, errand: Errand) -> Any:
        """The planner's result, or None if the errand was stopped first."""

        def is_called_off() -> bool:
            return errand.is_stopped or errand.has_ended

        if not wait_for(lambda: self.is_there() or is_called_off(), min(DISCOVERY_S, self._timeout_s)):
            raise SaytreeError(f"{self._name} cannot be reached; a goal formula or a tree needs no planner")
        news: list[str] = []
        request = PlanInstruction.Goal(instruction=instruction, **request_fields(domain, facts))
        goal = RemoteGoal(self._spinner, self._client, request, lambda feedback: news.append(feedback.activity))
        heard_at = time.monotonic()
        while not is_called_off() and not goal.has_ended(self._name):
            if news:
                errand.tell(news.pop(0))
                heard_at = time.monotonic()
            if time.monotonic() - heard_at > self._timeout_s:
                goal.cancel()
                raise SaytreeError(f"{self._name} has been silent for {self._timeout_s:g} s")
        if is_called_off():
            goal.cancel()
            return None
        return goal.result
