"""Which entities a description fits: by the world's own words and facts, or failing those by its meaning."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from saytree_behavior_lib.errors import Refusal, listed
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import placings
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.meanings import Meanings, Search
from saytree_llm_planner.intent.noun_phrases import NounPhrase, parse_noun_phrases
from saytree_llm_planner.intent.skills import State
from saytree_llm_planner.intent.structure import unclear
from saytree_llm_planner.intent.thesaurus import CONTAINERS, INCIDENTAL, LEAST, MOST, PAST_FORMS, PREMISES
from saytree_llm_planner.words import stem

_MEASURE = re.compile(r"(\d+(?:\.\d+)?) ?(kg|g|lb|mm|cm|m|ml|l)\b")


class Descriptions:
    def __init__(self, lexicon: Lexicon, judge: Judge, states: Sequence[State]) -> None:
        self._lexicon = lexicon
        self.meanings = Meanings(lexicon, judge)
        self._states = [state for state in states if len(state.tags) == 1]

    def by_words(self, phrase: NounPhrase, pool: Set[str]) -> Set[str]:
        """Of the phrase's noun and modifiers. Its place and exceptions are not looked at."""
        lexicon, content = self._lexicon, phrase.content
        is_of_kind = len(content) == 1 and phrase.quantity in ("every", "any")
        if is_of_kind and len(kind := lexicon.of_kind(content[0]) & pool) > 1:
            return kind
        named = self.named(phrase) & pool
        fitting = set.intersection(*map(lexicon.described, content)) & pool if content else pool
        is_group = phrase.quantity == "every" and len(fitting) > 1 and not lexicon.world.find("_".join(content))
        if named and not is_group:
            return named
        if not fitting and "of" in phrase.words[1:-1]:
            measure, contents = phrase.words[: (at := phrase.words.index("of"))], phrase.words[at + 1 :]
            if stem(measure[-1]) in CONTAINERS:  # "a glass of milk"
                return self.by_words(NounPhrase(contents), pool)
        if not fitting and content[1:] and stem(content[-1]) in CONTAINERS and not lexicon.knows(content[-1]):
            return self.by_words(NounPhrase(content[:-1]), pool)  # "the water bottle"
        return fitting

    def state_told_by(self, word: str) -> State | None:
        """The state that a word such as "running" tells of, unless the world uses it for things."""
        is_adjective = word.endswith(("ed", "ing")) or word in ("open", "shut", "lit", "clean")
        told = [state for state in self._states if stem(PAST_FORMS.get(word, word)) in state.cues]
        return told[0] if is_adjective and len(told) == 1 and not self._lexicon.knows(word) else None

    def named(self, phrase: NounPhrase) -> set[str]:
        words = phrase.words
        bare = words[next((at for at, word in enumerate(words) if word not in english.DETERMINERS), 0) :]
        return {*(self._lexicon.named(words) or self._lexicon.named(bare) or self._lexicon.named(phrase.content))}

    def find(self, phrase: NounPhrase, tag: str | None, facts: Facts, search: Search) -> tuple[list[str], set[str]]:
        """The entities that fit, and the others that the phrase names."""
        phrase, pool, places = self._narrowed(phrase, tag, facts)
        found = self._literally(phrase, pool, tag)
        is_known = bool(found)
        found, ruled_out, is_settled = self._without(phrase, found & pool if is_known else pool, tag)
        if not is_known and self.named(phrase) - self._lexicon.pool(tag):
            other = spoken(min(self.named(phrase)))
            raise Refusal(f"the {other} is no {spoken(tag or 'thing')}; known: {self.listing(self._lexicon.pool(tag))}")
        if not is_settled and self.named(phrase) & found and len(found) == 1:
            raise unclear(repr(str(phrase)))
        if found and not (is_known and is_settled):
            asked = replace(phrase, place=(), exceptions=() if is_settled else phrase.exceptions)
            found = self.meanings.find(asked, found, tag, search)
        return self._lexicon.in_order(found), places | ruled_out

    def listing(self, names: Set[str]) -> str:
        return listed(self._lexicon.in_order(names))

    def _narrowed(self, phrase: NounPhrase, tag: str | None, facts: Facts) -> tuple[NounPhrase, Set[str], set[str]]:
        """By states and places. Gives what is left of the phrase, the entities that pass, and the places named."""
        pool = self._lexicon.pool(tag)
        for word in phrase.content if phrase.content[1:] or phrase.is_vague else ():
            if state := self.state_told_by(word):  # "the open door"
                pool = frozenset(name for name in pool if facts.holds(state.literal([name]).formula))
                phrase = replace(phrase, words=tuple(each for each in phrase.words if each != word))
        if PREMISES & {*phrase.place[-1:]} and not self._lexicon.knows(phrase.place[-1]) and phrase.quantity == "every":
            phrase = replace(phrase, place=())
        whole = NounPhrase((*phrase.words, "with", *phrase.place))
        places = self._each_by_words(phrase.place, self._lexicon.pool(None)) if phrase.place else set()
        if phrase.place and not places:  # "the bench" for the workbench
            places = {
                name for name in self._lexicon.pool(None) if name.endswith(phrase.place[-1]) and phrase.place[-1][3:]
            }
        if phrase.place and (not places or (not phrase.is_vague and self.named(whole) & pool)):
            phrase, places = replace(whole, exceptions=phrase.exceptions), set()
        if places:
            there = {thing for thing, at in placings(facts) if at in places}
            is_kind = "someone" in phrase.words and not there  # "someone in the family"
            pool = pool & (places if is_kind else there)
        return phrase, pool, places

    def _literally(self, phrase: NounPhrase, pool: Set[str], tag: str | None) -> Set[str]:
        purposeless = NounPhrase(phrase.head)
        found = (
            self.by_words(phrase, self._lexicon.pool(tag))
            or self._without_incidentals(phrase, tag)
            or self._extreme(phrase, pool)
        )
        if not found and "for" in phrase.words and len(named := self.by_words(purposeless, pool)) == 1:
            found = named if not purposeless.is_vague else found  # "the sugar for my coffee"
        if found and not phrase.is_vague and not self.named(phrase):
            called = {name for name in found if self._lexicon.is_called(name, phrase.content, tag)}
            found = found if called else set()
        return found

    def _without_incidentals(self, phrase: NounPhrase, tag: str | None) -> Set[str]:
        """ "A nice drink" is any drink, but "the empty cans" need not be all of them."""
        plain = NounPhrase(tuple(word for word in phrase.words if word not in INCIDENTAL or self._lexicon.knows(word)))
        found = self.by_words(plain, self._lexicon.pool(tag)) if not plain.is_vague else set()
        return found if len(found) == 1 or (phrase.quantity == "any" and "cold" not in phrase.words) else set()

    def _extreme(self, phrase: NounPhrase, pool: Set[str]) -> Set[str]:
        """ "The heaviest weight", where the names or descriptions each give one number, in one unit."""
        plain = NounPhrase(tuple(word for word in phrase.words if word not in MOST | LEAST))
        names = self.by_words(plain, pool) if plain.words != phrase.words and plain.content else ()
        sizes = {name: {*_MEASURE.findall(self._lexicon.description(name).lower())} for name in names}
        units = {unit for each in sizes.values() for _, unit in each}
        if len(units) != 1 or any(len(each) != 1 for each in sizes.values()):
            return set()
        pick = max if MOST & {*phrase.words} else min
        return {pick(sizes, key=lambda name: float(min(sizes[name])[0]))}

    def _each_by_words(self, words: Words, pool: Set[str]) -> set[str]:
        if english.SPEAKER & {*words}:
            return {*self._lexicon.speakers}
        phrases = [phrase for phrase in parse_noun_phrases(words)[0] if phrase.content]
        return {name for phrase in phrases for name in self.by_words(phrase, pool)}

    def _without(self, phrase: NounPhrase, found: Set[str], tag: str | None) -> tuple[Set[str], set[str], bool]:
        """Also says whether the world's words were enough to apply every exception."""
        ruled_out: set[str] = set()
        is_settled = True
        for words in phrase.exceptions:
            exception = parse_noun_phrases(words)[0][0]
            lacking = {name for word in exception.content for name in self._lexicon.lacking(word)} & found
            having = {*self.by_words(NounPhrase(exception.words), found)} if exception.content else set()
            others = (
                self.by_words(exception, self._lexicon.pool(tag)) if self.named(phrase) and exception.content else ()
            )
            if exception.quantity == "bare":  # a property, so "not orange" is more than "not the orange"
                having |= found & set.intersection(*map(self._lexicon.described, exception.content or ("",)))
            if having and not phrase.content and phrase.quantity != "every":
                # "Something without sugar" is of a kind that might have had some.
                found = self._akin(having, found, tag)
            found, ruled_out = (lacking or found) - having, ruled_out.union(having, others)
            is_settled &= bool(lacking or having or others)
        return found, ruled_out, is_settled

    def _akin(self, examples: Set[str], pool: Set[str], tag: str | None) -> Set[str]:
        world = self._lexicon.world
        tags = {each for name in examples for each in world.entities[name].tags}
        kinds = (kind for each in tags if not (kind := self._lexicon.pool(each)) >= self._lexicon.pool(tag))
        return frozenset[str]().union(*kinds) & pool - examples or pool
