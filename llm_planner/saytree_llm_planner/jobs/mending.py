"""Ranges, signs and directions. A small model slips on these, and the sentence settles them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from saytree_llm_planner.jobs.edits import Edit, Verb
from saytree_llm_planner.jobs.evidence import GIVEN_TO_ALL, SKIPPING, taken_back
from saytree_llm_planner.spoken_numbers import stated

_SPEEDS = (Verb.SPEED, Verb.ARM_SPEED)
_PLACE = r"(?:(?:painting|location|wall|number|the) )*(\w+)"


def mend(edits: Sequence[Edit], sentence: str) -> tuple[Edit, ...]:
    text = sentence.lower()
    edits = _without_corrected(edits, text)
    mended = [_extended(each, text) for edit in edits for each in _without_kept_walls(edit, text)]
    if re.search(r"\b(now|next|first|right away|straight away|immediately|at once)\b", text) and len(mended) == 1:
        mended += [
            replace(edit, verb=Verb.DO_FIRST)
            for edit in mended
            if edit.verb is Verb.REPEAT and "".join(edit.places).isdecimal()
        ]
    return tuple(_anchored(_signed(edit, text), text) for edit in _joined(mended, text))


def pointed(edit: Edit, sentence: str) -> Edit:
    """In "skip that one" the wall is the one last spoken of, by either side. The model would guess a number."""
    is_pointing = re.search(r"\b(that|those) (one|wall|location)s?\b", sentence, re.IGNORECASE)
    is_named = any(f"{number:g}" in place.split() for number in stated(sentence) for place in edit.places)
    return (
        replace(edit, places=("that",))
        if is_pointing and edit.places and not is_named and edit.verb is not Verb.ASK
        else edit
    )


def _without_corrected(edits: Sequence[Edit], text: str) -> list[Edit]:
    gone = {f"{number:g}" for number in taken_back(text)}
    kept = [replace(edit, places=tuple(place for place in edit.places if place not in gone)) for edit in edits]
    return [new for old, new in zip(edits, kept, strict=True) if new.places or not old.places]


def _without_kept_walls(edit: Edit, text: str) -> Iterator[Edit]:
    """A wall that is named in "don't skip 3" is to be kept."""
    spared = re.findall(rf"(?:not|n't|never) (?!forget){SKIPPING}\b((?:(?!{SKIPPING})[^,.;])*)", text)
    kept = tuple(f"{number:g}" for match in spared for number in stated(match[1]))
    if edit.verb is not Verb.SKIP or not kept:
        yield edit
        return
    yield Edit(Verb.RESTORE, kept)
    if skipped := tuple(place for place in edit.places if place not in kept):
        yield replace(edit, places=skipped)


def _joined(edits: Sequence[Edit], text: str) -> Iterator[Edit]:
    """Slow down at one wall and speed up again at another: that is one stretch."""
    pending = list(edits)
    while pending:
        edit = pending.pop(0)
        ending = pending[0] if pending and pending[0].verb is edit.verb and edit.verb in _SPEEDS else None
        start = re.fullmatch(r"(?:from )?(\d+|now)(?: to \w+)?", edit.places[0]) if len(edit.places) == 1 else None
        end = ending and ending.value == "100%" and re.fullmatch(r"(after |from )?(\d+)", " ".join(ending.places))
        if start and end and (end[1] == "after " or re.search(r"\b(after|done|finish\w*|painted|past)\b", text)):
            pending.pop(0)
            edit = replace(edit, places=(f"{start[1]} to {end[2]}",))
        yield edit


def _extended(edit: Edit, text: str) -> Edit:
    """A setting "from 6 on", "after 6" or "until 6" is for more than that one wall."""
    if edit.verb not in GIVEN_TO_ALL or len(edit.places) != 1:
        return edit
    if edit.places[0] in ("now", "from now", "now to last") and not re.search(r"\b(until|till)\b", text):
        return replace(edit, places=("all",))
    is_for_all = re.search(r"\b(remaining|the rest|from now on|throughout|whole|everywhere)\b", text)
    if is_for_all and not {f"{number:g}" for number in stated(text)} & set(edit.places[0].split()):
        return replace(edit, places=("all",))
    if edit.places[0].endswith(" to now"):
        return replace(edit, places=(f"from {edit.places[0].removesuffix(' to now')}",))
    if not re.search(r"\b(until|till|up to|through|from|as far as|before)\b", text):
        edit = replace(edit, places=(edit.places[0].removeprefix("now to ").removeprefix("until "),))
    sides = {"from": r"from|starting (?:at|with)", "after": r"after", "now to": r"until|till|up to"}
    for side, words in sides.items():
        for found in re.finditer(rf"\b(?:{words}) (?:you(?:'ve| have)? \w+ )?{_PLACE}", text):
            if [f"{number:g}" for number in stated(found[1])] == [edit.places[0]]:
                return replace(edit, places=(f"{side} {edit.places[0]}",))
    return edit


def _signed(edit: Edit, text: str) -> Edit:
    """Two more strokes are not two strokes, and slowing down by 30% is driving at 70%."""
    if edit.verb is Verb.STROKES:
        sign = "+" if re.search(r"\b(extra|more|add|additional|another)\b", text) else ""
        return replace(edit, value=("-" if re.search(r"\b(fewer|less)\b", text) else sign) + edit.value.lstrip("+-"))
    if edit.verb in _SPEEDS and (absolute := re.search(r"[\d.]+ ?(m/s|km/?h|mph|met\w+ (per|a) second)", text)):
        return replace(edit, value=absolute[0])
    by = re.search(r"\b(?:reduce|slow|lower|decrease|cut|drop)\b.*\bby (\d+) ?(?:%|per)|(\d+) ?% slower", text)
    if by and edit.verb in _SPEEDS and edit.value == f"{by[1] or by[2]}%":
        return replace(edit, value=f"{100 - int(by[1] or by[2])}%")
    return edit


def _anchored(edit: Edit, text: str) -> Edit:
    """The wall that is named straight after "before" or "after" is the one that stays put."""
    word = {Verb.MOVE_AFTER: "after", Verb.MOVE_BEFORE: "before"}.get(edit.verb)
    found = word and re.search(rf"\b{word} (?!that|this)([^,.;]*)", text)
    anchor = [f"{number:g}" for number in stated(found[1])[:1]] if found else []
    if anchor and anchor[0] in edit.places:
        return replace(edit, places=(*(place for place in edit.places if place != anchor[0]), anchor[0]))
    return edit
