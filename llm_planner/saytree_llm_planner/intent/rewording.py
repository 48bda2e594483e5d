"""Other ways to put a statement, for English idioms that stand for moving a thing, and for the person's own verb."""

from collections.abc import Iterator, Set

from saytree_llm_planner.commands import placings
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words, position
from saytree_llm_planner.intent.matching import Match, Matcher
from saytree_llm_planner.intent.noun_phrases import NounPhrase
from saytree_llm_planner.intent.referents import KNOWN, PARTLY_KNOWN, POINTED, Referents
from saytree_llm_planner.intent.skills import Skills
from saytree_llm_planner.intent.statements import Mood, Statement
from saytree_llm_planner.intent.thesaurus import MESS, Family, families_of
from saytree_llm_planner.words import stem, word_set

_OF_THE_IDIOM = word_set("away out rid of go down")
_INTO = english.PLACING - {"on", "down"}
_GIVING = word_set("give hand pass bring take send get fetch serve")
_CAUSING = word_set("put pop stick get set have keep leave draw pull push slide roll swing flick flip turn make")
_RESULTS = {
    word: tuple(command.split())
    for words, command in {
        "on going running": "switch on",
        "off": "switch off",
        "open": "open",
        "ready": "prepare",
        "shut closed": "close",
        "low lower": "turn down",
        "high higher": "turn up",
    }.items()
    for word in words.split()
}
"""In "pull the door shut" and "get the fan going", the last word says what to do."""


class Rewording:
    def __init__(self, skills: Skills, referents: Referents, matcher: Matcher, claimed_verbs: set[str]) -> None:
        """`claimed_verbs` are the stems with which the model's statements open."""
        self._skills = skills
        self._referents = referents
        self._matcher = matcher
        self._claimed_verbs = claimed_verbs

    def matches(self, statement: Statement) -> Iterator[Match]:
        """The best match of each wording, in the order in which they are to be preferred."""
        verb, rest, said = statement.words[0], statement.words[1:], self._said(statement)
        if own := self._own_verb(statement):
            as_said = (*own[1:], *_with_own_preposition(rest[bool(english.PARTICLES & {*rest[:1]}) :], said))
            results = _as_result(own[0], said[said.index(own[0]) + 1 :]) if own[0] in said else []
            for match in filter(
                None, map(self._best, [*results, *self._idioms(own[0], as_said, said), (own[0], *as_said)])
            ):
                yield from [match] if match.least_fit >= PARTLY_KNOWN and all(match.phrases) else []
        yield from filter(None, map(self._best, self._idioms(verb, rest, said)))
        yield from filter(None, [self._best(statement.words)])
        # "Shelve it", "bin it"
        is_place = self._referents.lexicon.partly_named(verb) and stem(verb) not in self._skills.verbs
        if statement.mood is Mood.DO and is_place and verb in said:
            placed = self._best(("bring", *rest, "to", verb))
            yield from [placed] if placed and placed.least_fit >= POINTED else []

    def _idioms(self, verb: str, rest: Words, said: Words) -> Iterator[Words]:
        families = families_of(stem(verb), {*rest})
        things = tuple(word for word in rest if word not in _OF_THE_IDIOM)
        goal_at = position(things, english.PLACING, 1)
        if Family.EMPTY in families and goal_at < len(things) and things[0] not in english.EVERY:
            yield ("bring", "everything", "from", *things[:goal_at], "to", *things[goal_at + 1 :])
        if verb == "clear" and goal_at >= len(things) and not self._things_at(things):
            yield ("clean", *things)
        called = tuple(word for word in rest if word not in english.SPEAKER | english.PLACING | {"over"})
        for action in self._skills.of_family(Family.CALL) if verb in ("get", "fetch", "bring") and called else ():
            named = self._referents.descriptions.named(NounPhrase(called))
            yield from [("call", *called)] if named & self._referents.lexicon.pool(action.tags[0]) else []
        yield from self._without_speaker(verb, rest, said)
        if Family.DISCARD in families and self._is_thrown_away(verb, rest):
            yield ("bring", *things[: position(things, _INTO, 1)], "to", "trash")
        if Family.RELEASE in families and goal_at >= len(things):
            yield ("put", *things, "down")
        yield from _as_result(verb, rest)
        where_at = position(rest, english.LOCATIVE | {"here"}, 1)
        is_mess = MESS & {*rest[:where_at]} or (
            (rest[:1] == ("up",) or {"from", "off"} & {*rest})
            and self._referents.fit(rest[rest[0] == "up" : where_at] or rest, None) < POINTED
        )
        if (
            (Family.CLEAN in families or verb == "clear") and is_mess and where_at < len(rest)
        ):  # "mop up the tea in the hall"
            yield ("clean", *rest[where_at + (rest[where_at] != "here") :])
        if verb in ("put", "pop", "stick") and rest[:1] == ("on",) and not english.PLACING & {*rest[1:]}:
            yield ("switch", *rest)
        for at in range(1, min(len(rest), 4)) if verb in _GIVING and not english.PLACING & {*rest} else ():
            lexicon = self._referents.lexicon  # "give Ann the key"
            is_apart = (
                rest[at] in english.DETERMINERS
                or english.words_before(rest[at : at + 1], said) != {rest[at - 1]}
                or f"{rest[at - 1]} the {rest[at]}" in " ".join(said)
            )
            if (
                is_apart
                and lexicon.named(rest[:at])
                and self._referents.fit(rest[at:], None) >= POINTED
                and not english.SPEAKER & {*rest[:at]}
            ):
                yield (verb, *rest[at:], "to", *rest[:at])
        is_fetched = verb == "fetch" or (verb in ("get", "grab", "take", "have") and ("me" in said or said[0] == "i"))
        is_served = rest[:1] in (("me",), ("us",)) or (is_fetched and self._referents.speakers)
        if is_served and rest[-2:] != ("to", "me"):
            wanted = rest[:-2] if rest[-2:] == ("for", "me") else rest
            yield ("bring", *(word for word in wanted if word not in english.SPEAKER), "to", "me")

    def _without_speaker(self, verb: str, rest: Words, said: Words) -> Iterator[Words]:
        """To "I need the jam on the tray" and "bring me tea at the bar", the model adds a needless "to me"."""
        at = position(rest, word_set("at on in"), 1)
        if rest[-2:] != ("to", "me") or at >= len(rest) - 3:
            return
        thing, place = rest[:at], rest[at + 1 : -2]
        is_destination = "me" not in said or (rest[at] == "at" and not self._referents.speakers)
        if is_destination and self._named(place) and not self._named(thing) & self._things_at(place):
            yield (verb, *thing, "to", *place)

    def _named(self, words: Words) -> Set[str]:
        return self._referents.descriptions.by_words(NounPhrase(words), self._referents.lexicon.pool(None))

    def _things_at(self, place: Words) -> set[str]:
        names = self._named(place)
        return {thing for thing, at in placings(self._referents.facts) if at in names}

    def _is_thrown_away(self, verb: str, rest: Words) -> bool:
        """Whether the world has a place for trash, and the words name no other."""
        goal = rest[position(rest, _INTO, 1) + 1 :]
        is_aimed = "at" in rest or (verb == "throw" and not (goal or {"away", "out"} & {*rest}))
        return not is_aimed and self._referents.fit(("trash", *goal), None) >= KNOWN

    def _own_verb(self, statement: Statement) -> Words:
        """The person's verb and its particle, if the model wrote another in place of one that the robot knows."""
        referents, said, written = self._referents, self._said(statement), {*map(stem, statement.words)}
        if referents.request.is_remedy or stem(statement.words[0]) in map(stem, referents.utterance.words):
            return ()
        clauses = referents.utterance.clauses
        if clauses[statement.clause].corrects and not any(map(self._skills.has_verb, said)):
            said = clauses[statement.clause - 1].words
        # In "the cans go in the bin", "go" is nothing that the robot is to do.
        things = frozenset(word for word in statement.words[1:] if word not in english.FUNCTION_WORDS) | {"it"}
        verbs = [
            word
            for word in said[: position(said, things)]
            if self._skills.has_verb(word)
            and stem(word) not in self._claimed_verbs | written
            and (word == said[0] or not referents.lexicon.knows(word))
        ]
        kin = families_of(stem(statement.words[0]), written)
        alike = [word for word in verbs if kin & families_of(stem(word), {*said})]
        verb = "".join(alike[:1] or verbs[-1:])
        is_served = referents.speakers and english.SPEAKER & {*statement.words} and "pick" not in said
        if not verb or (
            is_served and families_of(stem(verb)) & {Family.TAKE, Family.MOVE} and english.FIRST_PERSON & {*said}
        ):
            return ()
        after = said[said.index(verb) + 1 :]
        return (verb, *dict.fromkeys(word for word in (*after[:1], *after[-1:]) if word in english.PARTICLES - {"in"}))

    def _said(self, statement: Statement) -> Words:
        return self._referents.utterance.clauses[statement.clause].words

    def _best(self, words: Words) -> Match | None:
        return next(iter(self._matcher.commands(words)), None)


def _as_result(verb: str, rest: Words) -> list[Words]:
    return [(*_RESULTS[rest[-1]], *rest[:-1])] if rest[1:] and rest[-1] in _RESULTS and verb in _CAUSING else []


def _with_own_preposition(words: Words, said: Words) -> Words:
    """The model's "to the shelf" may have been "on the shelf"."""
    at = position(words, english.TOWARDS)
    spoken = english.words_before(words[at + 1 : at + 2], said) & english.PLACING
    return (*words[:at], *spoken, *words[at + 1 :]) if len(spoken) == 1 else words
