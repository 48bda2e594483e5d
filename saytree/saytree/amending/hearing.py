"""What is said to a mission that has no job. It is journalled, and kept until a plan runs."""

from concurrent.futures import Future
from itertools import count

from saytree.amending.plan_run import Instruction, Setting
from saytree.events import Heard
from saytree.inbox import TOO_LATE, outlives_a_run
from saytree.result import Reply
from saytree.runs.history import History
from saytree_llm_planner.instruction import clean_instruction


class Hearing:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._ids = count(1)
        self._unjournalled: list[Heard] = []
        self._is_running = False
        self.is_spoken_to = False
        """Whether words wait that were said since the mission was opened."""

    def say(self, text: str, after: str | None) -> Future[Reply]:
        self.is_spoken_to = True
        return self._hear(Heard(next(self._ids), clean_instruction(text), after))

    def take_up(self, history: History) -> None:
        """Go on from a journal, with all that was said and not yet answered."""
        self._ids = count(len(history.timeline) + 1 + max(history.unanswered, default=0))
        for number, heard in history.unanswered.items():
            if outlives_a_run(heard["text"]):
                self._hear(Heard(number, heard["text"], heard["after"]))

    def begin(self) -> list[Heard]:
        """A plan is about to run. Gives what was said beforehand; later words are emitted as they come."""
        early, self._unjournalled, self._is_running = self._unjournalled, [], True
        return early

    def end(self) -> None:
        """Words that were meant for one plan never reach the next."""
        self._unjournalled, self._is_running, self.is_spoken_to = [], False, False
        for words in self._setting.inbox.abandon():
            words.reply.set_result(Reply(words.text, "canceled", TOO_LATE))

    def _hear(self, heard: Heard) -> Future[Reply]:
        after = None if heard.after is None else self._setting.domain.formula(heard.after, f"after {heard.after!r}")
        words = Instruction(heard.id, heard.text, after, is_live=self._is_running and after is None)
        if words.order and after is None:
            return self._setting.inbox.hear(words)  # a stop waits for nothing, not even the disk
        (self._setting.listener if self._is_running else self._unjournalled.append)(heard)
        return self._setting.inbox.hear(words)
