"""Action and service calls as handles. None blocks, none spins a node, and every wait has an end."""

import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient

from saytree_behavior_lib.behavior import Steps, wait
from saytree_behavior_lib.capabilities import Failure
from saytree_robot_bridges.commands import Outcome, canceled, until
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.spinning import build_on

FLICKER_S = 1.0
"""A server can seem absent for a moment while other nodes come and go."""


class Aborted(Failure):
    def __init__(self, cause: str, server: str, result: Any) -> None:
        code = getattr(result, "error_code", 0)
        code = getattr(code, "val", code)
        detail = getattr(result, "error_msg", "") or getattr(result, "error_string", "")
        super().__init__(cause, f"{server} gave up" + (f": {detail}" * bool(detail)) + (f" (code {code})" * bool(code)))
        self.result = result


class _Server:
    def __init__(self, link: Link, kind: str, name: str, is_ready: Callable[[], bool]) -> None:
        self.link = link
        self.name = link.node.resolve_service_name(link.config.qualified(name))
        self.is_ready = is_ready
        self._absence = f"no {kind} server at {self.name}; start it, or correct its name in the robot's file"
        link.needs.append(Need(f"{kind} {self.name}", lambda: "" if is_ready() else self._absence, is_server=True))

    def found(self) -> Steps[None]:
        if not (yield from until(self.is_ready, self.link.config.timeouts.server)):
            raise Failure("no_server", self._absence, recoverable=False)


class Action(_Server):
    def __init__(self, link: Link, kind: Any, name: str, *, stoppable: bool = True) -> None:
        self.client = build_on(link.node, ActionClient, kind, link.config.qualified(name))
        super().__init__(link, "action", name, self.client.server_is_ready)
        if stoppable:
            link.stoppable.add(self.name)

    def call(self, goal: Any, cause: str, on_cancel: Callable[[], None] = lambda: None) -> Steps[Any]:
        """The result. An abort raises `Aborted` with this cause."""
        yield from self.found()
        return (yield from wait(Goal(self, goal, cause, on_cancel)))


class Goal(Outcome[Any]):
    """One goal. Its replies reach no other, however late they come."""

    def __init__(self, action: Action, goal: Any, cause: str, on_cancel: Callable[[], None]) -> None:
        super().__init__()
        self._action = action
        self._link = link = action.link
        self._cause = cause
        self._on_cancel = on_cancel
        self._accepted: Any = None
        self._sent_at = time.monotonic()
        self._missed_at: float | None = None
        self._canceled_at: float | None = None
        link.beat()
        link.spinner.soon(lambda: action.client.send_goal_async(goal).add_done_callback(self._on_answer))

    def done(self) -> bool:
        timeouts, now, name = self._link.config.timeouts, time.monotonic(), self._action.name
        if self.outcome is not None:
            return True
        self._missed_at = None if self._action.is_ready() else self._missed_at or now
        if self._missed_at and now - self._missed_at > FLICKER_S:
            self._give_up(f"{name} went away in mid-goal")
        elif self._canceled_at is not None and now - self._canceled_at > timeouts.stop:
            self._give_up(f"{name} did not stop within {timeouts.stop:g} s of the cancel")
        elif self._accepted is None and now - self._sent_at > timeouts.server:
            self._give_up(f"{name} did not answer a goal within {timeouts.server:g} s")
        return self.outcome is not None

    def cancel(self) -> None:
        if self.outcome is None and self._canceled_at is None:
            self._canceled_at = time.monotonic()
            self._link.spinner.soon(self._send_cancel)

    def _give_up(self, what: str) -> None:
        self.cancel()
        message = f"{what}, so the robot may still be moving"
        self._end(Failure("unstoppable", message, recoverable=False))
        self._link.interlock.trip(message)

    def _send_cancel(self) -> None:
        if self._accepted is not None:
            self._accepted.cancel_goal_async()
            self._on_cancel()

    def _on_answer(self, answer: Any) -> None:
        if not answer.result().accepted:
            self._end(Failure("rejected", f"{self._action.name} rejected the goal"))
            return
        self._accepted = answer.result()
        self._accepted.get_result_async().add_done_callback(self._on_result)
        if self._canceled_at is not None:
            self._send_cancel()

    def _on_result(self, reply: Any) -> None:
        status, result, name = reply.result().status, reply.result().result, self._action.name
        if self._canceled_at is not None:
            self._end(canceled())
        elif status == GoalStatus.STATUS_SUCCEEDED:
            self._end((result,))
        elif status == GoalStatus.STATUS_CANCELED:
            self._link.interlock.trip(message := f"someone else canceled the goal at {name}")
            self._end(Failure("stopped", message, recoverable=False))
        else:
            self._end(Aborted(self._cause, name, result))

    def _end(self, outcome: tuple[Any] | Failure) -> None:
        self.outcome = self.outcome or outcome
        self._link.wake()


class Service(_Server):
    def __init__(self, link: Link, kind: Any, name: str) -> None:
        self.client = link.node.create_client(kind, link.config.qualified(name))
        super().__init__(link, "service", name, self.client.service_is_ready)

    def call(self, request: Any, timeout_s: float | None = None) -> Steps[Any]:
        yield from self.found()
        return (yield from self.reply(self.client.call_async(request), timeout_s))

    def reply(self, future: Any, timeout_s: float | None = None) -> Steps[Any]:
        return (yield from wait(Reply(self, future, timeout_s or self.link.config.timeouts.server)))


class Reply(Outcome[Any]):
    """A request cannot be taken back, so a canceled one is done only when it is answered or overdue."""

    def __init__(self, service: Service, future: Any, timeout_s: float) -> None:
        super().__init__()
        self._future = future
        self._deadline = time.monotonic() + timeout_s
        self._silence = f"{service.name} did not answer within {timeout_s:g} s"
        future.add_done_callback(service.link.wake)

    def done(self) -> bool:
        if self.outcome is None and self._future.done():
            self.outcome = (self._future.result(),)
        elif self.outcome is None and time.monotonic() > self._deadline:
            self._future.cancel()
            self.outcome = Failure("no_answer", self._silence, recoverable=False)
        return self.outcome is not None

    def cancel(self) -> None:
        pass
