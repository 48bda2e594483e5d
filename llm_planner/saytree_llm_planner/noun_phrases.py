"""The structure of a noun phrase: "two of the boxes on the shelf except the red one"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from saytree_llm_planner import words as english
from saytree_llm_planner.words import count_of


@dataclass(frozen=True, slots=True)
class NounPhrase:
    words: tuple[str, ...]
    """Those before any "on" or "except", determiners included."""
    place: tuple[str, ...] = ()
    exceptions: tuple[tuple[str, ...], ...] = ()

    @property
    def count(self) -> int | None:
        """A number before the noun. One after it belongs to a name, as in "table 2"."""
        return 2 if "both" in self.words else next(filter(None, map(count_of, self.words[:-1][:2])), None)

    @property
    def content(self) -> tuple[str, ...]:
        """The words that describe the thing."""
        skipped = english.DETERMINERS | english.PRONOUNS | english.PLACEHOLDERS | english.OTHER | english.LINKING
        skipped |= english.PARTICLES
        numbered = self.words[-1:] == ("one",) and len(self.words) > 1 and self.words[-2] not in skipped
        counting = {word for word in self.words[:-1][:2] if count_of(word)}
        kept = tuple(word for word in self.words if word not in skipped and word not in counting)
        return (*kept, "one") if numbered else kept

    @property
    def is_pronoun(self) -> bool:
        said = set(self.words)
        points = said & english.PRONOUNS or (said and said <= english.PARTICLES)
        return bool(points) and not (self.content or self.place or self.exceptions)

    @property
    def quantity(self) -> Literal["every", "any", "one"]:
        said = set(self.words)
        if said & english.EVERY:
            return "every"
        if said & english.ANY or (self.count and (self.count == 1 or self.words[0] not in english.DEFINITE)):
            return "any"
        plural = any(word.endswith("s") and not word.endswith(("ss", "us", "is")) for word in self.words[-1:])
        return "every" if plural or said & {"them", "these", "those", "rest", "stuff"} else "one"


def parse_noun_phrases(words: Sequence[str]) -> tuple[list[NounPhrase], bool]:
    """The phrases in a list, and whether "or" joins them."""
    listed, excepted = _cut(words, english.EXCEPTING)
    exceptions = tuple(part for part in _split(excepted) if part)
    phrases = [NounPhrase(*_cut(part, english.LOCATIVE), exceptions) for part in _split(listed) if part]
    return phrases or [NounPhrase((), (), exceptions)], "or" in listed


def _cut(words: Sequence[str], marks: frozenset[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    at = next((index for index, word in enumerate(words) if word in marks), len(words))
    after = tuple(words[at + 1 :])
    return tuple(words[:at]), after[1:] if after[:1] == ("from",) and words[at] == "apart" else after


def _split(words: Sequence[str]) -> list[tuple[str, ...]]:
    parts: list[tuple[str, ...]] = [()]
    for word in words:
        if word in english.JOINERS:
            parts.append(())
        else:
            parts[-1] += (word,)
    return parts
