"""What a supervisor says during a job, as edits. The model translates; code checks each number and each verb."""

import re
from collections.abc import Sequence
from dataclasses import replace

from saytree_behavior_lib.errors import Question, Refusal
from saytree_llm_planner import words as english
from saytree_llm_planner.jobs.amendment_prompts import CHECK_PROMPT, EDIT_PROMPT, check_question
from saytree_llm_planner.jobs.edits import EDITS_GRAMMAR, Edit, Verb, parse_edits
from saytree_llm_planner.jobs.numbers import implied, stated, written
from saytree_llm_planner.model import Model
from saytree_llm_planner.words import stem, stems, tokens

SURE_OF_EDIT = 0.3
_REPLY_TOKENS = 160
_ABLE_TO = (
    "I can skip, reorder or repeat walls, change strokes and speeds, keep away from people or places, "
    "keep to working hours, and answer questions about the work"
)

_REASON = re.compile(r"\b(because|due to|since|as (?=the|it|there|they|we))[^.;!?]*", re.IGNORECASE)
_REFERS_BACK = frozenset({"too", "also", "well", "same", "likewise", "instead", "it", "them", "that", "those"})
_OF_THE_JOB = (
    "paint painting location wall number spot position point section room work job today plan planned carry "
    "through until till start begin finish finished reach get arrive approach between way go come no just"
)
_ORDERING = "first last end start begin straight right directly immediately move save leave order priority final"
_SPEEDS = "speed slow slower fast faster percent per cent half quarter third full normal reduce increase lower set"
_HOURS = "hours between am pm clock noon o only break lunch stop pause"
# The words that say no more than the edit does. A sentence with any other gets a second look from the model.
_PLAIN_WORDS = {
    Verb.SKIP: "skip leave out omit drop cancel exclude ignore",
    Verb.ONLY: "only",
    Verb.STOP_AFTER: "stop enough quit end",
    Verb.RESTORE: "skip unskip restore include add put",
    Verb.REPEAT: "repeat redo repaint end twice",
    Verb.DO_FIRST: _ORDERING,
    Verb.DO_LAST: _ORDERING,
    Verb.MOVE_AFTER: _ORDERING,
    Verb.MOVE_BEFORE: _ORDERING,
    Verb.SWAP: "swap switch exchange order",
    Verb.REVERSE: "reverse backwards order",
    Verb.STROKES: "stroke give use pass coat apply extra more single only set",
    Verb.SPEED: f"{_SPEEDS} drive driving navigation navigate travel move",
    Verb.ARM_SPEED: f"{_SPEEDS} arm roller move",
    Verb.KEEP_AWAY: "never within worker people person anyone m metre meter keep stay away distance near least",
    Verb.STAY_OUT: "stay keep out away enter zone area",
    Verb.ALLOW_IN: "may enter allow zone area",
    Verb.WORK_HOURS: _HOURS,
    Verb.BREAK_HOURS: _HOURS,
    Verb.ASK: "how many why which left remain summarise summarize summary stop far progress status tell doing did",
}
# Words that must have been said for the model to write these.
_NEEDED = {
    "next": "next following upcoming",
    "this": "this current here",
    "that": "that it them those",
    "first": "first",
    "last": "last final end onwards onward on rest remaining after from",
    "odd": "odd",
    "even": "even",
    "all": "all every everything rest remaining others whole each else order backwards",
}
_GIVEN_TO_ALL = (Verb.STROKES, Verb.SPEED, Verb.ARM_SPEED)
_SIGNS = {
    Verb.SKIP: f"{_PLAIN_WORDS[Verb.SKIP]} not",
    Verb.ONLY: "only just except but",
    Verb.REPEAT: "repeat redo repaint twice again",
    Verb.DO_FIRST: "first start begin next now",
    Verb.DO_LAST: "last end final",
    Verb.MOVE_AFTER: "after",
    Verb.MOVE_BEFORE: "before",
    Verb.STROKES: "stroke pass coat",
    Verb.SPEED: "speed drive slow percent",
    Verb.ARM_SPEED: "arm roller",
}

Exchange = tuple[str, Sequence[Edit]]
"""What was said last, and what was made of it."""


class AmendmentReader:
    def __init__(self, model: Model) -> None:
        self._model = model
        model.prepare(CHECK_PROMPT)
        model.prepare(EDIT_PROMPT)

    def read(self, sentence: str, before: Exchange | None = None) -> tuple[Edit, ...]:
        """Raises a Refusal or a Question rather than guess."""
        turns: tuple[str, ...] = (sentence,)
        context = ""
        if before and _leans_on_history(sentence):
            context = before[0]
            turns = (context, "\n".join(map(str, before[1])), sentence)
        reply = self._model.complete(EDIT_PROMPT, *turns, max_tokens=_REPLY_TOKENS, grammar=EDITS_GRAMMAR)
        edits = tuple(_relative(edit, sentence) for edit in parse_edits(reply))
        if not edits:
            raise Question("I heard no change in that. What would you like?")
        if all(edit.verb is Verb.ASK for edit in edits) and _is_question(sentence):
            return edits
        request = _REASON.sub("", sentence)
        if not _is_plain(f"{context} {request}", edits):
            question = check_question(f"{context} {sentence}".strip(), edits)
            if self._model.agreement(CHECK_PROMPT, question) < SURE_OF_EDIT:
                raise Refusal(f"I cannot do {sentence!r}. {_ABLE_TO}.")
        for edit in edits:
            check_against_words(edit, f"{context} {sentence}")
        _check_nothing_dropped(request, edits)
        return edits


def check_against_words(edit: Edit, sentence: str) -> None:
    """Raise a Question if the edit holds a number or a selection that was not said."""
    said, numbers = set(tokens(sentence)), implied(sentence)
    spans = stated(sentence) if re.search(r"\d ?(-|\u2013) ?\d|\b(to|through|thru|until|between)\b", sentence) else []
    for place in edit.places if edit.verb is not Verb.ASK else ():
        invented = [n for n in written(place) if n not in numbers and not (spans and min(spans) < n < max(spans))]
        needs = [_NEEDED[word] for word in place.split() if word in _NEEDED]
        unasked = any(not said & set(words.split()) for words in needs)
        if invented or (unasked and not (edit.verb in _GIVEN_TO_ALL and place.split()[-1] in ("all", "last"))):
            raise Question("Which locations do you mean? Please give their numbers.")
    if edit.verb in (Verb.SPEED, Verb.ARM_SPEED):
        numbers |= {round(number * 100, 6) for number in numbers} | {100 - number for number in numbers}
    if edit.verb in (Verb.WORK_HOURS, Verb.BREAK_HOURS):
        numbers |= {number + 12 for number in numbers} | {0, 24, 23, 59, 30}
    if any(number not in numbers for number in written(edit.value)):
        raise Question(f"How much? Please give a number for the {edit.verb.replace('_', ' ')}.")


def _check_nothing_dropped(request: str, edits: Sequence[Edit]) -> None:
    if english.CORRECTION & set(tokens(request)):
        return
    used = {number for edit in edits for number in written(f"{' '.join(edit.places)} {edit.value}")}
    used |= {form for number in used for form in (round(number / 100, 6), number - 12, 100 - number, 0)}
    fractions = {3.0, 5.0, 10.0} if used & {33, 20, 10, 75} else set()
    if dropped := [number for number in stated(request) if number not in used | fractions]:
        raise Question(f"I did not understand what to do about {dropped[0]:g}. Please say it another way.")


def _relative(edit: Edit, sentence: str) -> Edit:
    """Slowing down "by 30%" is driving at 70%; arithmetic belongs in code."""
    by = re.search(r"\b(reduce|slow|lower|decrease|cut|drop)\b.*\bby (\d+) ?(%|per)", sentence, re.IGNORECASE)
    is_that_speed = by and edit.verb in (Verb.SPEED, Verb.ARM_SPEED) and edit.value == f"{by[2]}%"
    return replace(edit, value=f"{100 - int(by[2])}%") if by and is_that_speed else edit


def _is_plain(request: str, edits: Sequence[Edit]) -> bool:
    said = [word for word in tokens(request) if word.isalpha()]
    plain = set(stems(" ".join([_OF_THE_JOB, *(_PLAIN_WORDS[edit.verb] for edit in edits)])))
    heard = set(map(stem, said)) | ({"percent"} if "%" in request else set())
    signed = all(heard & set(stems(_SIGNS.get(edit.verb, _PLAIN_WORDS[edit.verb]))) for edit in edits)
    contrary = "not" in said and "skip" in said and Verb.RESTORE not in {edit.verb for edit in edits}
    return signed and not contrary and all(w in english.FILLER or stem(w) in plain or stated(w) for w in said)


def _is_question(sentence: str) -> bool:
    opening = (
        r"(what|why|how|which|where|when|are|is|have|did|(please |can you |could you )?(summar|tell|report|give me))"
    )
    return bool(re.match(opening, sentence, re.IGNORECASE))


def _leans_on_history(sentence: str) -> bool:
    """Earlier turns cost time and mislead a small model, so only a fragment or a reference back gets them."""
    words = [word for word in tokens(sentence) if word.isalnum()]
    is_fragment = all(word in english.FILLER or stated(word) or word in _OF_THE_JOB.split()[2:5] for word in words)
    is_fragment &= not {"do", "first", "last", "again", "before", "after"} & set(words)
    return is_fragment or bool(_REFERS_BACK & set(words[-2:] + words[:1]) - {"that"}) or "same" in words
