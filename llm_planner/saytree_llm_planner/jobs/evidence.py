"""What a sentence's own words can bear out. It narrows the grammar beforehand, and checks the reply afterwards.

The model still chooses the edits and their arguments. Left free, a small one reaches for edits that nobody hinted at.
"""

import re
from collections.abc import Sequence

from saytree_behavior_lib.errors import Question
from saytree_llm_planner import words as english
from saytree_llm_planner.jobs.edits import Edit, Verb
from saytree_llm_planner.spoken_numbers import implied, stated, written
from saytree_llm_planner.words import stem, stems, tokens

SKIPPING = r"(skip|omit|drop|cancel|exclude|ignore|forget|miss|leave|scrap|remove)"
_SPEED = r"%|\b(speed|per ?cent|slow|fast|pace|crawl|m/s)"
_CLOCK = r"\d:\d\d|\d ?[ap]\.?m\b|\b(o'clock|noon|midday|midnight|hours?|lunch|break)\b"
_EXCEPTION = r"\b(all|every\w*)\b.*\b(except|but|apart|other than)\b"
_NEGATION_OR_STATEMENT = r"n't|'s\b|\b(not|no|never|dont|without|off|out|avoid|is|are|has|have|still)\b"
_SIGNS = {
    Verb.ONLY: rf"\b(only|just|nothing but|nothing else)\b|{SKIPPING}.*{_EXCEPTION}",
    Verb.STOP_AFTER: r"\b(stop|enough|quit|halt|call it|pack up|up to|further|that's all|(finish|end) (at|after))\b",
    Verb.RESTORE: rf"\b(back|restore|unskip|include|after all|ready|dry|can)\b|(not|n't|never) {SKIPPING}",
    Verb.REPEAT: r"\b(again|redo|repeat|repaint|twice|once more|over|(second|another) (time|coat))\b",
    Verb.DO_FIRST: r"\b(first|start|begin|next|now|away|immediately|priorit\w+|urgent\w*|then|order)\b",
    Verb.DO_LAST: r"\b(last|end|final|finally|later|rest|others|finish with|postpone|defer)\b",
    Verb.MOVE_AFTER: r"\b(after|once|when|following|behind)\b",
    Verb.MOVE_BEFORE: r"\b(before|ahead of|prior to)\b",
    Verb.SWAP: r"\b(swap|switch|exchange|trade|other way)\b",
    Verb.REVERSE: r"\b(revers|backward|opposite)",
    Verb.STROKES: r"\b(strokes?|pass|passes|coats?)\b",
    Verb.SPEED: rf"{_SPEED}|\b(half|halve|quarter)\b",
    Verb.ARM_SPEED: rf"(?=.*\b(arm|roller|roll|paint\w* (at|speed|slow|fast)))(?=.*({_SPEED}|half|quarter))",
    Verb.KEEP_AWAY: r"\b(workers?|people|persons?|any(one|body)|some(one|body)|humans?|staff|crew|distance)\b",
    Verb.STAY_OUT: r"\b(stay|keep (out|away|clear)|no.go|off.limits|avoid|enter|go (near|into)|zone)\b",
    Verb.ALLOW_IN: r"\b(may|allowed|lift|open|can)\b.*\b(enter|go|zone|area|into)\b",
    Verb.WORK_HOURS: rf"{_CLOCK}|\bwork\w* (only )?(between|from)\b",
    Verb.BREAK_HOURS: _CLOCK,
}
GIVEN_TO_ALL = {Verb.STROKES, Verb.SPEED, Verb.ARM_SPEED}
# Words that are never idle: one of these edits must answer to each.
_DEMANDS = {
    r"\bstrokes?\b": {Verb.STROKES},
    r"%|\bspeed\b": {Verb.SPEED, Verb.ARM_SPEED},
    r"\b(skip|omit)\b": {Verb.SKIP, Verb.ONLY, Verb.STOP_AFTER, Verb.RESTORE, Verb.STAY_OUT},
    r"\b(redo|repaint)\b": {Verb.REPEAT},
    r"(?<=\d )first\b": {Verb.DO_FIRST, Verb.MOVE_BEFORE},
    r"(?<=the )(very )?end\b": {Verb.DO_LAST, Verb.REPEAT, Verb.SKIP, Verb.ONLY, *GIVEN_TO_ALL},
    r"(?<=\d )last\b": {Verb.DO_LAST, Verb.REPEAT},
}
_TOPICS = {
    "left": r"\b(left|remain\w*|to go|still|yet|more|to do)\b",
    "done": r"\b(done|finish\w*|painted|complete\w*|so far)\b",
    "now": r"\b(doing|now|next|where|current\w*|busy)\b",
    "why": r"\b(why|reason|happen\w*|wrong|waiting|matter)\b",
    "settings": r"\b(rules?|speeds?|fast|strokes?|order|plan|limits?|settings?)\b",
    "summary": r"\b(summar\w*|report|recap|progress|status|skip\w*|chang\w*)\b",
}
_GROUPS = {
    "next": "next following upcoming",
    "this": "this current here",
    "that": "that it them those",
    "first": "first",
    "last": "last final",
    "odd": "odd",
    "even": "even",
    "all": "all every everything everywhere rest remaining others whole each else order backwards",
}

_PLAIN = frozenset(
    stems(
        "paint location wall number spot position point section room work job today plan carry through until till "
        "start begin finish reach get arrive approach between way go come just only skip leave out omit drop cancel "
        "exclude ignore stop enough quit end restore include add put repeat redo repaint twice straight right away "
        "directly immediately move save order final swap switch reverse backwards stroke give use pass coat apply "
        "extra more single set speed slow slower fast faster percent per cent half quarter full normal reduce "
        "increase lower drive navigation navigate travel arm roller never within worker people person anyone m metre "
        "meter keep stay distance near least enter zone area hours am pm noon break lunch odd even onwards whole"
    )
)


def is_question(sentence: str) -> bool:
    asking = r"what|why|how(?! about)|which|where|who|when (will|did)|are|is|have you|has|did|status|progress"
    return bool(re.match(rf"\W*(and |so )?({asking})\b|.*\b(summar|report\b|tell me|recap)", sentence.lower()))


def verbs_in(sentence: str) -> set[Verb]:
    """The edits that the words hint at. Any statement may mean a skip, as "it is still wet" does."""
    text = sentence.lower()
    verbs = {verb for verb, sign in _SIGNS.items() if re.search(sign, text)}
    clauses = re.split(r"[.;!?]|,(?! ?\d)", text)
    may_skip = not verbs or re.search(_EXCEPTION, text) or any(map(_may_skip, clauses))
    keeps_only_some = re.search(rf"{SKIPPING}.*{_EXCEPTION}", text)
    verbs |= {Verb.SKIP} if may_skip and not keeps_only_some else set()
    return verbs | ({Verb.ASK} if is_question(sentence) else set())


def _may_skip(clause: str) -> bool:
    """ "Leave 3" may, but not "leave 3 until the end"."""
    asks_for_more = any(re.search(_SIGNS[verb], clause) for verb in (Verb.STROKES, Verb.SPEED))
    is_ordering = re.search(r"\b(the (very )?end|before|\d+ (first|last)|(until|till|for) (last|later))\b", clause)
    is_outright = re.search(r"\b(skip|omit|cancel|forget|ignore|exclude|leave out|miss out)\b", clause)
    is_possible = re.search(f"{SKIPPING}|{_NEGATION_OR_STATEMENT}", clause)
    return bool(is_outright or (is_possible and not asks_for_more and not is_ordering))


def topics_in(sentence: str) -> set[str]:
    """What a question may be about. With no hint, the summary is the fullest answer."""
    return {topic for topic, sign in _TOPICS.items() if re.search(sign, sentence.lower())} or {"summary"}


def groups_in(sentence: str) -> set[str]:
    """The words for locations without numbers that it has grounds for."""
    said = set(tokens(sentence))
    return {group for group, words in _GROUPS.items() if said & set(words.split())}


def is_plain(sentence: str, edits: Sequence[Edit], room_words: frozenset[str]) -> bool:
    """Whether the words say no more than edits can. Any other sentence gets a second look from the model."""
    is_hinted = all(edit.verb is not Verb.SKIP for edit in edits) or re.search(
        rf"{SKIPPING}|n't|\bnot?\b", sentence.lower()
    )
    words = (word for word in tokens(sentence) if word.isalpha() and word not in english.FILLER | room_words)
    return bool(is_hinted) and all(stem(word) in _PLAIN or stated(word) for word in words)


def check_against_words(edit: Edit, sentence: str) -> None:
    """Raise a Question if the edit holds a number or a selection that was not said."""
    numbers, groups = implied(sentence), groups_in(sentence) | ({"all"} if edit.verb in GIVEN_TO_ALL else set())
    spans = stated(sentence) if re.search(r"\d ?[-\u2013] ?\d|\b(to|through|thru|until|between)\b", sentence) else []
    for place in edit.places if edit.verb is not Verb.ASK else ():
        invented = [n for n in written(place) if n not in numbers and not (spans and min(spans) < n < max(spans))]
        from_now = "now" in place.split() and edit.verb not in GIVEN_TO_ALL and "now" not in tokens(sentence)
        if invented or from_now or set(place.removesuffix(" to last").split()) & _GROUPS.keys() - groups:
            raise Question("Which locations do you mean? Please give their numbers.")
    numbers = implied(sentence, amounts=True)
    if edit.verb in (Verb.SPEED, Verb.ARM_SPEED):
        numbers |= {round(number * 100, 6) for number in numbers} | {100 - number for number in numbers}
    if edit.verb in (Verb.WORK_HOURS, Verb.BREAK_HOURS):
        numbers |= {number + 12 for number in numbers} | {0, 24, 23, 59, 30}
    if any(number not in numbers for number in written(edit.value)):
        raise Question(f"How much? Please give a number for the {edit.verb.replace('_', ' ')}.")


def taken_back(sentence: str) -> set[float]:
    """In "skip 6, no, 7" or "skip 6. Actually make that 7", the 6."""
    marker = r"\b(no(?=[, ]+(wait|sorry|\d))|sorry|i meant?|make (that|it)(?= \w+\W*$)|wait|rather|correction)\b"
    for found in reversed(list(re.finditer(marker, sentence, re.IGNORECASE))):
        before, after = stated(sentence[: found.start()]), stated(sentence[found.end() :])
        if before and after:
            return set(before[-len(after) :]) - set(after)
    return set()


def check_nothing_dropped(sentence: str, edits: Sequence[Edit]) -> None:
    """Raise a Question for a plain request or a number that no edit uses, unless the person took it back."""
    for sign, verbs in _DEMANDS.items():
        if (found := re.search(sign, sentence.lower())) and not any(edit.verb in verbs for edit in edits):
            raise Question(f"I did not understand what to do about {found[0]!r}. Please say it another way.")
    numbers = [number for number in stated(sentence) if number not in taken_back(sentence)]
    used = {number for edit in edits for number in written(f"{' '.join(edit.places)} {edit.value}")}
    used |= {form for number in used for form in (round(number / 100, 6), number - 12, 100 - number, 0)}
    used |= {3.0, 5.0, 10.0} if used & {33, 20, 10, 75} and re.search("third|fifth|tenth|quarters", sentence) else set()
    used |= set(stated(" ".join(re.findall(r"(?:\bnot|instead of) \w+", sentence))))
    if dropped := [number for number in numbers if number not in used]:
        raise Question(f"I did not understand what to do about {dropped[0]:g}. Please say it another way.")
