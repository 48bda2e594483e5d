"""What the person said, cut into clauses. The model's restatement is checked against this."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise

from rapidfuzz.distance import OSA

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words, text_of, words_in
from saytree_llm_planner.intent.thesaurus import PAST_FORMS, synonyms
from saytree_llm_planner.words import count_of, stem, word_set

_SENTENCE_ENDS = word_set(". ; ! ?")
_CONNECTIVES = word_set(": then but before after once when otherwise if unless because so while since until else")
_SUBJECTS = word_set("i we it there he she they everyone someone somebody whoever whichever nobody")
_WISHES = word_set("want wants need needs like love should must go goes belong belongs please also")
_DEMANDS = word_set("sure ensure verify check confirm if unless whether")
_CORRECTION = re.compile(
    r"(?:(?:oh|oops|hm+|um|er|no(?= ,| wait| hang| hold| sorry| not"
    r"| i | the | an? | to | on | in |$)|sorry(?! to| for)"
    r"|wait(?! (?:at|by|in|on|near|for|there|here|until|outside|beside|next|\d+|a \w+)\b)\b"
    r"|(?:hang|hold) on(?= ,|$)|actually|rather|i meant?|make (?:that|it)(?= the | an? | \d)"
    r"|(?:scratch|forget) that|correction|on second thoughts?)(?: ,)?(?: |$))+"
)
_HARMLESS_NEGATION = re.compile(
    r"\bnot (forget|mind|matter|worry|hesitate|care|you|too much trouble)\b|\b(why|or) not\b"
    r"|\bno (rush|hurry|problem|worries)\b"
)
_ONLY_MANNERS = re.compile(
    r"(you (can|could|would|will|please|do not mind|have time|get a)|possible|need be"
    r"|you (prefer|like|want)|(it|that) is (ok|okay|fine|alright|possible|easier|not too))\b"
)
_BEFORE_AN_ORDER = word_set("you have can could would will please also just")
_PAST = word_set("was were left came went said broke fell spilt")
_ELLIPSIS = re.compile(r"so|((it|he|she|they|there) (is|are|has|have) )?not( there| one| any)?")
"""What follows an "if" that only means "else"."""
_LONG_WORD = 7
_MOST_MODIFIERS = 3


@dataclass(frozen=True)
class Clause:
    words: Words
    opener: Words
    """The punctuation and connectives before it."""
    sentence: int
    corrects: bool
    """Whether it takes back some of the clause before: "no wait, the tray"."""
    is_demanded: bool = False
    """Whether it goes on with a "make sure" or an "if", and so is no remark."""
    has_subject: bool = False

    def __str__(self) -> str:
        return text_of(self.words)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stem(PAST_FORMS.get(word, word)) for word in self.words)

    @property
    def order(self) -> Words:
        """Without an opening "could you please" or "you have"."""
        return tuple(dropwhile(lambda word: word in _BEFORE_AN_ORDER, self.words)) or self.words

    @property
    def is_condition(self) -> bool:
        has_content = not _ELLIPSIS.fullmatch(" ".join(self.words))
        return bool({"if", "unless"} & {*self.opener}) and has_content and not _ONLY_MANNERS.match(str(self))

    @property
    def is_negative(self) -> bool:
        negations = english.NEGATIONS & {*_HARMLESS_NEGATION.sub("", str(self)).split()}
        return bool(negations) and not _ELLIPSIS.fullmatch(" ".join(self.words))

    @property
    def is_remark(self) -> bool:
        """Whether it only tells of something, as "my back hurts" does."""
        if "before" in self.opener and self.words[0] in ("i", "we"):
            return True
        if self.is_condition or self.is_demanded or {"before", "after", "once", "when"} & {*self.opener}:
            return False
        if {"because", "since", "while"} & {*self.opener} or ("so" in self.opener and self.words[0] in _SUBJECTS):
            return True
        is_exclaimed = self.words[:2] in (("what", "a"), ("what", "an"))
        if is_exclaimed or (self.words[0] == "something" and "".join(self.words[1:2]).endswith("ed")):
            return True
        is_news = self.words[0] in ("a", "an") and not {"that", "which", "who"} & {*self.words}
        opens = (
            is_news
            or self.has_subject
            or self.words[0] in _SUBJECTS | english.DEFINITE
            or self.words[:2] == ("everything", "is")
        )
        is_past = any(
            word in _PAST or (word[4:] and word.endswith("ed") and before not in english.DETERMINERS)
            for before, word in pairwise(self.words[1:])
        )
        tells = (
            self.words[0] in _SUBJECTS | {"my", "our"}
            or bool(english.COPULAS & {*self.words})
            or (is_past and not english.TOWARDS & {*self.words})
        )
        return opens and tells and not (_WISHES & {*self.words} or "to be" in str(self) or self.words[-1] == "too")


class Utterance:
    def __init__(self, text: str, is_thing: Callable[[str], bool], is_verb: Callable[[str], bool]) -> None:
        self.text = text
        self.words = words_in(text)
        self.is_thing, self.is_verb = is_thing, is_verb
        self.clauses = list(self._clauses()) or [Clause(self.words or ("",), (), 0, False)]

    @property
    def is_plain(self) -> bool:
        """Whether each clause can be read without the others."""
        return not any(each.corrects or each.is_condition or "or" in each.opener for each in self.clauses)

    def has(self, word: str) -> bool:
        return any(self.is_same(said, word) for said in self.words)

    def is_aside(self, at: int) -> bool:
        """A heading before a colon, or a word or two that name no thing and no action: "spot check:", "oh dear"."""
        clause = self.clauses[at]
        is_heading = at == 0 and any(":" in each.opener for each in self.clauses[1:2])
        return (
            len(clause.words) <= 2
            and not any(map(self.is_thing, clause.words))
            and (is_heading or not self.has_verb(clause))
        )

    def has_verb(self, clause: Clause) -> bool:
        return any(self.is_verb(word) and not self.is_thing(word) for word in clause.words)

    def is_same(self, said: str, written: str) -> bool:
        """Whether the model's word is the person's, or a synonym, or mends a slip of the finger."""
        if stem(PAST_FORMS.get(said, said)) in synonyms(stem(PAST_FORMS.get(written, written))):
            return True
        is_slip = said.isalpha() and len(said) > 2 and not (self.is_thing(said) or self.is_verb(said))
        return is_slip and OSA.distance(said, written) <= 1 + (len(said) >= _LONG_WORD)

    def as_said(self, written: Words, clause: Clause, restated: Words) -> Words:
        """A noun phrase with the determiners, modifiers and plural that the model left off."""
        skipped = english.DETERMINERS - english.PLACEHOLDERS
        first = next((at for at, word in enumerate(written) if word not in skipped), len(written))
        core = written[first:]
        places = [
            (self._run(each.words[at:], core), each is clause, each.words, at)
            for each in self.clauses
            for at in range(len(each.words))
        ]
        length, _, said, at = max(places, key=lambda place: place[:2])
        if not length:
            return written
        core = (
            *(s if stem(s) == stem(w) else w for s, w in zip(said[at : at + length], core, strict=False)),
            *core[length:],
        )
        lead, after = self._lead(said, at), said[at + length :]
        if any(word in restated and self.is_thing(word) for word in lead if word not in written):
            lead = ()  # in "set the box aside", the box is a phrase of its own
        core += after if after in (("with",), ("on",)) and "to" in core else ()  # "something to write with"
        # "Of the cans, take both" has its quantity apart from its noun, and only the model has joined them.
        joined = tuple(word for word in written[:first] if word in english.EVERY and word in self.words)
        return (*(() if {*joined} <= {*lead} else joined), *lead, *core)

    def _run(self, said: Words, written: Words) -> int:
        if said[0] == "can" and said[1:2] in (("you",), ("i",), ("we",)):
            return 0
        pairs = list(zip(said, written, strict=False))
        return next((at for at, pair in enumerate(pairs) if not self.is_same(*pair)), len(pairs))

    def _lead(self, said: Words, end: int) -> Words:
        start = end
        while start > max(end - _MOST_MODIFIERS, 1) and self._is_modifier(said[start - 1]):
            start -= 1
        if start and not self._is_determiner(said[start - 1]):
            return tuple(word for word in said[start:end] if self.is_thing(word))
        while start and (self._is_determiner(said[start - 1]) or said[start - 1] == "of"):
            start -= 1
        return said[start + (said[start] == "of") : end]

    def _is_determiner(self, word: str) -> bool:
        return word in english.DETERMINERS - english.PLACEHOLDERS - {"either", "that"} or bool(count_of(word))

    def _is_modifier(self, word: str) -> bool:
        is_plain = word not in english.FUNCTION_WORDS - english.OTHER - {"different"}
        return (
            is_plain
            and word not in english.ELSEWHERE
            and not count_of(word)
            and (self.is_thing(word) or not self.is_verb(word))
        )

    def _clauses(self) -> Iterator[Clause]:
        opener: Words = ()
        start = sentence = 0
        corrects = has_begun = demands = False
        for at in range(len(self.words) + 1):
            is_break = at == len(self.words) or self._breaks(at, start)
            if not is_break and not self._opens_prohibition(at):
                continue
            words, start = self.words[start:at], at + is_break
            if marker := _CORRECTION.match(" ".join(words)):
                words, corrects = words[len(marker[0].split()) :], has_begun
            while words[:1] in (("first",), ("either",), ("also",)) or (words[:1] == ("that",) and _is_timed(opener)):
                opener, words = (*opener, words[0]), words[1 + (words[1:2] == (",",)) :]
            if words:
                is_demanded = demands and bool({"and", "or"} & {*opener})
                yield Clause(words, opener, sentence, corrects, is_demanded, self._has_subject(words))
                demands = is_demanded or bool(_DEMANDS & {*opener, *words})
                opener, corrects, has_begun = (), False, True
            opener += self.words[at : at + is_break]
            sentence += bool(_SENTENCE_ENDS & {*self.words[at : at + is_break]})

    def _has_subject(self, words: Words) -> bool:
        """Of a clause with no article before it: "lathe 1 is full", "night shift left a mess"."""
        is_past = any(word in _PAST and before not in english.FUNCTION_WORDS for before, word in pairwise(words[1:4]))
        is_state = self.is_thing(words[0]) and bool({"is", "are", "has"} & {*words[1:4]})
        return (is_state or is_past) and not self.is_verb(words[0])

    def _opens_prohibition(self, at: int) -> bool:
        return self.words[at] == "without" and "".join(self.words[at + 1 : at + 2]).endswith("ing")

    def _breaks(self, at: int, start: int) -> bool:
        word, before, after = self.words[at], self.words[start:at], self.words[at + 1 :]
        if word in english.JOINERS:
            return not (before and self._is_list_item(after))
        if word == "but":
            return not (english.EVERY | english.ANY) & {*before} or not self._is_list_item(after)
        if word == "else":
            return not english.PLACEHOLDERS & {*before[-1:]}
        if word == "so":
            return not english.COPULAS & {*before[-1:]}
        if word == "once":
            return before[-1:] != ("at",) and after[:1] not in ((), ("more",), ("again",))
        if word == "if":
            return not {"check", "see", "wonder", "wondering", "great", "nice", "mind", "me", "know"} & {*before[-1:]}
        return word in _SENTENCE_ENDS | _CONNECTIVES

    def _is_list_item(self, following: Words) -> bool:
        item = following[: english.position(following, _SENTENCE_ENDS | _CONNECTIVES | english.JOINERS)]
        if not item or (english.COPULAS & {*item} and not {"that", "which"} & {*item[1:]}):
            return False
        is_command = self.is_verb(item[0]) and bool((english.DETERMINERS | english.PRONOUNS) & {*item[1:2]})
        is_phrase = self._is_determiner(item[0]) or self.is_thing(item[0])
        return is_phrase and not is_command and any(map(self.is_thing, item))


def _is_timed(opener: Words) -> bool:
    return opener[-1:] in (("before",), ("after",))
