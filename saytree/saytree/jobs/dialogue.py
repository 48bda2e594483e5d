"""What the supervisor says, on its way to the job, where the model reads it as edits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from saytree.controls import Controls
from saytree.inbox import Inbox, Words
from saytree.jobs.places import Focus
from saytree_llm_planner.jobs.amendments import AmendmentReader, Exchange
from saytree_llm_planner.jobs.edits import Edit


@dataclass
class Utterance(Words):
    focus: Focus = field(default_factory=Focus)
    edits: tuple[Edit, ...] = ()

    @property
    def order(self) -> str | None:
        return None if self.edits else super().order

    @property
    def needs_model(self) -> bool:
        return not self.edits and super().needs_model


class Dialogue(Inbox[Utterance]):
    def __init__(self, controls: Controls, reader: Callable[[], AmendmentReader]) -> None:
        super().__init__(controls, reader)
        self.last_exchange: Exchange | None = None
        self._reader = reader

    def next_ready(
        self, take_in: Callable[[Utterance], Callable[[], None]], is_answer: Callable[[str], bool], patience_s: float
    ) -> Utterance | None:
        return super().next_ready(lambda said: partial(self.read, said, take_in(said)), is_answer, patience_s)

    def read(self, utterance: Utterance, verify: Callable[[], None]) -> None:
        utterance.edits = utterance.edits or self._reader().read(utterance.text, self.last_exchange)
        verify()
