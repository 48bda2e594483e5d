"""The structure of a noun phrase: "two of the boxes on the shelf except the red one"."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words, position, words_in
from saytree_llm_planner.intent.thesaurus import PEOPLE
from saytree_llm_planner.words import SINGULAR_IN_S, count_of, word_set

_EXCEPTION = re.compile(
    r"\b(?:(?:that|which) (?:is|are|do|does) not(?: have| contain| need| use)?"
    r"|(?:with|(?:that|which) (?:has|have|contains?)) no"
    r"|but not|except(?: for)?|other than|apart from|besides|excluding|without|but|not)\b"
)
_LACKING = re.compile(r"\bnon (\w+)|\b(\w+) free\b")
_NO_PHRASE = english.MANNERS | english.PARTICLES | {"different"}
_QUALIFYING = word_set("for to that which with")


@dataclass(frozen=True, slots=True)
class NounPhrase:
    words: Words
    """Those before any "on" or "except", determiners included."""
    place: Words = ()
    exceptions: tuple[Words, ...] = ()

    def __str__(self) -> str:
        place = ("at", *self.place) if self.place else ()
        return english.text_of((*self.words, *place, *(w for each in self.exceptions for w in ("but", "not", *each))))

    @property
    def head(self) -> Words:
        """The words up to any "for …" or "with …"."""
        return self.words[: position(self.words, _QUALIFYING, 1)]

    @property
    def count(self) -> int | None:
        """A number before the noun. One after it belongs to a name, as in "table 2"."""
        if {"both", "couple"} & {*self.words}:
            return 2
        return next(filter(None, map(count_of, self._leading)), None)

    @property
    def _leading(self) -> Words:
        skipped = english.DETERMINERS | english.OTHER | {"of"}
        first = next((at for at, word in enumerate(self.words) if word not in skipped), len(self.words))
        is_alone = first == len(self.words) - 1 and first > 0 and self.words[first] != "one"
        is_alone = is_alone and not (self.words[first - 1] == "the" and self.words[first].isdecimal())  # "not the 13"
        is_measure = "".join(self.words[first : first + 1]).isdecimal() and not self.is_plural  # "the 13 mm wrench"
        return self.words[first : first + 1] if (first < len(self.words) - 1 and not is_measure) or is_alone else ()

    @property
    def content(self) -> Words:
        """The words that describe the thing."""
        counting = {word for word in self._leading if count_of(word)} | {"couple"}
        modifiers = {word for before, word in pairwise(self.words[:-1]) if before == "the"} & english.PARTICLES
        skipped = (english.FUNCTION_WORDS - modifiers) | counting
        return tuple(word for word in self.words if word not in skipped)

    @property
    def is_vague(self) -> bool:
        """Whether it has no noun of its own, as "something to drink" and "the red one" have not."""
        return bool(english.PLACEHOLDERS & {*self.head}) or not self.content

    @property
    def is_pronoun(self) -> bool:
        points = (english.PRONOUNS | {"there"}) & {*self.words} and not (english.OTHER | english.ANY) & {*self.words}
        return bool(points) and not (self.content or self.place or self.exceptions)

    @property
    def quantity(self) -> Literal["every", "any", "one", "bare"]:
        said, first = {*self.head}, "".join(self.words[:1])
        if said & english.EVERY or (
            first == "any" and self.place and self.is_plural and not self.count and "of" not in said
        ):
            return "every"
        if first in english.ANY or (self.count and (self.count == 1 or first not in english.DEFINITE)):
            return "any"
        if first not in english.DEFINITE | english.OTHER:
            return "bare"
        return "every" if self.is_plural else "one"

    @property
    def is_plural(self) -> bool:
        plural = any(
            word.endswith("s") and not word.endswith(("ss", "us", "is")) for word in {*self.head[-1:]} - SINGULAR_IN_S
        )
        return plural or bool({*self.words} & {"them", "these", "those", "rest", "stuff"})


def parse_noun_phrases(words: Words) -> tuple[list[NounPhrase], bool]:
    """The phrases in a list, and whether "or" joins them."""
    text = " ".join(words)
    lacking = [(found[1] or found[2],) for found in _LACKING.finditer(text)]
    listed, *excepted = (words_in(part) for part in _EXCEPTION.split(_LACKING.sub("", text)))
    exceptions = (*lacking, *(part for each in excepted for part in _split(each)))
    phrases = [_placed(part, exceptions) for part in _split(listed) if not {*part} <= _NO_PHRASE]
    return phrases or [NounPhrase((), (), exceptions)], "or" in listed


def _placed(words: Words, exceptions: tuple[Words, ...]) -> NounPhrase:
    while words[1:] and words[0] in english.PREPOSITIONS:
        words = words[1:]
    at = position(words, english.LOCATIVE, 1)
    place = words[at + 1 :]
    has_place = any(word not in english.FUNCTION_WORDS - english.SPEAKER for word in place)
    if has_place and words[at - 1] in PEOPLE:  # the robot knows places, and "the guest in room 5" is one
        return _placed(place, exceptions)
    thing = tuple(word for index, word in enumerate(words[:at]) if not (index and word in english.RESTING))
    return NounPhrase(thing, place if has_place else (), exceptions)


def _split(words: Words) -> list[Words]:
    parts: list[Words] = [()]
    for word in words:
        if word in english.JOINERS | {"nor"}:
            parts.append(())
        else:
            parts[-1] += (word,)
    return [part for part in parts if part]
