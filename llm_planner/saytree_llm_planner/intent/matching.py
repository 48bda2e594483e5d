"""Which of a library's commands or facts a statement's words could be, and which words go in each port."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words, position
from saytree_llm_planner.intent.referents import KNOWN, POINTED, UNFIT, UNKNOWN, Referents, amount_fit
from saytree_llm_planner.intent.skills import Action, Skill, Skills, State
from saytree_llm_planner.intent.statements import is_state
from saytree_llm_planner.intent.thesaurus import LIGHT_VERBS, PAST_FORMS, Family, families_of, is_worded, synonyms
from saytree_llm_planner.words import stem, word_set

OWN_WORDS, SYNONYM, HINTED, NO_SIGN = 3, 2, 1, 0
"""What speaks for a command or a fact in the words around its things. Below SYNONYM, the model must vouch for it."""

Phrases = tuple[Words, ...]

_AROUND_THINGS = (
    english.PARTICLES | english.PREPOSITIONS | english.MANNERS | english.SPEAKER | word_set(", the your a today")
)
_AFTER_A_THING = english.PREPOSITIONS | english.PARTICLES | word_set("a an some its their")
_OF_POSTURE = word_set("position pose posture configuration")
_AROUND_SUBJECTS = _AROUND_THINGS | english.COPULAS | word_set("not no there you robot it being")


@dataclass(frozen=True, slots=True)
class Match:
    skill: Skill
    phrases: tuple[Words, ...]
    """For each port. A port that was not spoken of has no words."""
    fits: tuple[float, ...]
    evidence: int
    is_negated: bool = False

    @property
    def least_fit(self) -> float:
        return min(self.fits, default=KNOWN)

    @property
    def is_sure(self) -> bool:
        return self.evidence >= SYNONYM and self.least_fit >= UNKNOWN

    @property
    def rank(self) -> tuple[float, ...]:
        return self.is_sure, round(self.least_fit), self.evidence, sum(self.fits), sum(map(len, self.phrases))


class Matcher:
    def __init__(self, skills: Skills, referents: Referents) -> None:
        self._skills = skills
        self._referents = referents

    def commands(self, words: Words) -> list[Match]:
        """The best way to read the words as each command that they could be, best first."""
        fit = cache(self._referents.fit)
        families = families_of(stem(words[0]), {*map(stem, words)})
        likely = [a for a in self._skills.actions if stem(words[0]) in a.vocabulary or a.families & families]
        matches = _best_of(self._as_command(action, words, fit) for action in likely)
        if matches and matches[0].is_sure and matches[0].least_fit >= POINTED:
            return matches
        return _best_of(self._as_command(action, words, fit) for action in self._skills.actions)

    def loosely(self, words: Words) -> list[Match]:
        """With any words but the known things left for the judge: "take stock of rack C", "light the hall with it"."""
        fit = cache(self._referents.fit)
        starts = [
            1,
            *(at + 1 for at, word in enumerate(words) if at and word in english.PREPOSITIONS | english.PARTICLES),
        ]
        ends = [at for at, word in enumerate(words) if word in _AFTER_A_THING] + [len(words)]
        phrases = [
            words[start:end]
            for start in starts
            for end in ends
            if start < end and words[start] not in _AROUND_THINGS - {"the"}
        ]
        phrases = [phrase for phrase in phrases if phrase[-1] not in english.PREPOSITIONS | english.PARTICLES]
        names = {word for word in words[1:] if self._referents.lexicon.named([word])}
        phrases = [phrase for phrase in phrases if names <= {*phrase}]
        return _best_of(
            (
                Match(action, (phrase,), (score,), NO_SIGN)
                for phrase in phrases
                if (score := fit(phrase, action.tags[0])) >= POINTED
            )
            for action in self._skills.actions
            if len(action.tags) == 1 and not action.contract.quantities.keys() & {*action.tags}
        )

    def states(self, words: Words) -> list[Match]:
        fit = cache(self._referents.fit)
        return _best_of(self._as_state(state, words, fit) for state in self._skills.states)

    def _as_command(self, action: Action, words: Words, fit: Callable[[Words, str], float]) -> Iterator[Match]:
        verb, quantities = stem(words[0]), action.contract.quantities
        idioms = {word for family in action.families for wording in family.wordings for word in wording[1:]}
        idioms |= set() if action.tags else _OF_POSTURE

        def is_spare(word: str) -> bool:
            is_part_of_thing = word in english.FUNCTION_WORDS and word not in english.ELSEWHERE
            return (
                word in _AROUND_THINGS
                or word in idioms
                or (bool(synonyms(stem(word)) & action.vocabulary) and not is_part_of_thing)
            )

        def port_fit(phrase: Words, tag: str) -> float:
            is_of_the_verb = all(is_spare(word) and not self._referents.lexicon.knows(word) for word in phrase)
            if is_of_the_verb and {*phrase} - english.FUNCTION_WORDS:
                return UNFIT  # "pump the tyres" says what to do, and not whose they are
            return UNKNOWN if not phrase else amount_fit(phrase) if tag in quantities else fit(phrase, tag)

        for spoken_of in range(len(action.tags), max(len(action.tags) - 2, -1), -1):
            for phrases, gaps in _carvings(words[1:], spoken_of, is_spare):
                rest, between = sum(gaps, ()), gaps[1:-1]
                phrases += ((),) * (len(action.tags) - spoken_of)
                # A word right before a thing qualifies it: "get the sharpened saw" asks for no sharpening.
                is_qualifier = bool(phrases and gaps[0]) and gaps[0][-1] not in english.FUNCTION_WORDS
                evidence = self._verb_evidence(
                    action, verb, (*gaps[0][:-1], *sum(gaps[1:], ())) if is_qualifier else rest
                )
                is_by_verb = verb in action.verbs
                if spoken_of < len(action.tags) and (evidence < SYNONYM or not is_by_verb or _says_more(rest, action)):
                    continue
                if between and (
                    (english.SPEAKER & {*gaps[-1][:2]} and "to" in gaps[-1])
                    or not all(_leads_to(action, gap) for gap in between)
                ):
                    continue
                is_joined = not all(between)  # "put it aside"
                if is_joined and (len(phrases[-1]) > 1 or not self._referents.lexicon.named(phrases[-1])):
                    continue
                for order in permutations(phrases) if all(phrases) else [phrases]:
                    fits = tuple(port_fit(phrase, tag) for phrase, tag in zip(order, action.tags, strict=True))
                    needed = KNOWN if order != phrases else POINTED if is_joined else UNFIT
                    if min(fits, default=KNOWN) >= needed:
                        yield Match(action, order, tuple(each - 0.05 * (order != phrases) for each in fits), evidence)

    def _verb_evidence(self, action: Action, verb: str, rest: Sequence[str]) -> int:
        others = {*map(stem, rest)}
        families = families_of(verb, others)
        is_kin = bool((families | {Family.MOVE} if Family.RELEASE in families else families) & action.families)
        own = [wording for wording in action.wordings if is_worded(wording, verb, others)]
        is_outdone = (
            bool(families) and not is_kin and families != families_of(verb) and all(len(each) == 1 for each in own)
        )
        if Family.GO in action.families and Family.MOVE in families and not english.PREPOSITIONS & others:
            return NO_SIGN  # "move the box" is not "move to the box"
        if own and not is_outdone:
            return OWN_WORDS
        # In "take a picture" and "put a label on", the noun is the verb.
        nouns = {
            stem(word)
            for word in rest
            if word not in english.FUNCTION_WORDS and not self._referents.lexicon.knows(word)
        }
        own_verbs = {each[0] for each in action.wordings if each[1:] == () and "off" not in others}
        nouns = {each for noun in nouns for each in synonyms(noun)} & (self._skills.telling(action) | own_verbs)
        if is_kin or (
            nouns and (verb in LIGHT_VERBS or verb in action.vocabulary or families & {Family.MOVE, Family.GO})
        ):
            return SYNONYM
        return HINTED if verb in action.vocabulary - LIGHT_VERBS or nouns else NO_SIGN

    def _as_state(self, state: State, words: Words, fit: Callable[[Words, str], float]) -> Iterator[Match]:
        predicate = words[position(words, english.COPULAS) :] if len(state.tags) == 1 else ()

        def is_spare(word: str) -> bool:
            return word in _AROUND_SUBJECTS or _plain(word) in state.cues

        carvings = list(_carvings(words, len(state.tags), is_spare))
        if predicate and words[0] not in ("you", "robot", "there") and (subject := words[: -len(predicate)]):
            carvings.append(((subject,), ((), predicate)))
        for phrases, gaps in carvings:
            rest = sum(gaps, ())
            said = {*map(_plain, rest)}
            unexplained = not all(map(is_spare, rest))
            evidence = OWN_WORDS if said & state.own_cues else SYNONYM if said & state.cues else NO_SIGN
            is_negated = bool(sum(word in ("not", "no") for word in rest) % 2)
            for order in permutations(phrases) if all(gaps[1:-1]) else ():
                fits = tuple(fit(phrase, tag) for phrase, tag in zip(order, state.tags, strict=True))
                if not any(is_state(phrase) or phrase[0] in english.COPULAS for phrase in phrases):
                    fits = tuple(each - 0.05 * (order != phrases) for each in fits)
                    yield Match(state, order, fits, min(evidence, HINTED) if unexplained else evidence, is_negated)


def _plain(word: str) -> str:
    return stem(PAST_FORMS.get(word, word))


def _best_of(groups: Iterator[Iterator[Match]]) -> list[Match]:
    best = (max(group, key=lambda match: match.rank, default=None) for group in groups)
    return sorted(filter(None, best), key=lambda match: match.rank, reverse=True)


def _carvings(words: Words, count: int, is_spare: Callable[[str], bool]) -> Iterator[tuple[Phrases, Phrases]]:
    """Each way to take `count` phrases out of the words and leave only spare ones, with the gaps around them."""
    if count == 0:
        if all(map(is_spare, words)):
            yield (), (words,)
        return
    for start in range(len(words)):
        if words[start] not in english.PREPOSITIONS | english.MANNERS | {
            ",",
            "not",
            "up",
            "down",
            "away",
            "over",
            "out",
        }:
            for end in range(start + 1, len(words) + 1):
                if words[end - 1] not in english.PREPOSITIONS | english.JOINERS | {"the"}:
                    for phrases, rest in _carvings(words[end:], count - 1, is_spare):
                        yield (words[start:end], *phrases), (words[:start], *rest)
        if not is_spare(words[start]):
            return


def _says_more(rest: Sequence[str], action: Action) -> bool:
    return bool(english.SPEAKER & {*rest}) and Family.MOVE in action.families


def _leads_to(action: Action, gap: Words) -> bool:
    """ "From the shelf" and "with the cloth" do not say where to."""
    foreign = {"from", "off", "with", "of", "by", "near", "for"} & {*gap} - action.examples_vocabulary
    return not foreign or bool(english.PLACING & {*gap})
