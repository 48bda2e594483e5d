"""Which entities a person means. The model copies the words; code links them, and asks when they fit several."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import combinations, islice, product, takewhile

from saytree_behavior_lib.contract import Quantity
from saytree_behavior_lib.errors import NAMES_LISTED, Question, Refusal, unknown
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_llm_planner import words as english
from saytree_llm_planner.judge import Judge
from saytree_llm_planner.lexicon import Lexicon
from saytree_llm_planner.noun_phrases import NounPhrase, parse_noun_phrases
from saytree_llm_planner.spoken_numbers import implied, stated
from saytree_llm_planner.words import stem, stems, tokens

SURE_OF_THING = 0.6
MOST_JUDGED = 3
MOST_OFFERED = 80
MOST_CHOICES = 500
_MOST_MODIFIERS = 3

Choices = list[tuple[str, ...]]
"""Sets of entities, any one of which is what the person means."""


class Invented(Exception):
    """The model named a thing that neither the person nor the world did, so it found nothing that fits."""


@dataclass
class Mentions:
    """What has been linked so far in one instruction."""

    entities: set[str]
    stems: set[str]
    """Of the person's words that the links account for."""
    inferred: set[str]
    """Entities that the model supplied and the person did not name."""
    swept: set[str]
    """Entities taken only as members of a group, such as "everything"."""


class Referents:
    def __init__(self, lexicon: Lexicon, judge: Judge, instruction: str, facts: Facts, in_hand: Sequence[str]) -> None:
        """`in_hand` is what "it" means before anything has been named."""
        self.mentions = Mentions(set(), set(), set(), set())
        self.left_alone: set[str] = set()
        self.latest: list[Choices] = [[tuple(in_hand)]] if in_hand else []
        self._lexicon = lexicon
        self._world = lexicon.world
        self._judge = judge
        self._instruction = instruction
        self._said = tokens(instruction)
        self._facts = facts
        self._in_hand = tuple(in_hand)
        self._judged: dict[tuple[tuple[str, ...], str], list[str]] = {}

    def resolve(self, text: str, tag: str | None) -> Choices:
        words = [word for word in tokens(text) if word.isalnum() or word == ","]
        # A name may itself hold an "and" or an "on".
        is_name = self._lexicon.named(words)
        phrases, is_choice = ([NounPhrase(tuple(words))], False) if is_name else parse_noun_phrases(words)
        each = [self._phrase(phrase, tag) for phrase in phrases]
        if is_choice:
            return [choice for choices in each for choice in choices]
        return [tuple(dict.fromkeys(sum(choices, ()))) for choices in islice(product(*each), MOST_CHOICES)]

    def amount(self, text: str, quantity: Quantity) -> Choices:
        """A number that the person said. "Half" and "50%" are 0.5 where the quantity is a share."""
        numbers = implied(self._instruction, amounts=True)
        given = next(iter(stated(text)), 50.0 if "half" in text else math.nan)
        if not {given, round(given * 100, 6)} & numbers:
            raise Question("How much? Please give a number.")
        is_percent = quantity.most <= 1 < given and re.search(r"%|per ?cent|half|quarter|full", self._instruction)
        self.mentions.stems |= {*stems(text), f"{given:g}", f"{given * 100:g}", "half", "percent"}
        try:
            return [(quantity.read(str(given / 100 if is_percent else given)),)]
        except ValueError as error:
            raise Refusal(f"the amount {error}") from error

    def names_a_holder(self, text: str, tag: str | None) -> bool:
        """Whether the text names no `tag`, but a place where some are."""
        named = set(self._lexicon.named([word for word in tokens(text) if word not in english.DETERMINERS]))
        pool = set(self._pool(tag))
        there = (fact.args[0] for fact in self._facts if len(fact.args) == 2 and fact.args[1] in named)
        return not named & pool and any(name in pool for name in there)

    def _phrase(self, written: NounPhrase, tag: str | None) -> Choices:
        if written.is_pronoun:
            return self._antecedent(written, tag)
        if self._in_hand and english.IN_HAND & {*written.words, *written.place}:
            self.mentions.stems |= {stem(word) for word in english.IN_HAND}
            return [self._in_hand]
        phrase, is_inferred = self._as_said(written, tag)
        try:
            found = self._candidates(phrase, tag)
        except Refusal as refusal:
            raise (Invented() if is_inferred else refusal) from None
        if len(found) > 1 and english.OTHER & set(phrase.words):
            found = [name for name in found if name not in self._already_spoken_of()] or found
        excepted = {name for words in phrase.exceptions for name in self._candidates(_nested(words), tag)}
        self.mentions.entities |= excepted
        if len(found) > 1:
            excepted |= self.left_alone
        choices = self._quantify(phrase, [name for name in found if name not in excepted])
        chosen = {name for choice in choices for name in choice}
        self.mentions.entities |= chosen
        self.mentions.swept |= chosen if len(chosen) > 1 else set()
        self.mentions.stems |= {stem(word) for word in phrase.words}
        self.mentions.inferred |= chosen if is_inferred else set()
        return choices

    def _already_spoken_of(self) -> set[str]:
        before = takewhile(lambda word: word not in english.OTHER, self._said)
        named = [names for word in before if len(names := self._lexicon.partly_named(word)) == 1]
        return self.mentions.entities.union(self._in_hand, *named)

    def _antecedent(self, phrase: NounPhrase, tag: str | None) -> Choices:
        for choices in reversed(self.latest):
            if {name for choice in choices for name in choice} <= set(self._pool(tag)):
                return choices
        raise Question(f"What do you mean by {' '.join(phrase.words)!r}? {listing(self._pool(tag))}")

    def _as_said(self, phrase: NounPhrase, tag: str | None) -> tuple[NounPhrase, bool]:
        """Trade the model's words for the person's, so that it can neither settle "the box" nor shorten "a cereal box".

        Also says whether the person used none of the words.
        """
        said = [stem(word) for word in self._said]
        kept = [stem(word) for word in phrase.content if stem(word) in said]
        if phrase.content and not kept:
            # The person may have said "the can" where the model wrote "soup".
            meant, pool = set.intersection(*map(self._lexicon.described, phrase.content)), set(self._pool(tag))
            fits = (
                (word, self._lexicon.described(word)) for word in self._said if word not in english.FILLER - {"can"}
            )
            kept = [stem(word) for word, names in fits if len(names & pool) > 1 and meant & names and pool - names][:1]
        starts = [at for at in range(len(said)) if kept and said[at : at + len(kept)] == kept]
        starts = [at for at in starts if not _is_modal(self._said, at)]
        if not starts:
            return phrase, bool(phrase.content) and len(kept) < len(phrase.content)
        spans = [self._span(start, start + len(kept)) for start in starts]
        words = max(spans, key=lambda span: (len(set(span) & set(phrase.words)), -len(span)))
        # "Of the cans, the red one" has its quantity apart from its noun, and only the model has joined them.
        lead = tuple(word for word in phrase.words if word in english.OTHER | english.EVERY and word in self._said)
        return replace(phrase, words=words if set(lead) <= set(words) else lead + words), False

    def _span(self, start: int, end: int) -> tuple[str, ...]:
        """The words from the determiner to the end of "... of soup"."""
        said = self._said
        for at in range(start - 1, max(start - _MOST_MODIFIERS - 2, -1), -1):
            if said[at] in english.DETERMINERS or english.count_of(said[at]):
                start = at
                while start and (said[start - 1] in {"of", "all", "both", "the"} or english.count_of(said[start - 1])):
                    start -= 1
                break
            if said[at] in english.FILLER - english.OTHER - {"different", "can"}:
                break
        if said[end : end + 1] == ["of"] and said[end + 1 :] and said[end + 1] not in english.FILLER:
            end += 2
        return tuple(said[start:end])

    def _pool(self, tag: str | None) -> list[str]:
        return list(self._world.entities) if tag is None else self._world.tagged(tag)

    def _candidates(self, phrase: NounPhrase, tag: str | None) -> list[str]:
        found = self._described(phrase, self._pool(tag), tag or "thing")
        if phrase.place:
            places = set(self._candidates(_nested(phrase.place), None))
            self.mentions.entities |= places
            there = {fact.args[0] for fact in self._facts if len(fact.args) == 2 and fact.args[1] in places}
            return [name for name in found if name in there]
        self.mentions.stems |= {stem(word) for word in phrase.content}
        return found

    def _described(self, phrase: NounPhrase, pool: list[str], kind: str) -> list[str]:
        content = phrase.content
        counted = tuple(word for word in phrase.words if word not in english.DETERMINERS)
        named = self._lexicon.named(counted) or self._lexicon.named(content)
        members = set(pool)
        if content[-1:] == ("one",) and not named:
            content = content[:-1]
        fitting = members.intersection(*map(self._lexicon.described, content))
        is_kind = phrase.quantity == "every" and len(fitting) > 1 and self._world.find("_".join(content)) is None
        if members & set(named) and not is_kind:
            return [name for name in named if name in members]
        if fitting or not content:
            return [name for name in pool if name in fitting]
        if named:
            raise Refusal(f"the {spoken(named[0])} is no {spoken(kind)}. {listing(pool)}")
        if (content, kind) not in self._judged:
            self._judged[content, kind] = self._by_meaning(content, pool, kind)
        return self._judged[content, kind]

    def _by_meaning(self, content: Sequence[str], pool: list[str], kind: str) -> list[str]:
        """Words that the world does not use may still be a name for something in it. The model has the say."""
        phrase, members = " ".join(content), set(pool)
        shared = Counter(name for word in content for name in sorted(self._lexicon.described(word) & members))
        by_words = {spoken(name): name for name in pool}
        suspects = [name for name, count in shared.most_common() if count == max(shared.values())]
        if not suspects or len(suspects) > MOST_JUDGED:
            offered = [spoken(name) for name in suspects or pool]
            if len(offered) > MOST_OFFERED:
                offered = get_close_matches(phrase, offered, n=MOST_JUDGED, cutoff=0.5)
            closest = by_words.get(self._judge.closest(phrase, offered)) if offered else None
            suspects = [closest] if closest else []
        likely = [n for n in suspects if self._judge.same_thing(phrase, self._lexicon.description(n)) > SURE_OF_THING]
        if not likely:
            raise Refusal(unknown(spoken(kind), phrase, pool))
        return likely

    def _quantify(self, phrase: NounPhrase, found: list[str]) -> Choices:
        said = " ".join(phrase.words + (("at", *phrase.place) if phrase.place else ()))
        count = None if self._lexicon.named([w for w in phrase.words if w not in english.DETERMINERS]) else phrase.count
        if not found:
            raise Question(f"I know of nothing that fits {said!r}. What do you mean?")
        if count and (count > len(found) or (count < len(found) and phrase.quantity != "any")):
            raise Question(f"You said {said!r}, and I know of {len(found)}. {listing(found)}")
        if phrase.quantity == "any":
            return list(islice(combinations(found, count or 1), MOST_CHOICES))
        if phrase.quantity == "every" or len(found) == 1:
            return [tuple(found)]
        recent = [name for choices in self.latest[-1:] for choice in choices for name in choice if name in found]
        if len(recent) != 1:
            raise Question(f"Which do you mean by {said!r}? {listing(found)}")
        return [tuple(recent)]


def _nested(words: Sequence[str]) -> NounPhrase:
    return parse_noun_phrases(words)[0][0]


def _is_modal(said: Sequence[str], at: int) -> bool:
    return said[at] == "can" and said[at + 1 : at + 2] in (["you"], ["i"], ["we"])


def listing(names: Sequence[str]) -> str:
    return f"Known: {', '.join(names[:NAMES_LISTED]) or 'none'}{', ...' if len(names) > NAMES_LISTED else ''}"
