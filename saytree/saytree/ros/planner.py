"""The planner node: an instruction and a robot's tags in, a verified tree out."""

import sys
import threading
import time
from typing import Any

from saytree_interfaces.action import PlanInstruction

from saytree.events import Event, Working
from saytree.options import Options
from saytree.planning import Planning
from saytree.result import Result
from saytree.ros.process import Process, run_node
from saytree.ros.settings import options_from
from saytree.ros.wire import PLAN_ACTION, domain_from, facts_from, plan_fields
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import SaytreeError
from saytree_llm_planner.instruction import clean_instruction
from saytree_robot_bridges.serving import Ending, ThreadedServer

FEEDBACK_PERIOD_S = 1.0


class Planner:
    """The model loads with the first instruction, and stays for as long as the library and the world are the same."""

    def __init__(self, node: Any, options: Options) -> None:
        self._options = options
        self._turn = threading.Lock()
        self._known: tuple[tuple[str, str], Domain, Planning] | None = None
        self._goal: Any = None
        self._reported = ("", 0.0)
        ThreadedServer(node, PlanInstruction, PLAN_ACTION, self._serve)

    def close(self) -> None:
        if self._known:
            self._known[2].close()
        self._known = None

    def _serve(self, goal: Any) -> Ending:
        result = PlanInstruction.Result(status="succeeded")
        with self._turn:
            self._goal = goal
            try:
                if not goal.is_cancel_requested:
                    self._plan(goal.request, result)
            except SaytreeError as error:
                result.status, result.message = Result.of_error(error).status, str(error)
        return bool(result.xml), result

    def _plan(self, request: Any, result: Any) -> None:
        words, key = clean_instruction(request.instruction), (request.library, request.world)
        if self._known is None or self._known[0] != key:
            domain = domain_from(request)
            self.close()
            self._known = key, domain, Planning(self._options, domain, self._report)
        _, domain, planning = self._known
        calls_before, planner = planning.model_calls, planning.planner()
        self._report(Working("Planning", None))
        started = time.perf_counter()
        try:
            plan = planner.plan(words, facts_from(request, domain))
        finally:
            result.model_calls, result.plan_s = planning.model_calls - calls_before, time.perf_counter() - started
        if plan.verdict.status == "rejected":
            raise SaytreeError(f"the tree is rejected: {plan.verdict}")
        for name, value in plan_fields(plan).items():
            setattr(result, name, value)

    def _report(self, event: Event) -> None:
        activity, due = self._reported
        if isinstance(event, Working) and (event.activity != activity or time.monotonic() > due):
            self._reported = event.activity, time.monotonic() + FEEDBACK_PERIOD_S
            share = "" if event.share_done is None else f" {event.share_done:.0%}"
            self._goal.publish_feedback(PlanInstruction.Feedback(activity=event.activity + share))


def _serve(process: Process) -> None:
    planner = Planner(process.node, options_from(process.parameters()))
    try:
        process.wait()
    finally:
        planner.close()


def main() -> int:
    return run_node("saytree_planner", _serve)


if __name__ == "__main__":
    sys.exit(main())
