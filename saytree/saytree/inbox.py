"""What a person says to a robot at work, on its way to the run. The model reads it on another thread."""

import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from saytree.controls import Controls
from saytree.result import Reply
from saytree_behavior_lib.errors import SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula
from saytree_llm_planner.background import in_background
from saytree_llm_planner.words import tokens, word_set

MAX_WAITING = 100
SIMULATED_TICK_S = 0.02
"""How long a simulated tick waits for the model. Flat out, a simulator would starve it."""
ORDER_REPLIES = {"stop": "Stopping.", "pause": "Paused. Say resume to go on.", "resume": "Going on."}
TOO_EARLY = "That was said before the change was shown. Apply it? Say yes or no."
TOO_LATE = "The run ended before this was acted on."

_URGENT = {
    "stop": {"stop", "halt", "abort", "freeze", "estop"},
    "pause": {"pause", "wait", "hold", "hang"},
    "resume": {"resume", "continue", "carry", "proceed", "go", "unpause"},
}
_PADDING = word_set(
    "please now right there immediately at once emergency e robot hey ok okay it everything the job work working "
    "painting moving driving on ahead a moment second minute sec for you can could just"
)
_ALARM = word_set("no wait hold hang whoa woah oh ah hey careful watch look out")
_YES = word_set("yes y yeah yep approve approved confirm confirmed")
_NO = word_set("no n nope cancel discard reject")


def urgent_order(text: str) -> str | None:
    """Stop, pause or resume, recognised by code. A stop or a pause counts even with more said after it."""
    clauses = [set(tokens(clause)) - _PADDING for clause in re.split(r"[.,;:!?]", text)]
    said = [clause for clause in clauses if clause]
    gist = next((clause - _ALARM for clause in said if clause - _ALARM), None)
    if gist and gist <= _URGENT["stop"]:
        return "stop"
    # "Wait, skip 5" is a correction, and "continue, but ..." has a condition that must be read first.
    if said[:1] == [{"pause"}]:
        return "pause"
    return next((order for order, signs in _URGENT.items() if said and all(each <= signs for each in said)), None)


def consent(text: str) -> bool | None:
    """Whether the words are a plain yes or a plain no. None if they are neither."""
    words = {word for word in tokens(text) if word.isalnum()}
    is_polite_yes = words & {"ok", "okay", "do"}
    words -= {"please", "ok", "okay", "thanks", "it", "do"}
    if words <= _YES and (words or is_polite_yes) and "?" not in text:
        return True
    return False if words and words <= _NO else None


def outlives_a_run(text: str) -> bool:
    """Whether unanswered words are heard again on a resume. An order, a yes or a no was meant for its moment."""
    return urgent_order(text) is None and consent(text) is None


@dataclass
class Words:
    id: int
    text: str
    after: Formula | None = None
    reply: Future[Reply] = field(default_factory=Future)
    error: SaytreeError | None = None
    model_s: float = 0.0
    is_live: bool = False
    """Whether they were said in mid-run, and not scripted, so that their speaker is there to answer a question."""
    said_at: float = field(default_factory=time.monotonic)

    def precedes(self, shown_at: float) -> bool:
        """A stray "ok", said while the model was still reading, must not approve what nobody has seen."""
        return self.is_live and self.said_at < shown_at

    @property
    def order(self) -> str | None:
        return urgent_order(self.text)

    @property
    def needs_model(self) -> bool:
        return not self.order


class Inbox[Said: Words]:
    """`hear` may be called from any thread, and the rest from the one that ticks."""

    def __init__(self, controls: Controls, load_model: Callable[[], object]) -> None:
        self._controls = controls
        self._load_model = load_model
        self._scripted: list[Said] = []
        self._queue: deque[Said] = deque()
        self._reading: tuple[Said, Future[None]] | None = None

    @property
    def needs_model(self) -> bool:
        return any(words.needs_model for words in (*self._queue, *self._scripted))

    def hear(self, words: Said) -> Future[Reply]:
        if words.after is not None:
            self._scripted.append(words)
        elif len(self._queue) < MAX_WAITING or words.order:
            self._enqueue(words)
        else:
            words.reply.set_result(Reply(words.text, "refused", f"{MAX_WAITING} sentences are already waiting."))
        return words.reply

    def is_pending(self, facts: Facts) -> bool:
        """Whether something has been said that is not yet answered."""
        for words in [each for each in self._scripted if each.after is not None and facts.holds(each.after)]:
            self._scripted.remove(words)
            self._enqueue(words)
        return bool(self._queue or self._reading)

    def next_ready(
        self, take_in: Callable[[Said], Callable[[], None]], is_answer: Callable[[str], bool], patience_s: float
    ) -> Said | None:
        """The next words that need no more of the model. `is_answer` spots those that need none at all.

        `take_in` is called on this thread, and gives the work to do on the other.
        """
        if self._reading is None and self._queue:
            words = self._queue.popleft()
            if words.order or is_answer(words.text):
                return words
            work = take_in(words)
            self._reading = words, in_background(lambda: self._read(words, work))
        if self._reading is None or not wait([self._reading[1]], patience_s).done:
            return None
        (words, outcome), self._reading = self._reading, None
        if error := outcome.exception():
            words.error = error if isinstance(error, SaytreeError) else SaytreeError(f"{type(error).__name__}: {error}")
        return words

    def abandon(self) -> list[Said]:
        """All that is still unanswered."""
        left = [self._reading[0]] if self._reading else []
        self._reading = None
        while self._queue:
            left.append(self._queue.popleft())
        while self._scripted:
            left.append(self._scripted.pop(0))
        return left

    def _enqueue(self, words: Said) -> None:
        self._queue.append(words)
        if words.order == "stop":
            self._controls.stopped = True
        elif words.order:
            self._controls.paused = words.order == "pause"

    def _read(self, words: Said, work: Callable[[], None]) -> None:
        if words.needs_model:
            self._load_model()
        started = time.perf_counter()
        try:
            work()
        finally:
            words.model_s = time.perf_counter() - started
