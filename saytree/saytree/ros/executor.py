"""The executor node: one robot, the action that gives it work, and the services that control it."""

import json
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from saytree_interfaces.action import ExecuteInstruction
from saytree_interfaces.srv import Approve
from std_srvs.srv import Trigger

from saytree.events import AgendaSet, Event, Planned, Stepped, Ticked
from saytree.execution import STOPPING_TIME_S
from saytree.inbox import urgent_order
from saytree.loading import load_domain
from saytree.mission import Mission
from saytree.platforms import open_platform
from saytree.result import STOPPED, Reply, Result
from saytree.ros.diagnostics import Diagnostics
from saytree.ros.errand import Errand
from saytree.ros.hardware import bridged_platform, require_ready
from saytree.ros.introspection import introspection
from saytree.ros.markers import Markers
from saytree.ros.process import Process, run_node
from saytree.ros.remote_planner import RemotePlanner
from saytree.ros.settings import options_from
from saytree.ros.speech import Speech
from saytree.ros.wire import plan_from
from saytree_behavior_lib.capabilities import Clock, Failure
from saytree_behavior_lib.errors import InputError, Question, Refusal, SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_robot_bridges.config import load_config
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.serving import Ending, ThreadedServer
from saytree_tree_engine.plan import Plan, plan_tree

STATUS_PERIOD_S = 1.0


class _AttentiveClock:
    """Hands stop, pause and words to the mission between two ticks, so that none can land on a later goal."""

    def __init__(self, clock: Clock, after_advance: Callable[[], None]) -> None:
        self.now = clock.now
        self._clock = clock
        self._after_advance = after_advance

    def advance(self) -> None:
        self._clock.advance()
        self._after_advance()


class Executor:
    def __init__(self, process: Process) -> None:
        node, self._values = process.node, process.parameters()
        options = options_from(self._values)
        self._log = node.get_logger()
        self._errand: Errand | None = None
        self._is_closing = False
        self._lock = threading.Lock()
        self._link: Link | None = None
        if options.dry_run or (options.is_simulated and not self._values["bridges"]):
            platform = open_platform(options, load_domain(options))
        else:
            file = self._values["bridges"] if options.is_simulated else options.robot_name
            self._link = Link(load_config(Path(file)), process.spinner, node)
            platform = replace(bridged_platform(self._link, load_domain(options)), is_hardware=not options.is_simulated)
        platform = replace(platform, clock=_AttentiveClock(platform.clock, self._attend))
        self._mission = Mission(options, self._hear, platform, self._ask_planner)
        self._planner = RemotePlanner(process.spinner, node, self._values["planner_timeout_s"])
        self._markers = Markers(node, self._mission, self._link.config.frames.map if self._link else "map")
        self._diagnostics = Diagnostics(node, self._link, self._planner)
        self._introspection = introspection(process.spinner, node)
        self._last: Result | None = None
        node.create_service(Approve, "~/approve", partial(_respond, self._approve))
        self._orders = {"pause": self._pause, "resume": self._resume, "stop": self._stop}
        for name, handler in self._orders.items():
            node.create_service(Trigger, f"~/{name}", partial(_respond, handler))
        Speech(node, self._say)
        self._server = ThreadedServer(node, ExecuteInstruction, "~/execute_instruction", self._serve, self._cancel)
        self._log.info(f"ready for goals at {node.resolve_service_name('~/execute_instruction')}")

    def report(self) -> None:
        errand = self._errand
        self._diagnostics.publish(errand and errand.feedback, self._last)
        if self._introspection:
            self._introspection.repeat()

    def close(self) -> None:
        with self._lock:
            self._is_closing = True
        self._stop(None)
        self._server.drain(2 * STOPPING_TIME_S)
        self._mission.close()

    def _serve(self, goal: Any) -> Ending:
        # ROS gives a rejection no words, so a goal is accepted in order to be told why it is refused.
        with self._lock:
            if self._errand or self._is_closing:
                why = "the executor is shutting down" if self._is_closing else "the robot is busy with another goal"
                return _ending(Result("refused", f"{why}; wait for it to end, or stop it"))
            errand = self._errand = Errand(goal, self._log.info)
            if getattr(goal, "is_called_off", False):
                errand.stop()
        try:
            result = self._carry_out(errand)
        except SaytreeError as error:
            result = _STOPPED if errand.is_stopped else Result.of_error(error)
        except Exception as error:  # the client must hear of it, and the node must live to take the next goal
            result = Result("failed", str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}")
        finally:
            if self._link:
                self._link.halt()
            with self._lock:
                self._errand = None
            errand.end()
        if not goal.request.job:
            result = replace(result, model_calls=errand.model_calls, plan_s=errand.plan_s)
        self._last = result
        self._log.info(f"{result.status} {result.message}")
        return _ending(result)

    def _carry_out(self, errand: Errand) -> Result:
        request, mission = errand.goal.request, self._mission
        if [bool(request.instruction), bool(request.goal or request.tree), request.job].count(True) != 1:
            raise InputError("give an instruction, or else a goal, a tree or both, or else the job")
        errand.tell("")
        if self._link:
            require_ready(self._link, lambda: errand.is_stopped)
        if request.job:
            if mission.options.job is None:
                raise InputError("this executor was started with no job")
            return self._execute(None, errand)
        return self._execute(self._plan(request), errand)

    def _ask_planner(self, words: str, facts: Facts) -> Plan:
        errand, mission = self._errand, self._mission
        if errand is None or (reply := self._planner.ask(words, mission.domain, facts, errand)) is None:
            raise SaytreeError(STOPPED)
        errand.model_calls += reply.model_calls
        errand.plan_s += reply.plan_s
        if reply.status != "succeeded":
            declined = {"refused": Refusal, "question": Question}.get(reply.status, SaytreeError)
            raise declined(reply.message or "the planner failed; see its log")
        return plan_from(reply, mission.domain, facts, recovery=mission.options.recovery)

    def _plan(self, request: Any) -> Plan:
        mission = self._mission
        if not request.tree:
            return mission.plan(request.instruction or None, goal=request.goal or None)
        goal = mission.domain.formula(request.goal, "the goal") if request.goal else None
        return plan_tree(mission.domain, mission.facts, request.tree.encode(), "the tree", goal)

    def _execute(self, plan: Plan | None, errand: Errand) -> Result:
        """With no plan, what is left of the job."""
        if errand.is_stopped:
            return _STOPPED
        approve = partial(errand.ask_approval, timeout_s=self._values["approval_timeout_s"])
        result = self._mission.execute(plan, approve) if plan else self._mission.run(approve=approve)
        if result.status == "succeeded":
            errand.feedback.progress = 1.0
            errand.tell("")
        return _STOPPED if result.status == "question" and errand.is_stopped else result

    def _hear(self, event: Event) -> None:
        if self._errand:
            self._errand.hear(event)
        if isinstance(event, Planned) and not event.is_job:
            self._attend()  # what was said during the planning comes before the first step
        elif isinstance(event, Planned):
            self._obey()
        elif isinstance(event, Stepped) and event.event.kind != "started":
            self._markers.publish()
        elif isinstance(event, AgendaSet):
            self._attend()
        elif isinstance(event, Ticked):
            self._attend()
            if self._introspection:
                self._introspection.show(event.root, self._mission.facts)

    def _attend(self) -> None:
        if errand := self._errand:
            errand.hand_over_words(self._mission.say)
        self._obey()

    def _obey(self) -> None:
        """The errand's flags are the only ones that count, so spoken orders set them too."""
        if errand := self._errand:
            (self._mission.pause if errand.is_paused else self._mission.resume)()
            if errand.is_stopped:
                self._mission.stop()

    def _cancel(self, goal: Any) -> None:
        with self._lock:
            goal.is_called_off = True  # for a goal whose thread has not begun
            if self._errand and self._errand.goal == goal:
                self._stop(None)

    def _say(self, text: str) -> Reply | Future[Reply]:
        with self._lock:
            errand = self._errand
            # An executor that has a job takes words for nothing else.
            hearer = errand if errand and errand.goal.request.job == bool(self._mission.job) else None
            if order := urgent_order(text):
                is_obeyed, message = self._orders[order](None)
                if is_obeyed and hearer:
                    hearer.keep_words(text)  # for the journal and the feedback
                return Reply(text, "succeeded" if is_obeyed else "refused", message)
            if hearer and not hearer.feedback.plan_id:
                self._wake()
                return hearer.keep_words(text)
        if hearer:
            why = f"The plan is waiting for `saytree ros approve {hearer.feedback.plan_id}`; speak after that"
        elif self._mission.job:
            why = "The job is not running; start it with `saytree ros send --start-job`"
        else:
            why = "Nothing is running; an instruction goes to `saytree ros send`"
        return Reply(text, "refused", f"{why}. These words were not kept.")

    def _stop(self, request: Any) -> tuple[bool, str]:
        if (errand := self._errand) is None:
            return True, "nothing is running"
        errand.stop()
        self._wake()
        return True, "stopping"

    def _pause(self, request: Any) -> tuple[bool, str]:
        if (errand := self._errand) is None:
            return False, "nothing is running"
        errand.is_paused = True
        self._wake()
        return True, "pausing"

    def _resume(self, request: Any) -> tuple[bool, str]:
        if self._link and self._link.interlock.reason:
            obstacle = self._link.interlock.release()
            return not obstacle, obstacle or "the robot may move again"
        if (errand := self._errand) is None or not errand.is_paused:
            return False, "nothing is paused or stopped"
        errand.is_paused = False
        return True, "resuming"

    def _approve(self, request: Any) -> tuple[bool, str]:
        if (errand := self._errand) and errand.answer(request.plan_id, request.approve):
            return True, "approved" if request.approve else "declined"
        return False, f"no plan {request.plan_id!r} is waiting for approval"

    def _wake(self) -> None:
        if self._link:
            self._link.wake()


_STOPPED = Result("canceled", STOPPED)


def _respond(handler: Callable[[Any], tuple[bool, str]], request: Any, response: Any) -> Any:
    response.success, response.message = handler(request)
    return response


def _ending(result: Result) -> Ending:
    succeeded = result.status == "succeeded"
    fields = {"message": result.message, "status": result.status, "json": json.dumps(result.as_json())}
    return succeeded, ExecuteInstruction.Result(success=succeeded, **fields)


def _serve(process: Process) -> None:
    executor = Executor(process)
    try:
        process.wait(STATUS_PERIOD_S, executor.report)
    finally:
        executor.close()


def main() -> int:
    return run_node("saytree", _serve)


if __name__ == "__main__":
    sys.exit(main())
