"""What the planners need of a language model."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from saytree_behavior_lib.errors import SaytreeError

Progress = Callable[[str, float | None], None]
"""Told what long work is under way, and the share of it that is done if that is known."""


class ModelError(SaytreeError):
    """The model could not be fetched, started or reached, or its reply was of no use."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """The part of a conversation that stays the same from one request to the next, so that a server can cache it."""

    system: str
    examples: tuple[tuple[str, str], ...] = ()
    is_pattern: bool = False
    """Whether every example and reply is one line. The local model then needs no chat markers, which cost 0.3 s."""


def gbnf_text(text: str) -> str:
    """A literal in a grammar."""
    return json.dumps(text, ensure_ascii=False)


class Model(Protocol):
    calls: int
    outages: int
    """Requests that got no reply from the model, which says nothing of how well it reads."""
    obeys_grammars: bool

    def prepare(self, prompt: Prompt) -> None:
        """Get ready to answer quickly under this prompt."""

    def complete(self, prompt: Prompt, *turns: str, max_tokens: int, grammar: str | None = None) -> str:
        """The reply to `turns`, which alternate between the person and the model. A server may ignore `grammar`."""

    def agreement(self, prompt: Prompt, question: str) -> float:
        """How likely the model is to answer yes, from 0 to 1. Only 0 or 1 where a server gives no probabilities."""

    def shortlist(self, phrase: str, texts: Sequence[str]) -> list[int]:
        """The texts nearest to the phrase, best first: as many as are worth this model's time to choose among."""

    def close(self) -> None: ...
