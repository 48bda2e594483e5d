"""Mending one statement against the clause that it restates: its mood, and words that the model lost or made up."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.statements import Mood, Statement, is_state, negated
from saytree_llm_planner.intent.utterance import Clause, Utterance
from saytree_llm_planner.words import stem, word_set

_INSISTING = word_set("ensure sure verify confirm chance")
_INQUIRING = word_set("if whether check tell see know look find wonder wondering what where which who how why")
_OPENS_A_QUESTION = english.COPULAS | word_set("do does did")
_THE_OTHER = "the other one"
_OBJECTS = word_set("it them that this")
_RELATIVE = word_set("that which without except")


def mended(statement: Statement, utterance: Utterance) -> Statement:
    clause, *later = utterance.clauses[statement.clause :]
    if clause.is_remark and later and _THE_OTHER in str(later[0]) and not later[0].is_remark:
        statement, clause = replace(statement, clause=statement.clause + 1), later[0]
    said = clause.words
    if outright := _replaced(statement, clause, utterance):
        return outright
    words = _without_invented_place(_with_object(statement, clause), utterance)
    words = _with_contents(_with_speaker(words, utterance.clauses), said)
    words = _with_other(words, said)
    words = _with_source(_with_relative_in_place(words, said), said)
    return Statement(_mood(statement, clause, utterance), words, statement.clause)


def _replaced(statement: Statement, clause: Clause, utterance: Utterance) -> Statement | None:
    """Where the model mistook the kind of the clause, the person's own words do better."""
    said, (verb, *_) = clause.words, statement.words
    is_no_question = statement.mood is Mood.TELL and not _is_asked(clause)
    if is_no_question and utterance.is_verb(said[0]):
        return replace(statement, mood=Mood.DO, words=said)
    is_echo = statement.mood is Mood.DO and not utterance.is_verb(verb) and english.COPULAS & {*statement.words}
    if clause.is_remark and (is_echo or is_no_question):
        return replace(statement, mood=Mood.SO)
    is_exception = "but" in clause.opener and said[0] in ("no", "not", "nothing") and not utterance.has_verb(clause)
    if is_exception and said[1:] and (statement.mood is Mood.ENSURE or verb in ("exclude", "except")):
        return replace(statement, mood=Mood.NEVER, words=said[1:])  # "a drink, but nothing sweet"
    if "where" in said[:-1] and _mood(statement, clause, utterance) is Mood.TELL:
        return replace(statement, words=said[said.index("where") :])
    return None


def _mood(statement: Statement, clause: Clause, utterance: Utterance) -> Mood:
    said = {*(utterance.words if clause.is_demanded else clause.words)}
    is_insisted = _INSISTING & said or ({"check", "that"} <= said and not {"if", "whether"} & said)
    is_stated = not _is_asked(clause) and "?" not in utterance.words
    is_wish = statement.mood is Mood.SO and not clause.is_remark
    return Mood.ENSURE if is_wish or (statement.mood is Mood.TELL and (is_insisted or is_stated)) else statement.mood


def _is_asked(clause: Clause) -> bool:
    return bool(_INQUIRING & {*clause.words, *clause.opener}) or clause.words[0] in _OPENS_A_QUESTION


def _without_invented_place(words: english.Words, utterance: Utterance) -> english.Words:
    """The model may carry "everything in cupboard" over from its examples."""
    is_placed = words[1:3] == ("everything", "in") and words[3:] and "everything" in utterance.words
    is_invented = is_placed and not (utterance.has(words[3]) or utterance.is_thing(words[3]))
    return (*words[:2], *words[4:]) if is_invented else words


def with_unless(condition: Statement, clause: Clause) -> Statement:
    """The model may copy the state after "unless" as it stands, and so test for the opposite."""
    is_copy = not clause.is_negative and {*condition.words} <= {*clause.words} and is_state(condition.words)
    return replace(condition, words=negated(condition.words)) if is_copy else condition


def _with_object(statement: Statement, clause: Clause) -> english.Words:
    """The model may shorten "move it to the dock" to "move to dock", which is another action."""
    verb, *rest = statement.words
    pronouns = [word for said, word in pairwise(clause.words) if stem(said) == stem(verb) and word in _OBJECTS]
    is_lost = {*rest} <= english.PARTICLES or rest[0] in english.TOWARDS | {"at"}
    return (verb, *pronouns[:1], *rest) if is_lost else statement.words


def _with_relative_in_place(words: english.Words, said: english.Words) -> english.Words:
    """The model may drop "that is not heavy", or write it after the destination. People put "except …" there too."""
    at, spoken_at = english.position(words, _RELATIVE, 2), english.position(said, _RELATIVE, 2)
    goal = max((index for index, word in enumerate(words[:at]) if word in english.TOWARDS), default=0)
    if goal and words[at : at + 1] == ("except",) and not english.EVERY & {*words[goal:]}:
        return (*words[:goal], *words[at:], *words[goal:at])
    if spoken_at == len(said) or said[spoken_at - 1] not in words[1 : at - (at < len(words))]:
        return words
    noun = words.index(said[spoken_at - 1], 1) + 1
    if at < len(words):
        return (*words[:noun], *words[at:], *words[noun:at])
    relative = said[spoken_at : english.position(said, english.TOWARDS, spoken_at)]
    is_dropped = not {*relative} & {*words[noun:]} - english.FUNCTION_WORDS and english.NEGATIONS & {*relative}
    return (*words[:noun], *relative, *words[noun:]) if is_dropped else words


def _with_contents(words: english.Words, said: english.Words) -> english.Words:
    """The model may take "whatever is on the tray" for the tray."""
    found = re.search(r"\b(?:whatever|everything|anything|what) (?:that )?(?:is )?(on|in) the (\w+)", " ".join(said))
    return (words[0], "everything", found[1], *words[1:]) if found and words[1:2] == (found[2],) else words


def _with_other(words: english.Words, said: english.Words) -> english.Words:
    """For "the other one", the model may write the very one that it is not."""
    at = english.position(words, english.PLACING, 1)
    thing = {*words[1:at]} - english.FUNCTION_WORDS
    is_spelt_out = thing and not thing & {*said} and _THE_OTHER in " ".join(said)
    return (words[0], "other", "one", *words[at:]) if is_spelt_out else words


def _with_speaker(words: english.Words, clauses: Sequence[Clause]) -> english.Words:
    """After "the key is on the hook, bring it over", the hook is no destination."""
    at = english.position(words, english.TOWARDS)
    thing, place = ({*part} - english.FUNCTION_WORDS for part in (words[1:at], words[at:]))
    for clause in clauses if thing and place else ():
        told = re.fullmatch(r"(.+) (?:is|are) (?:on|in|at) (.+)", str(clause))
        is_only_here = not any(place <= {*each.words} for each in clauses if each is not clause)
        if told and clause.is_remark and is_only_here and thing <= {*told[1].split()} and place <= {*told[2].split()}:
            return (*words[:at], "to", "me")
    return words


def _with_source(words: english.Words, said: english.Words) -> english.Words:
    """What is to come from a place must not be taken there."""
    at = english.position(words, english.TOWARDS)
    before = english.words_before(words[at + 1 : at + 2], said)
    return (*words[:at], "from", *words[at + 1 :]) if before and before <= {"from", "off", "of"} else words
