"""What the supervisor says, on its way to the job. The model works on another thread, one sentence at a time."""

import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from saytree.controls import Controls
from saytree.jobs.places import Focus
from saytree.result import Reply
from saytree_behavior_lib.errors import SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula
from saytree_llm_planner.background import in_background
from saytree_llm_planner.jobs.amendments import AmendmentReader, Exchange
from saytree_llm_planner.jobs.edits import Edit
from saytree_llm_planner.words import tokens, word_set

MAX_WAITING = 100

_URGENT = {
    "stop": {"stop", "halt", "abort", "freeze", "estop"},
    "pause": {"pause", "wait", "hold", "hang"},
    "resume": {"resume", "continue", "carry", "proceed", "go", "unpause"},
}
_PADDING = word_set(
    "please now right there immediately at once emergency e robot hey ok okay it everything the job work working "
    "painting moving driving on ahead a moment second minute sec for you can could just"
)


def urgent_order(text: str) -> str | None:
    """Stop, pause or resume, recognised by code. A stop or a pause counts even with more said after it."""
    clauses = [set(tokens(clause)) - _PADDING for clause in re.split(r"[.,;:!?]", text)]
    said = [clause for clause in clauses if clause]
    if said and said[0] <= _URGENT["stop"]:
        return "stop"
    # "Wait, skip 5" is a correction, and "continue, but ..." has a condition that must be read first.
    if said[:1] == [{"pause"}]:
        return "pause"
    return next((order for order, signs in _URGENT.items() if said and all(each <= signs for each in said)), None)


@dataclass
class Utterance:
    id: int
    text: str
    after: Formula | None = None
    reply: Future[Reply] = field(default_factory=Future)
    focus: Focus = field(default_factory=Focus)
    edits: tuple[Edit, ...] = ()
    error: SaytreeError | None = None
    model_s: float = 0.0

    @property
    def order(self) -> str | None:
        return None if self.edits else urgent_order(self.text)


class Dialogue:
    """`hear` may be called from any thread, and the rest from the one that ticks."""

    def __init__(self, controls: Controls, reader: Callable[[], AmendmentReader]) -> None:
        self.last_exchange: Exchange | None = None
        self._controls = controls
        self._reader = reader
        self._scripted: list[Utterance] = []
        self._queue: deque[Utterance] = deque()
        self._reading: Future[Utterance] | None = None
        self._unanswered: list[Utterance] = []

    @property
    def needs_model(self) -> bool:
        return any(not (each.order or each.edits) for each in (*self._queue, *self._scripted))

    def hear(self, utterance: Utterance) -> Future[Reply]:
        if utterance.after is not None:
            self._scripted.append(utterance)
        elif len(self._queue) < MAX_WAITING or utterance.order:
            self._enqueue(utterance)
        else:
            utterance.reply.set_result(
                Reply(utterance.text, "refused", f"{MAX_WAITING} sentences are already waiting.")
            )
        return utterance.reply

    def is_pending(self, facts: Facts) -> bool:
        """Whether something has been said that is not yet answered."""
        for utterance in [each for each in self._scripted if each.after is not None and facts.holds(each.after)]:
            self._scripted.remove(utterance)
            self._enqueue(utterance)
        return bool(self._queue or self._reading)

    def next_ready(
        self, take_in: Callable[[Utterance], Callable[[], None]], is_answer: Callable[[str], bool], patience_s: float
    ) -> Utterance | None:
        """The next utterance that needs no more of the model. `is_answer` spots those that need none at all."""
        if self._reading is None and self._queue:
            utterance = self._queue.popleft()
            if utterance.order or (not utterance.edits and is_answer(utterance.text)):
                return utterance
            verify = take_in(utterance)
            self._reading = in_background(lambda: self._read(utterance, verify))
            self._unanswered = [utterance]
        if self._reading is None or not wait([self._reading], patience_s).done:
            return None
        reading, self._reading = self._reading, None
        return reading.result()

    def abandon(self) -> list[Utterance]:
        """All that is still unanswered."""
        left = [*(self._unanswered if self._reading else []), *self._queue, *self._scripted]
        self._reading, self._scripted = None, []
        self._queue.clear()
        return left

    def _enqueue(self, utterance: Utterance) -> None:
        self._queue.append(utterance)
        if utterance.order == "stop":
            self._controls.stopped = True
        elif utterance.order:
            self._controls.paused = utterance.order == "pause"

    def _read(self, utterance: Utterance, verify: Callable[[], None]) -> Utterance:
        started = time.perf_counter()
        try:
            if not utterance.edits:
                reader = self._reader()
                started = time.perf_counter()
                utterance.edits = reader.read(utterance.text, self.last_exchange)
            verify()
        except SaytreeError as error:
            utterance.error = error
        utterance.model_s = time.perf_counter() - started
        return utterance
