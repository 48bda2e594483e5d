"""Matching the model's lines with the person's clauses, and mending what a small model gets wrong and code can see.

That is the order of "before" and "after", the reach of an "if", words that were taken back, and a dropped "don't".
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.mending import mended, with_unless
from saytree_llm_planner.intent.statements import Line, Mood, Statement
from saytree_llm_planner.intent.thesaurus import families_of
from saytree_llm_planner.intent.utterance import Clause, Utterance
from saytree_llm_planner.words import stem, word_set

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
    """Finds the clause that each statement restates."""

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
        for at in (home + 1, home) if statement.mood is Mood.NEVER else ():
            if self._follows_a_waiver(statement, at):
                self._taken[-1] = at
                return Statement(Mood.DO, statement.words, at)
        if is_condition and "unless" in clauses[home].opener and not self._has_else:
            statement = with_unless(statement, clauses[home])
        return mended(replace(statement, clause=home), self._utterance)

    def _follows_a_waiver(self, statement: Statement, at: int) -> bool:
        """In "don't bother with the hat, take the coat", the model may put the one's "never" on the other."""
        if not 0 < at < len(clauses := self._utterance.clauses) or "or" in self._utterance.words:
            return False
        waiver, clause = clauses[at - 1 : at + 1]
        content = {stem(word) for word in statement.words if word not in english.FUNCTION_WORDS}
        is_waived = waiver.is_negative and "bother" in waiver.words and not content & waiver.stems
        return is_waived and not clause.is_negative and content <= clause.stems

    def _overlap(self, statement: Statement, clause: Clause) -> float:
        content = {word for word in statement.words if word not in english.FUNCTION_WORDS - {"on", "off"}}
        shared = sum(any(self._utterance.is_same(said, word) for said in clause.words) for word in content)
        verb, others = stem(statement.words[0]), {*statement.words}
        kin = families_of(verb, others)
        has_verb = verb in clause.stems or any(kin & families_of(each, clause.stems) for each in clause.stems)
        is_negative = statement.is_negative or bool(english.EXCEPTING & others)
        has_object = bool(shared - (verb in clause.stems) or english.PRONOUNS & {*clause.words})
        agrees = (clause.is_negative == is_negative) + (statement.mood is Mood.NEVER and clause.is_negative)
        thing = next((word for word in statement.words[1:] if word in content), "")
        if clause.is_negative and not is_negative:  # "no tea for table 3" is not where its coffee was asked for
            shared -= not any(self._utterance.is_same(said, thing) for said in clause.words)
        return shared + 1.6 * (has_verb and has_object) + agrees - 0.5 * clause.is_remark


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
