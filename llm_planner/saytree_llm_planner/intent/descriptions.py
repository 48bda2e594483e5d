"""Which entities a description fits: by the world's own words, or failing that by what the model takes it to mean."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from saytree_behavior_lib.errors import Question, Refusal, listed, unknown
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import placings
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.noun_phrases import NounPhrase, parse_noun_phrases
from saytree_llm_planner.intent.skills import State
from saytree_llm_planner.intent.structure import unclear
from saytree_llm_planner.intent.thesaurus import CONTAINERS, INCIDENTAL, LEAST, MOST, PAST_FORMS, PEOPLE, PREMISES
from saytree_llm_planner.words import stem

SURE_OF_THING = 0.8
SURE_OF_USE = 0.55
SURE_OF_SIBLING = 0.93
BEYOND_DOUBT = 0.85
WORTH_ASKING = 0.3
MOST_SUSPECTS = 3
ALL_ARE_OFFERED = 20
MOST_OF_A_KIND = 8
_MEASURE = re.compile(r"(\d+(?:\.\d+)?) ?(kg|g|lb|mm|cm|m|ml|l)\b")


@dataclass(frozen=True, slots=True)
class Search:
    """For a look-up by meaning."""

    wanted: int | None
    """How many will do, or None for all."""
    need: str
    """What the person remarked, which tells what "something to help" is."""
    confirm: Callable[[str], bool]
    forbidden: Set[str]


class Descriptions:
    def __init__(self, lexicon: Lexicon, judge: Judge, states: Sequence[State]) -> None:
        self._lexicon = lexicon
        self._judge = judge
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
        is_known = bool(found)
        found, ruled_out, is_settled = self._without(phrase, found & pool if is_known else pool, tag)
        if not is_known and self.named(phrase) - self._lexicon.pool(tag):
            other = spoken(min(self.named(phrase)))
            raise Refusal(f"the {other} is no {spoken(tag or 'thing')}; known: {self.listing(self._lexicon.pool(tag))}")
        if not is_settled and self.named(phrase) & found and len(found) == 1:
            raise unclear(repr(str(phrase)))
        if found and not (is_known and is_settled):
            asked = replace(phrase, place=(), exceptions=() if is_settled else phrase.exceptions)
            found = self._by_meaning(asked, found - search.forbidden or found, tag, search)
        return self._lexicon.in_order(found), places | ruled_out

    def to_taste(self, phrase: NounPhrase, remark: str, names: list[str], confirm: Callable[[str], bool]) -> str:
        wish = f"{remark}, I need {phrase}"
        name = next(self._picks(wish, {*names}, is_by_use=False))
        if self._judge.is_wanted(wish, f"bring the {spoken(name)} to you") > SURE_OF_USE:
            return name
        if confirm(f"You say {remark!r}. Will the {spoken(name)} do?"):
            return name
        raise Question(f"Which would you like? Known: {self.listing({*names})}")

    def listing(self, names: Set[str]) -> str:
        return listed(self._lexicon.in_order(names))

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
        if (
            not sizes
            or any(len(each) != 1 for each in sizes.values())
            or len({unit for each in sizes.values() for _, unit in each}) > 1
        ):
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

    def _by_meaning(self, phrase: NounPhrase, pool: Set[str], tag: str | None, search: Search) -> set[str]:
        text = str(phrase) if phrase.words[:1] and phrase.words[0] in english.DETERMINERS else f"the {phrase}"
        if phrase.count and phrase.is_vague:  # the judge sees one thing at a time
            rest = phrase.words[english.position(phrase.words, english.PLACEHOLDERS) + 1 :]
            text = str(replace(phrase, words=("something", *rest))) if rest or phrase.exceptions else text
        need = f"{search.need}, " * bool(phrase.is_vague and search.need)

        is_by_use = phrase.is_vague or bool(phrase.exceptions)
        enough = SURE_OF_USE if is_by_use else SURE_OF_THING

        def meant(name: str) -> float:
            if is_by_use:
                return self._judge.serves(
                    f"{need}I need {text}", spoken(name), self._lexicon.description(name, with_kinds=False)
                )
            # Told that both are sodas, the judge takes one brand for another.
            return self._judge.is_meant(text, self._lexicon.description(name, with_kinds=phrase.head != phrase.words))

        candidates = {name for name in pool if self._has_its_numbers(name, phrase)}
        if PEOPLE & {*phrase.words}:  # some other person is not the speaker
            candidates -= {*self._lexicon.speakers}
        suspects = set() if phrase.is_vague else self._suspects(phrase, candidates)
        # "Grape juice" is no apple juice, but the judge leans to yes when the noun is the same.
        alike = self._lexicon.described(phrase.content[-1]) if phrase.content[1:] and suspects else set()
        if 0 < len(suspects) <= MOST_SUSPECTS and not phrase.exceptions:
            scores = {name: meant(name) for name in self._lexicon.in_order(suspects)}
        else:
            scores = {}
            for name in self._picks(need + text, suspects or candidates, is_by_use=phrase.is_vague):
                scores[name] = meant(name)
                passed = sum(score > enough for score in scores.values())
                is_settled = not phrase.is_vague or len(scores) > 1 or scores[name] > BEYOND_DOUBT
                if (passed >= (search.wanted or MOST_OF_A_KIND) and is_settled) or len(
                    scores
                ) - passed > phrase.is_vague:
                    break
            scores = dict(sorted(scores.items(), key=lambda each: -each[1])[: search.wanted])
        if found := {name for name in scores if scores[name] > (SURE_OF_SIBLING if name in alike else enough)}:
            return found
        said, nearest = " ".join(phrase.content) or str(phrase), max(scores, key=scores.__getitem__, default="")
        if scores.get(nearest, 0) > WORTH_ASKING and search.confirm(f"By {text!r}, do you mean the {spoken(nearest)}?"):
            return {nearest}
        names = self._lexicon.in_order(self._lexicon.pool(tag))
        raise Refusal(unknown(spoken(tag or "thing"), text if phrase.is_vague else said, names))

    def _has_its_numbers(self, name: str, phrase: NounPhrase) -> bool:
        """Pallet 13 is never a name for pallet 12, nor rack D for rack C."""
        labels = [word for word in phrase.content if stem(word).isdecimal() or len(word) == 1]
        return all(self._lexicon.tells_of(word, [name]) for word in labels)

    def _suspects(self, phrase: NounPhrase, pool: Set[str]) -> set[str]:
        """Those that share the most words with the phrase. A word that fits few counts for more."""
        scores: dict[str, float] = {}
        pool = (
            self._lexicon.of_kind("".join(NounPhrase(phrase.head).content[-1:])) & pool or pool
        )  # a blue box is a box
        for word in phrase.content:
            for name in (fitting := self._lexicon.described(word) & pool):
                scores[name] = scores.get(name, 0) + 1 + 1 / (1 + len(fitting))
        best = max(scores.values(), default=0)
        return {name for name, score in scores.items() if score == best}

    def _picks(self, text: str, pool: Set[str], *, is_by_use: bool) -> Iterator[str]:
        """The model's choices among the nearest names, best first."""
        names = self._lexicon.in_order(pool)
        if is_by_use and names[1:]:
            nearest = self._judge.nearest_to_need(text, [*map(self._lexicon.description, names)])
            first, *names = (names[at] for at in nearest)
            yield first
        elif len(names) > ALL_ARE_OFFERED:
            names = [names[at] for at in self._judge.shortlist(text, [*map(self._lexicon.description, names)])]
        while names:
            yield names.pop(self._judge.best(text, [*map(spoken, names)]) if names[1:] else 0)
