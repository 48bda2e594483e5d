"""Matching the model's lines with the person's clauses, and mending what a small model gets wrong and code can see.

That is the order of "before" and "after", the reach of an "if", words that were taken back, and a dropped "don't".
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.statements import Line, Mood, Statement, is_state, negated
from saytree_llm_planner.intent.thesaurus import families_of
from saytree_llm_planner.intent.utterance import Clause, Utterance
from saytree_llm_planner.words import stem, word_set

_INSISTING = word_set("ensure sure verify confirm")
_INQUIRING = word_set("if whether check tell see know look find wonder wondering what where which who how why")
_OBJECTS = word_set("it them that this")
_RELATIVE = word_set("that which without except")
_REGARDLESS = word_set("regardless anyway way case finally afterwards after")


def align(lines: Sequence[Line], utterance: Utterance) -> list[Line]:
    clauses, homes = utterance.clauses, _Homes(utterance, has_else=any(line.is_else for line in lines))
    lines = [homes.settle(line) for line in _without_false_alternatives(lines, utterance)]
    lines = _without_retracted(_without_reasons(_with_alternatives(lines, utterance), utterance), clauses)
    lines = _with_whole_branches(lines, clauses)
    ranks = _ranks(clauses)
    if ranks != sorted(ranks) or any({"before", "after"} & {*clause.opener} for clause in clauses):
        lines.sort(key=lambda line: ranks[line.options[0].clause])
    return lines + _dropped_prohibitions(lines, clauses)


def statements_of(lines: Sequence[Line]) -> list[Statement]:
    every = (statement for line in lines for options in (*line.condition, line.options) for statement in options)
    return list(dict.fromkeys(every))


class _Homes:
    def __init__(self, utterance: Utterance, *, has_else: bool) -> None:
        self._has_else = has_else
        self._utterance = utterance
        self._taken: list[int] = []
        self._conditions: dict[Statement, Statement] = {}

    def settle(self, line: Line) -> Line:
        for statement in statements_of([replace(line, options=())]):
            if statement not in self._conditions:
                self._conditions[statement] = self._homed(statement, is_condition=True)
        condition = tuple(tuple(map(self._conditions.__getitem__, options)) for options in line.condition)
        return Line(tuple(self._homed(each, is_condition=False) for each in line.options), condition, line.is_else)

    def _homed(self, statement: Statement, *, is_condition: bool) -> Statement:
        clauses = self._utterance.clauses
        scores = [
            self._overlap(statement, clause) + 2 * (clause.is_condition == is_condition) - 0.6 * (at in self._taken)
            for at, clause in enumerate(clauses)
        ]
        after = self._taken[-1] if self._taken else 0
        home = max(range(len(clauses)), key=lambda at: (scores[at], at >= after, -at))
        self._taken.append(home)
        said = clauses[home].words
        if statement.mood is Mood.NEVER and self._is_of_next_clause(statement, home):
            self._taken[-1] += 1
            return Statement(Mood.DO, statement.words, home + 1)
        is_insisted = _INSISTING & {*said} or ("check" in said and not {"if", "whether"} & {*said} and "that" in said)
        is_wish = statement.mood is Mood.SO and not clauses[home].is_remark
        is_asked = bool(_INQUIRING & {*said, *clauses[home].opener}) or said[0] in english.COPULAS | {
            "do",
            "does",
            "did",
        }
        if statement.mood is Mood.TELL and not is_asked and self._utterance.is_verb(said[0]):
            return Statement(Mood.DO, said, home)  # an order that the model took for a question
        is_echo = (
            statement.mood is Mood.DO
            and not self._utterance.is_verb(statement.words[0])
            and english.COPULAS & {*statement.words}
        )
        if clauses[home].is_remark and (is_echo or (statement.mood is Mood.TELL and not is_asked)):
            return Statement(Mood.SO, statement.words, home)
        is_exception = said[0] in ("no", "not", "nothing") and said[1:] and not self._utterance.has_verb(clauses[home])
        if (
            is_exception
            and (statement.mood is Mood.ENSURE or statement.words[0] in ("exclude", "except"))
            and "but" in clauses[home].opener
        ):
            return Statement(Mood.NEVER, said[1:], home)  # "a drink, but nothing sweet"
        is_insisted = is_insisted or not is_asked
        mood = Mood.ENSURE if is_wish or (statement.mood is Mood.TELL and is_insisted) else statement.mood
        if mood is Mood.TELL and "where" in said[:-1]:
            return Statement(mood, said[said.index("where") :], home)
        if is_condition and "unless" in clauses[home].opener and not self._has_else:
            statement = _with_unless(statement, clauses[home])
        words = _with_speaker(self._without_invented_place(_with_object(statement, clauses[home])), clauses)
        statement = Statement(mood, words, home)
        return replace(
            statement, words=_with_source(_with_relative_in_place(_with_contents(statement.words, said), said), said)
        )

    def _is_of_next_clause(self, statement: Statement, home: int) -> bool:
        """In "don't bother with the hat, take the coat", the model may put the one's "never" on the other."""
        clause, *later = self._utterance.clauses[home:]
        content = {stem(word) for word in statement.words if word not in english.FUNCTION_WORDS}
        own_things = {
            stem(word) for word in clause.words if word not in english.FUNCTION_WORDS and self._utterance.is_thing(word)
        }
        is_next = later and not later[0].is_negative and content <= later[0].stems and "or" not in later[0].opener
        return bool(is_next and own_things and not content & clause.stems)

    def _without_invented_place(self, words: english.Words) -> english.Words:
        """The model may carry "everything in cupboard" over from its examples."""
        is_placed = words[1:3] == ("everything", "in") and words[3:] and "everything" in self._utterance.words
        is_invented = is_placed and not (self._utterance.has(words[3]) or self._utterance.is_thing(words[3]))
        return (*words[:2], *words[4:]) if is_invented else words

    def _overlap(self, statement: Statement, clause: Clause) -> float:
        content = {word for word in statement.words if word not in english.FUNCTION_WORDS - {"on", "off"}}
        shared = sum(any(self._utterance.is_same(said, word) for said in clause.words) for word in content)
        verb, others = stem(statement.words[0]), {*statement.words}
        kin = families_of(verb, others)
        has_verb = verb in clause.stems or any(kin & families_of(each, clause.stems) for each in clause.stems)
        is_negative = statement.mood is Mood.NEVER or bool((english.NEGATIONS | english.EXCEPTING) & others)
        has_object = bool(shared - (verb in clause.stems) or english.PRONOUNS & {*clause.words})
        agrees = (clause.is_negative == is_negative) + (statement.mood is Mood.NEVER and clause.is_negative)
        thing = next((word for word in statement.words[1:] if word in content), "")
        shared += (
            clause.is_negative
            and not is_negative
            and -(not any(self._utterance.is_same(said, thing) for said in clause.words))
        )
        return shared + 1.6 * (has_verb and has_object) + agrees - 0.5 * clause.is_remark


def _with_unless(condition: Statement, clause: Clause) -> Statement:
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


def _without_false_alternatives(lines: Sequence[Line], utterance: Utterance) -> list[Line]:
    """The model may write a correction as an "else", or keep its "no"."""
    if not any(clause.corrects for clause in utterance.clauses) or {"or", "if", "else"} & {*utterance.words}:
        return list(lines)
    mood = None if any(clause.is_negative for clause in utterance.clauses) else Mood.DO
    return [
        replace(line, options=(replace(each, mood=mood) if mood and each.mood is Mood.NEVER else each,))
        for line in lines
        for each in line.options
    ]


def _with_alternatives(lines: Sequence[Line], utterance: Utterance) -> list[Line]:
    """ "Do this. If not, do that" and "this or that" offer a choice, for which the model may invent a condition."""
    if any(clause.is_condition for clause in utterance.clauses):
        return list(lines)
    if "or" in utterance.words and [line.is_else for line in lines if line.condition] == [False, True]:
        lines = [line if line.is_else else Line(line.options) for line in lines]
    elif "if not" not in " ".join(utterance.words):
        return list(lines)
    joined = list(lines[:1])
    for line in lines[1:]:
        joined += [Line(joined.pop().options + line.options) if line.condition else line]
    return joined


def _without_reasons(lines: Sequence[Line], utterance: Utterance) -> list[Line]:
    """Beside a request, a remark is its reason, unless it alone names something: "the desk is filthy, and …"."""
    lines = [line for line in lines if line.options[0].mood is not Mood.SO]
    requests = [line for line in lines if line.condition or not utterance.clauses[line.options[0].clause].is_remark]
    requested = {stem(word) for statement in statements_of(requests) for word in statement.words}

    def stands_alone(statement: Statement) -> bool:
        said = utterance.clauses[statement.clause].stems - requested
        things = (word for word in statement.words if word not in english.FUNCTION_WORDS and utterance.is_thing(word))
        return any(stem(word) in said for word in things)

    return [line for line in lines if not requests or line in requests or stands_alone(line.options[0])]


def _without_retracted(lines: Sequence[Line], clauses: Sequence[Clause]) -> list[Line]:
    """Of "the cola, no, the water" the model may keep both, as two lines that differ in one place."""

    def is_replaced(earlier: Statement, later: Statement) -> bool:
        changes = [
            code for code, *_ in SequenceMatcher(a=earlier.words, b=later.words).get_opcodes() if code != "equal"
        ]
        corrected = clauses[earlier.clause + 1 : earlier.clause + 2]
        is_new = any(
            each.corrects and each.stems & {*map(stem, {*later.words} - {*earlier.words})} for each in corrected
        )
        return is_new and changes == ["replace"] and earlier.mood == later.mood

    kept = [line for line, following in pairwise(lines) if not is_replaced(line.options[0], following.options[0])]
    return [*kept, *lines[-1:]]


def _with_whole_branches(lines: Sequence[Line], clauses: Sequence[Clause]) -> list[Line]:
    """A command belongs to the "if" before it until the sentence ends, or if an "else" is still to come."""
    whole = list(lines[:1])
    for at, line in enumerate(lines[1:], 1):
        previous = whole[-1]
        if previous.condition and not line.condition:
            home, before = (clauses[each.options[0].clause] for each in (line, previous))
            is_trailing = previous.options[0].clause < previous.condition[0][0].clause and not previous.is_else
            goes_on = home.sentence == before.sentence and not _REGARDLESS & {*home.words[:3], *home.opener}
            awaits_else = any(each.is_else and each.condition == previous.condition for each in lines[at:])
            if awaits_else or (goes_on and not is_trailing):
                line = replace(previous, options=line.options)
        whole.append(line)
    return whole


def _ranks(clauses: Sequence[Clause]) -> list[float]:
    """When each clause is to happen."""
    ranks = [float(at) for at in range(len(clauses))]
    for at, clause in enumerate(clauses):
        opener = {*clause.opener}
        sentence = [index for index, each in enumerate(clauses) if each.sentence == clause.sentence]
        earlier = [index for index in sentence if index < at and not clauses[index].is_remark]
        leads = not earlier or (bool({"and", "but", "then"} & opener) and at < sentence[-1])
        is_timed = {"before", "after", "once", "when"} & opener and "that" not in opener
        end = next((i for i in sentence if i > at and {*clauses[i].opener} - {"and"}), sentence[-1] + 1)
        if {"before", "that"} <= opener or (at and ("first" in opener or clause.words[-1] in ("first", "beforehand"))):
            start = -1.0 if "that" not in opener else min(ranks[index] for index in earlier[-1:] or range(at + 1)) - 1
        elif is_timed and "before" in opener and leads:
            start = float(sentence[-1])
        elif is_timed and "before" not in opener and not leads:
            start = max((i for i in earlier if "then" in clauses[i].opener), default=earlier[0]) - 1.0
        else:
            continue
        for index in range(at, end):
            ranks[index] = start + 0.5 + (index - at) / 100
    return ranks


def _dropped_prohibitions(lines: Sequence[Line], clauses: Sequence[Clause]) -> list[Line]:
    statements = statements_of(lines)
    taken = {statement.clause for statement in statements}
    written = {stem(word) for statement in statements for word in statement.words}
    dropped = []
    for at, clause in enumerate(clauses):
        negation = english.position(clause.words, english.NEGATIONS)
        words = clause.words[negation + 1 :]
        words = words[2:] if words[:2] == ("need", "to") else words
        other = english.position(words, english.OTHER)
        words = words[: words.index(",")] if "," in words[:other] and words[other:] else words  # "not that, the other"
        is_order = all(word in english.COURTESIES | english.MANNERS for word in clause.words[:negation])
        is_new = any(stem(word) not in written for word in words if word not in english.FUNCTION_WORDS)
        if clause.is_negative and is_order and is_new and at not in taken and not clause.is_condition:
            dropped.append(Line((Statement(Mood.NEVER, words, at),)))
    return dropped
