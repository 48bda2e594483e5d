"""What waits for a person's yes."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

from saytree.console.chat import Chat
from saytree_behavior_lib.errors import Refusal


@dataclass(frozen=True, slots=True)
class _Offer:
    ticket: str
    entry: int
    settle: Callable[[bool], None]


class Offers:
    """One at a time. Its ticket is random and good for one answer, so a yes fits nothing but what was shown with it."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._open: _Offer | None = None
        self._lock = Lock()

    @property
    def is_open(self) -> bool:
        return self._open is not None

    def make(self, entry: int, settle: Callable[[bool], None]) -> None:
        """Put buttons on an entry of the chat. `settle` is told whether it is approved."""
        with self._lock:
            self._close("replaced")
            self._open = _Offer(secrets.token_urlsafe(12), entry, settle)
            self._chat.change(entry, ticket=self._open.ticket)

    def answer(self, ticket: str, is_approved: bool) -> None:
        with self._lock:
            if (offer := self._open) is None or offer.ticket != ticket:
                raise Refusal("That is not on offer: it has been answered, replaced or withdrawn.")
            self._close("approved" if is_approved else "discarded")
        try:
            offer.settle(is_approved)
        except Refusal:
            self._chat.change(offer.entry, outcome="withdrawn")
            raise

    def withdraw(self, outcome: str) -> None:
        with self._lock:
            self._close(outcome)

    def _close(self, outcome: str) -> None:
        if self._open:
            self._chat.change(self._open.entry, ticket=None, outcome=outcome)
        self._open = None
