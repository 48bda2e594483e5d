"""Which entities a person means, and how many of them. It asks when the words fit several."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import combinations, islice, product, takewhile

from rapidfuzz.distance import OSA

from saytree_behavior_lib.contract import Quantity
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_llm_planner.commands import placings
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.conversation import Choices, Conversation, Doubt, Request
from saytree_llm_planner.intent.descriptions import Descriptions
from saytree_llm_planner.intent.english import Words
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.meanings import Search
from saytree_llm_planner.intent.noun_phrases import NounPhrase, parse_noun_phrases
from saytree_llm_planner.intent.utterance import Clause, Utterance
from saytree_llm_planner.spoken_numbers import implied, stated
from saytree_llm_planner.words import stem, word_set

MOST_CHOICES = 500
KNOWN, POINTED, PARTLY_KNOWN, UNKNOWN, RUN_ON, UNFIT = 3.0, 2.0, 1.5, 1.0, 0.5, -1.0
"""How well some words would do for a port, as far as can be told without the model."""

_UNMISTAKABLE = 8
"""Letters. A word this long is seldom one letter away from another: "aluminum"."""
_AMOUNTS = word_set("half quarter full")


@dataclass
class Mentions:
    """What has been linked so far in one instruction."""

    entities: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    """The person's words that the links account for."""
    inferred: set[str] = field(default_factory=set)
    """Entities that the model supplied and the person did not name."""
    swept: set[str] = field(default_factory=set)
    """Entities taken only as members of a group, such as "everything"."""
    left_alone: set[str] = field(default_factory=set)


@dataclass
class Referents:
    lexicon: Lexicon
    descriptions: Descriptions
    utterance: Utterance
    request: Request
    conversation: Conversation
    facts: Facts
    in_hand: tuple[str, ...]
    whereabouts: tuple[str, ...]
    """Where the robot stands."""
    mentions: Mentions = field(default_factory=Mentions)
    latest: list[Choices] = field(default_factory=list)
    """Of this instruction, the latest last."""

    @property
    def speakers(self) -> list[str]:
        return [self.conversation.speaker_at] if self.conversation.speaker_at else self.lexicon.speakers

    def _speakers_in(self, pool: Set[str]) -> list[str]:
        """Where the speaker is a person and a place is wanted, that is where the person is."""
        places = (at for thing, at in placings(self.facts) if thing in self.speakers)
        return [name for name in self.speakers if name in pool] or [name for name in places if name in pool]

    def fit(self, words: Words, tag: str | None) -> float:
        return min(self._fit(phrase, tag) for phrase in self._phrases(words, tag)[0])

    def resolve(self, words: Words, tag: str | None, clause: Clause, *, wants_one: bool = False) -> Choices:
        """With `wants_one`, "water" or "chips" is any that there is, as in an order at a counter."""
        phrases, is_choice = self._phrases(words, tag)
        each = [self._resolve(phrase, tag, clause, wants_one) for phrase in phrases]
        if is_choice:
            return [choice for choices in each for choice in choices]
        # "A drink and something sweet" are two things, even if one thing is both.
        lists = [sum(choices, ()) for choices in islice(product(*each), MOST_CHOICES)]
        return [names for names in lists if len({*names}) == len(names)] or [tuple(dict.fromkeys(lists[0]))]

    def amount(self, words: Words, quantity: Quantity) -> Choices:
        """A number that the person said. "Half" and "50%" are 0.5 where the quantity is a share."""
        said = self.utterance.text
        given = next(iter(stated(" ".join(words))), 50.0 if "half" in words else math.nan)
        if not {given, round(given * 100, 6)} & implied(said, amounts=True):
            raise Question("How much? Please give a number.")
        is_percent = quantity.most <= 1 < given and re.search(r"%|per ?cent|half|quarter|full", said)
        self.mentions.words |= {f"{given:g}", f"{given * 100:g}", "half", "percent"}
        try:
            return [(quantity.read(str(given / 100 if is_percent else given)),)]
        except ValueError as error:
            raise Refusal(f"the amount {error}") from error

    def settle(self, question: str, point: object, candidates: Sequence[str]) -> Choices:
        """The person's answer, which is asked for if it has not been given."""
        answer = self.request.answers.get(point)
        if not isinstance(answer, list):
            raise Doubt(f"{question} Known: {self.descriptions.listing({*candidates})}", point, candidates)
        return answer

    def _phrases(self, words: Words, tag: str | None) -> tuple[list[NounPhrase], bool]:
        if self.lexicon.named(words):  # a name may itself hold an "and" or an "on"
            return [NounPhrase(words)], False
        pool = self.lexicon.pool(tag)
        plain = NounPhrase(tuple(word for word in words if word != "beside"))
        if "beside" in words[1:-1] and len(self.descriptions.by_words(plain, pool)) == 1:  # "the desk next to the door"
            return [plain], False
        phrases, is_choice = parse_noun_phrases(words)
        for at, phrase in enumerate(phrases):  # "racks A and C", "the red and green crates"
            fuller = [(*phrases[0].content[:1], *phrase.words), (*phrase.words, *phrases[-1].content[-1:])]
            if len(phrases) > 1 and len(phrase.words) == 1 and not self.descriptions.named(phrase) & pool:
                named = (each for each in fuller if {*self.lexicon.named(each)} & pool)
                phrases[at] = replace(phrase, words=next(named, phrase.words))
        return phrases, is_choice

    def _fit(self, phrase: NounPhrase, tag: str | None) -> float:
        pool = self.lexicon.pool(tag)
        if _is_speaker(phrase) and len(phrase.words) == 1:
            return (KNOWN if self._speakers_in(pool) else UNFIT) if self.speakers else UNKNOWN
        if phrase.is_pronoun or self._is_in_hand(phrase):
            return POINTED if self.antecedent(tag) else UNKNOWN
        if (
            not (phrase.words or phrase.exceptions)
            or self._runs_on(phrase)
            or (phrase.words[:1] == ("back",) and not self.lexicon.partly_named("back"))
        ):
            return RUN_ON
        if not phrase.content and not self.descriptions.named(phrase):
            return POINTED if phrase.place or phrase.exceptions or phrase.quantity != "any" else UNKNOWN
        if self.descriptions.by_words(phrase, pool):
            return KNOWN if not phrase.place else KNOWN - 0.1 if any(map(self.lexicon.knows, phrase.place)) else POINTED
        if self.descriptions.by_words(phrase, self.lexicon.pool(None)) and not phrase.is_vague:
            return UNFIT if self.descriptions.named(phrase) else RUN_ON
        return PARTLY_KNOWN if any(self.lexicon.described(word) & pool for word in phrase.content) else UNKNOWN

    def _runs_on(self, phrase: NounPhrase) -> bool:
        """Whether the words go on past one thing, into where it is to go. "Something to drink" does not."""
        words = (*phrase.words, *phrase.place, *sum(phrase.exceptions, ()))
        if self.lexicon.named([word for word in words if word != "the"]):
            return False
        after_to = words[english.position(words, english.TOWARDS) + 1 :]
        is_goal = any(
            f"to {article} {''.join(after_to[:1])}" in " ".join(self.utterance.words) for article in ("the", "my")
        )
        is_purpose = phrase.is_vague and not (
            is_goal or english.TOWARDS & {*after_to} or any(map(str.isdecimal, after_to))
        )
        words = tuple(word for word in words if not (word in english.ELSEWHERE and self.lexicon.partly_named(word)))
        if after_to and is_purpose:  # "something to keep me awake"
            words = tuple(w for at, w in enumerate(words) if w != "me" or words[at - 1] in english.PREPOSITIONS)
        return bool(
            (after_to and not is_purpose) or (english.ELSEWHERE | {"where"} | english.SPEAKER - {"here"}) & {*words}
        )

    def _resolve(self, written: NounPhrase, tag: str | None, clause: Clause, wants_one: bool) -> Choices:
        pool = self.lexicon.in_order(self.lexicon.pool(tag))
        if _is_speaker(written):
            here: Choices = [(name,) for name in self._speakers_in({*pool})]
            if not here and self.latest and self._is_with_the_last(clause):
                here = self.antecedent(tag) or []
            choices = here if len(here) == 1 else self.settle("Where are you?", "speaker", pool)
        elif self._is_in_hand(written):
            self.mentions.words |= english.IN_HAND
            choices = [self.in_hand]
        elif written.is_pronoun:
            choices = self.antecedent(tag) or self.settle(f"What do you mean by {str(written)!r}?", written, pool)
        elif self.request.is_remedy:
            choices = self._described(written, tag, wants_one)
        else:
            said = self.utterance.as_said(written.words, clause, english.words_in(self.request.restatement))
            choices = self._described(replace(written, words=tuple(map(self._mended, said))), tag, wants_one)
        self.mentions.entities |= {name for choice in choices for name in choice}
        return choices

    def _mended(self, word: str) -> str:
        """The model saw a slip of the finger, but may not know the name that was meant. "Custard" it leaves alone."""
        if self.lexicon.knows(word) or word in english.FUNCTION_WORDS:
            return word
        if word in self.utterance.words:
            return (len(word) >= _UNMISTAKABLE and self.lexicon.respelt(word)) or word
        slips = (said for said in self.utterance.words if OSA.distance(said, word) <= 2 and stem(said) != stem(word))
        return next(filter(None, map(self.lexicon.respelt, slips)), word)

    def _is_with_the_last(self, clause: Clause) -> bool:
        """In "we'd like cake at table 6, and some milk", the model's "to me" is that table."""
        return not (english.FIRST_PERSON & {*clause.words} or self.utterance.has_verb(clause))

    def _described(self, phrase: NounPhrase, tag: str | None, wants_one: bool) -> Choices:
        phrase = self._with_noun(phrase)
        quantity = phrase.quantity
        if quantity == "bare":
            quantity = "any" if wants_one else "every" if phrase.is_plural else "one"
        elif "anything" in phrase.words and not wants_one:
            quantity = "every"
        count = None if self.lexicon.named([w for w in phrase.words if w not in english.DETERMINERS]) else phrase.count
        found, named = self.descriptions.find(phrase, tag, self.facts, self._search(quantity, count))
        if len(found) == 1 and english.OTHER & {*phrase.words} and found[0] in self.mentions.entities:
            found = self.lexicon.siblings(found[0])  # the model has spelt out "the other one" with the first one's name
        if len(found) > 1 and english.OTHER & {*phrase.words}:
            found = self._others(found, has_noun=bool(phrase.content) or "else" in phrase.words)
        if len(found) > 1:
            found = [name for name in found if name not in self.mentions.left_alone]
        if len(found) > 1 and quantity == "any" and not count and (taste := self._taste(found)):
            found = [self.descriptions.meanings.to_taste(phrase, taste, found, self.request.confirm)]
        choices = self._quantify(phrase, found, quantity, count)
        chosen = {name for choice in choices for name in choice}
        self.mentions.entities |= named
        self.mentions.words |= {*phrase.words}
        self.mentions.swept |= chosen if len(chosen) > 1 else set()
        if phrase.content and not any(map(self.utterance.has, phrase.content)):
            self.mentions.inferred |= chosen
        return choices

    def _with_noun(self, phrase: NounPhrase) -> NounPhrase:
        """In "the red paint, no, the blue", the noun goes without saying."""
        if phrase.words[:1] != ("the",) or len(phrase.words) != 2 or self.lexicon.named(phrase.words[1:]):
            return phrase
        fuller = [(*phrase.words, noun) for noun in self.utterance.words if self.lexicon.named([phrase.words[1], noun])]
        return replace(phrase, words=fuller[0]) if len({*fuller}) == 1 else phrase

    def _taste(self, found: Sequence[str]) -> str:
        """A remark that bears on which to choose: "a soda, but I am watching my sugar"."""
        for clause in (each for each in self.utterance.clauses if each.is_remark):
            words = (w for w in clause.words if w not in english.FUNCTION_WORDS and w not in self.request.restatement)
            sets = ((self.lexicon.described(word) | self.lexicon.lacking(word)) & {*found} for word in words)
            is_dislike = clause.is_negative and any(self.lexicon.described(word) & {*found} for word in clause.words)
            if "but" in clause.opener or is_dislike or any(0 < len(each) < len(found) for each in sets):
                return str(clause)
        return ""

    def _search(self, quantity: str, count: int | None) -> Search:
        clauses = self.utterance.clauses
        need = next((str(each) for each in clauses if each.is_remark and "something" not in each.words), "")
        return Search(
            count or (None if quantity == "every" else 1), need, self.request.confirm, self.mentions.left_alone
        )

    def _quantify(self, phrase: NounPhrase, found: list[str], quantity: str, count: int | None) -> Choices:
        if not found:
            raise Question(f"I know of nothing that fits {str(phrase)!r}. What do you mean?")
        if count and (count > len(found) or (count < len(found) and quantity != "any")):
            return self.settle(f"You said {str(phrase)!r}, and I know of {len(found)}. Which?", phrase, found)
        if quantity == "any":
            return list(islice(combinations(found, count or 1), MOST_CHOICES))
        if quantity == "every" or len(found) == 1:
            return [tuple(found)]
        recent = [name for choices in self._salient()[-1:] for choice in choices for name in choice if name in found]
        return (
            [tuple(recent)]
            if len(recent) == 1
            else self.settle(f"Which do you mean by {str(phrase)!r}?", phrase, found)
        )

    def _others(self, found: list[str], *, has_noun: bool) -> list[str]:
        before = takewhile(lambda word: word not in english.OTHER, self.utterance.words)
        named = [names for word in before if len(names := self.lexicon.partly_named(word)) == 1]
        known = self.mentions.entities.union(self.in_hand, *named) & {*found}
        earlier = ({*choice} & {*found} for choices in reversed(self.conversation.spoken_of) for choice in choices)
        known = known or next(filter(None, earlier), set())
        kind = {*found} if has_noun or not known else {each for name in known for each in self.lexicon.siblings(name)}
        return [name for name in found if name in kind - known] or found

    def _salient(self) -> list[Choices]:
        return [*self.conversation.spoken_of, *([[self.in_hand]] if self.in_hand else []), *self.latest]

    def antecedent(self, tag: str | None) -> Choices | None:
        pool = self.lexicon.pool(tag)
        salient = (each for each in reversed(self._salient()) if all({*choice} <= pool for choice in each))
        return next(salient, None) or self._named_earlier(pool)

    def _named_earlier(self, pool: Set[str]) -> Choices | None:
        """In "start the oven after putting the pie in it", the oven is spoken of first and read last."""
        words = self.utterance.words
        before = {*words[: words.index("it")]} - english.FUNCTION_WORDS if "it" in words else set()
        names = {name for word in before for name in self.lexicon.singled_out(word)} & pool
        return [tuple(names)] if len(names) == 1 else None

    def _is_in_hand(self, phrase: NounPhrase) -> bool:
        said = {*phrase.words, *phrase.place} - english.FUNCTION_WORDS
        return bool(self.in_hand and said) and said <= english.IN_HAND


def amount_fit(words: Words) -> float:
    return KNOWN - 0.1 * len(words) if stated(" ".join(words)) or _AMOUNTS & {*words} else UNFIT


def _is_speaker(phrase: NounPhrase) -> bool:
    return bool(english.SPEAKER & {*phrase.words}) and not phrase.content and not english.PLACEHOLDERS & {*phrase.words}
