"""One goal of the executor's action: what people have asked of it, and what it tells its client."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from py_trees.behaviour import Behaviour
from saytree_interfaces.action import ExecuteInstruction

from saytree.events import Debugged, Event, Paused, Planned, Replied, Stepped, Ticked, Working
from saytree.result import Reply


class Errand:
    def __init__(self, goal: Any, log: Callable[[str], None]) -> None:
        self.goal = goal
        self.is_stopped = False
        self.is_paused = False
        self.has_ended = False
        self.model_calls, self.plan_s = 0, 0.0
        """What the planner node has spent on it."""
        self.feedback = ExecuteInstruction.Feedback(state="planning")
        self._log = log
        self._root: Behaviour | None = None
        self._is_approved = False
        self._answered = threading.Event()
        self._words: deque[tuple[str, Future[Reply]]] = deque()

    def stop(self) -> None:
        self.is_stopped = True
        self._answered.set()

    def keep_words(self, text: str) -> Future[Reply]:
        """They stay with this goal until its run is there to take them, so that they cannot reach a later one."""
        reply: Future[Reply] = Future()
        self._words.append((text, reply))
        return reply

    def hand_over_words(self, say: Callable[[str], Future[Reply]]) -> None:
        while self._words:
            text, reply = self._words[0]
            say(text).add_done_callback(partial(_pass_on, reply))
            self._words.popleft()

    def end(self) -> None:
        self.has_ended = True
        while self._words:
            text, reply = self._words.popleft()
            reply.set_result(Reply(text, "canceled", "The goal ended before this was acted on."))

    def ask_approval(self, read_back: tuple[str, ...], timeout_s: float) -> bool:
        self.feedback.plan_id = plan_id = secrets.token_hex(3)
        self._log(" ".join(read_back))
        self.tell(f"to run this plan: saytree ros approve {plan_id}", "awaiting_approval", read_back)
        self._answered.wait(timeout_s)
        self.feedback.plan_id = ""
        return self._is_approved and not self.is_stopped

    def answer(self, plan_id: str, is_approved: bool) -> bool:
        """Whether that plan was waiting for it."""
        if not plan_id or plan_id != self.feedback.plan_id or self._answered.is_set():
            return False
        self._is_approved = is_approved
        self._answered.set()
        return True

    def hear(self, event: Event) -> None:
        match event:
            case Ticked():
                self._root = event.root
            case Working():
                self.tell(event.activity)
            case Planned():
                self._root, self.feedback.progress = None, 0.0
                self.tell(event.cause and f"planning again, since {event.cause}", "running", event.read_back)
            case Debugged():
                self.tell(str(event))
            case Paused():
                self.tell("paused" if event.is_paused else "resumed", "paused" if event.is_paused else "running")
            case Replied(reply=reply):
                self.feedback.said, self.feedback.diff = reply.said, list(reply.diff)
                self.tell(reply.message)
                self.feedback.said, self.feedback.diff = "", []
            case Stepped(event=step):
                self.feedback.recoveries += event.is_recovery
                self.feedback.behavior = str(step.step) if step.kind in ("started", "waiting") else ""
                self.feedback.progress = max(self.feedback.progress, self._progress())
                reason = step.failure or step.reason
                self.tell(f"{step.step} {step.kind}" + (f": {reason}" if reason else ""))

    def tell(self, event: str, state: str = "", read_back: tuple[str, ...] = ()) -> None:
        feedback = self.feedback
        feedback.event, feedback.state, feedback.read_back = event, state or feedback.state, list(read_back)
        self.goal.publish_feedback(feedback)
        if event:
            self._log(event)

    def _progress(self) -> float:
        """The share of the tree's leaves that lie before the one last ticked."""
        if self._root is None or (tip := self._root.tip()) is None:
            return 0.0
        leaves = [node for node in self._root.iterate() if not node.children]
        return leaves.index(tip) / len(leaves) if tip in leaves else 0.0


def _pass_on(waiting: Future[Reply], answered: Future[Reply]) -> None:
    waiting.set_result(answered.result())
