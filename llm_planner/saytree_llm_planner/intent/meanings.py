"""Which entities the model takes a phrase to mean, where the world's own words do not tell."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace

from saytree_behavior_lib.errors import Question, Refusal, listed, unknown
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.noun_phrases import NounPhrase
from saytree_llm_planner.intent.thesaurus import PEOPLE
from saytree_llm_planner.words import stem

SURE_OF_THING = 0.8
SURE_OF_USE = 0.55
SURE_OF_SIBLING = 0.93
BEYOND_DOUBT = 0.85
WORTH_ASKING = 0.3
MOST_SUSPECTS = 3
ALL_ARE_OFFERED = 20
MOST_OF_A_KIND = 8


@dataclass(frozen=True, slots=True)
class Search:
    """For a look-up by meaning."""

    wanted: int | None
    """How many will do, or None for all."""
    need: str
    """What the person remarked, which tells what "something to help" is."""
    confirm: Callable[[str], bool]
    forbidden: Set[str]


class Meanings:
    def __init__(self, lexicon: Lexicon, judge: Judge) -> None:
        self._lexicon = lexicon
        self._judge = judge

    def find(self, phrase: NounPhrase, pool: Set[str], tag: str | None, search: Search) -> set[str]:
        text = _one_of(phrase)
        need = f"{search.need}, " * bool(phrase.is_vague and search.need)
        is_by_use = phrase.is_vague or bool(phrase.exceptions)
        enough = SURE_OF_USE if is_by_use else SURE_OF_THING

        def meant(name: str) -> float:
            # Told that both are sodas, the judge takes one brand for another.
            with_kinds = not is_by_use and phrase.head != phrase.words
            described = self._lexicon.description(name, with_kinds=with_kinds)
            if is_by_use:
                return self._judge.serves(f"{need}I need {text}", spoken(name), described)
            return self._judge.is_meant(text, described)

        candidates = {name for name in pool - search.forbidden or pool if self._has_its_numbers(name, phrase)}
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
                is_sure = not phrase.is_vague or len(scores) > 1 or scores[name] > BEYOND_DOUBT
                has_enough = is_sure and passed >= (search.wanted or MOST_OF_A_KIND)
                if has_enough or len(scores) - passed > phrase.is_vague:
                    break
            scores = dict(sorted(scores.items(), key=lambda each: -each[1])[: search.wanted])
        if found := {name for name in scores if scores[name] > (SURE_OF_SIBLING if name in alike else enough)}:
            return found
        said, nearest = " ".join(phrase.content) or str(phrase), max(scores, key=scores.__getitem__, default="")
        if scores.get(nearest, 0) > WORTH_ASKING and search.confirm(f"By {text!r}, do you mean the {spoken(nearest)}?"):
            return {nearest}
        names = self._lexicon.in_order(self._lexicon.pool(tag))
        raise Refusal(unknown(spoken(tag or "thing"), text if phrase.is_vague else said, names))

    def to_taste(self, phrase: NounPhrase, remark: str, names: list[str], confirm: Callable[[str], bool]) -> str:
        wish = f"{remark}, I need {phrase}"
        name = next(self._picks(wish, {*names}, is_by_use=False))
        if self._judge.is_wanted(wish, f"bring the {spoken(name)} to you") > SURE_OF_USE:
            return name
        if confirm(f"You say {remark!r}. Will the {spoken(name)} do?"):
            return name
        raise Question(f"Which would you like? Known: {listed(names)}")

    def _has_its_numbers(self, name: str, phrase: NounPhrase) -> bool:
        """Pallet 13 is never a name for pallet 12, nor rack D for rack C."""
        labels = [word for word in phrase.content if stem(word).isdecimal() or len(word) == 1]
        return all(self._lexicon.tells_of(word, [name]) for word in labels)

    def _suspects(self, phrase: NounPhrase, pool: Set[str]) -> set[str]:
        """Those that share the most words with the phrase. A word that fits few counts for more."""
        scores: dict[str, float] = {}
        noun = "".join(NounPhrase(phrase.head).content[-1:])
        pool = self._lexicon.of_kind(noun) & pool or pool  # a blue box is a box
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


def _one_of(phrase: NounPhrase) -> str:
    """The judge sees one thing at a time, so "two things to eat" is "something to eat"."""
    rest = phrase.words[english.position(phrase.words, english.PLACEHOLDERS) + 1 :]
    if phrase.count and phrase.is_vague and (rest or phrase.exceptions):
        return str(replace(phrase, words=("something", *rest)))
    return str(phrase) if phrase.words[:1] and phrase.words[0] in english.DETERMINERS else f"the {phrase}"
