"""How a job's task specification and guideline want the work done, read one sentence at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from saytree_behavior_lib.errors import InputError, Question, Refusal
from saytree_llm_planner import words as english
from saytree_llm_planner.instruction import MAX_INSTRUCTION_LENGTH, as_data
from saytree_llm_planner.jobs.edits import Edit, Verb, edit_rules, parse_edit
from saytree_llm_planner.jobs.evidence import check_against_words, groups_in, verbs_in
from saytree_llm_planner.model import Model, Prompt, gbnf_text
from saytree_llm_planner.spoken_numbers import stated
from saytree_llm_planner.words import stem, stems, tokens

MAX_SENTENCES = 300
_REPLY_TOKENS = 80

_OF_SCANNING = frozenset(stems("scan rescan map spin rotate survey"))
_OF_THE_MIDDLE = frozenset(stems("middle centre center central"))
_OF_GOING = frozenset(stems("go drive navigate move travel"))
_SETTINGS = {Verb.STROKES, Verb.SPEED, Verb.ARM_SPEED, Verb.KEEP_AWAY, Verb.WORK_HOURS, Verb.BREAK_HOURS}
_OF_SETTINGS = frozenset(stems("half quarter noon midday"))
_BEFORE_A_VERB = english.word_set(". , ; : and then first also always must should shall will be apply")
# These ask for no other trade, whatever the model makes of them.
_OWN_VERBS = _OF_SCANNING | frozenset(
    stems(
        "paint navigate drive move go turn work roll apply perform carry use repeat continue start begin stop wait "
        "stand stay keep finish complete follow report tell confirm respond provide execute update refresh set "
        "head travel enter visit return proceed check note give take stroke coat pass"
    )
)

PROMPT = Prompt(
    "Each message is one sentence from the work instructions of a robot that paints walls. Write what it tells the "
    "robot to do, one thing a line. Write note if it is a title, a description or a remark.",
    (
        ("Method statement for the second floor", "note"),
        ("First take up position in the centre of each room.", "go_to_room"),
        ("Rotate a full circle so that the lidar renews the map.", "scan"),
        ("Travel to each painting spot in turn.", "go_to_location"),
        ("Roll on the paint, using the number of strokes listed.", "paint"),
        ("Enter the room, go to its middle and scan it.", "go_to_room\nscan"),
        ("Rescan after every fourth wall.", "scan_every(4)"),
        ("Steps must never overlap: finish one before the next begins.", "note"),
        ("Fill any cracks before painting.", "other(fill)"),
        ("The map is up to date, so no scan is needed.", "no_scan"),
        ("The scanRoom skill takes no arguments.", "scan"),
        ("After each wall, scan again.", "scan_every(1)"),
        ("Head straight for the first wall, without stopping mid-room.", "go_to_location"),
        ("Never exceed 40% of the driving speed.", "speed(all): 40%"),
        ("Every wall gets five strokes.", "strokes(all): 5"),
        ("Stop painting if anyone comes within 3 metres.", "keep_away: 3 m"),
        ("Work is allowed from 7 am to 4 pm.", "work_hours: 7:00 to 16:00"),
        ("Tell the foreman in plain words what you are doing.", "note"),
        ("Vacuum the floor afterwards.", "other(vacuum)"),
    ),
)


@dataclass(frozen=True, slots=True)
class Routine:
    visits_room: bool = False
    """Whether to drive to the middle of each room first."""
    scans_room: bool = False
    scan_every: int | None = None
    """A scan after so many walls."""
    edits: tuple[Edit, ...] = ()
    """Speeds, strokes and rules that hold from the start."""


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    is_specification: bool
    """A guideline also speaks of the dialogue, so only its settings count and it can need no skill."""


def sentences_of(specification: str, guideline: str) -> list[Sentence]:
    """Those that the model must read."""
    found = [Sentence(text, True) for text in _split(specification)]
    for text in _split(guideline):
        if stated(text) or (_OF_SETTINGS | _OF_SCANNING) & set(stems(text)):
            found.append(Sentence(text, False))
    if len(found) > MAX_SENTENCES or any(len(sentence.text) > MAX_INSTRUCTION_LENGTH for sentence in found):
        limit = f"{MAX_SENTENCES} sentences of {MAX_INSTRUCTION_LENGTH:,} characters"
        raise InputError(f"the task specification and the guideline are past the limit of {limit}")
    return found


def read_sentence(model: Model, text: str) -> str:
    """The model's lines for one sentence. They depend only on it, the prompt and its grammar, so can be cached."""
    return model.complete(PROMPT, text, max_tokens=_REPLY_TOKENS, grammar=grammar_for(text))


def grammar_for(text: str) -> str:
    verbs = " | ".join(map(gbnf_text, _foreign_verbs(text)))
    choices = {"scan_every": '"scan_every(" [1-9] [0-9]* ")"', "setting": "edit", "other": f'"other(" ({verbs}) ")"'}
    settings = edit_rules(_settings_in(text) or {Verb.SPEED}, groups_in(text) | {"all"}, ())
    lines = " | ".join(choices.get(kind, gbnf_text(kind)) for kind in _supported(text))
    return f'root ::= "note" | line ("\\n" line){{0,2}}\nline ::= {lines}\n{settings}'


def routine_of(sentences: Sequence[Sentence], read: Callable[[str], str]) -> Routine:
    """Put the readings together. Raises a Refusal for work that is not painting, and a Question if one is doubtful."""
    found: set[str] = set()
    every, edits = None, list[Edit]()
    for sentence in sentences:
        text, supported = sentence.text, _supported(sentence.text)
        lines = [line.strip("` .").lower() for line in read(text).splitlines()]
        found |= {line for line in lines if line in supported}
        if sentence.is_specification:
            _check_own_trade(text, lines)
            found |= {"paint"} & set(stems(text))
        if "scan_every" in supported and "no_scan" not in lines:
            every = _period(text, lines)
        if "setting" in supported:
            edits += _settings(text, lines)
    if "paint" not in found:
        raise Refusal("the task specification asks for no painting, and painting walls is all that this robot does")
    return Routine("go_to_room" in found, "scan" in found and "no_scan" not in found, every, tuple(edits))


def _supported(text: str) -> list[str]:
    """The kinds of line for which the sentence has the words. Left free, a small model recites its examples."""
    said = set(stems(text))
    scans, negated = said & _OF_SCANNING, (english.NEGATION | {"skip", "omit"}) & set(tokens(text))
    periodic = re.search(r"\b(each|every|per|after) (\w+ ){0,3}(wall|location|spot)", text, re.IGNORECASE)
    evidence = {
        "go_to_room": not negated and (said & _OF_THE_MIDDLE or ("room" in said and said & _OF_GOING)),
        "go_to_location": True,
        "paint": True,
        "scan": scans and (not periodic or "room" in said),
        "scan_every": scans and periodic,
        "no_scan": scans and negated,
        "setting": (stated(text) or said & _OF_SETTINGS) and _settings_in(text),
        "other": _foreign_verbs(text),
    }
    return [kind for kind, words in evidence.items() if words]


def _foreign_verbs(text: str) -> list[str]:
    """The words that stand where an order's verb would, and are no part of painting."""
    words = tokens(text)
    if english.NEGATION & set(words[:2]):
        return []
    leads = [lead in _BEFORE_A_VERB for lead in (".", *words)]
    candidates = (word for word, is_led in zip(words, leads, strict=False) if is_led and word.isalpha())
    return [word for word in candidates if word not in english.FILLER and stem(word) not in _OWN_VERBS]


def _period(text: str, lines: Sequence[str]) -> int:
    said = set(stated(text)) or ({2} if "other" in tokens(text) else {1})
    for found in filter(None, (re.fullmatch(r"scan_every\((\d+)\)", line) for line in lines)):
        if int(found[1]) in said - {0}:
            return int(found[1])
    raise Question(f"I did not understand how often to scan in {text!r}. Please reword it.")


def _settings_in(text: str) -> set[Verb]:
    return verbs_in(text) & _SETTINGS


def _settings(text: str, lines: Iterable[str]) -> Iterator[Edit]:
    for edit in (parse_edit(line) for line in lines if ":" in line):
        if edit.verb in _settings_in(text):
            try:
                check_against_words(edit, text)
            except Question as doubt:
                raise Question(f"I did not understand {text!r}. Please reword it.") from doubt
            yield edit


def _check_own_trade(text: str, lines: Iterable[str]) -> None:
    if re.search(r"\bpaint\w* (the |all |each |every )*ceiling|\bceiling.?paint", text, re.IGNORECASE) and not (
        english.NEGATION & set(tokens(text))
    ):
        raise Refusal(f"the task specification asks for ceilings ({text!r}), and this robot paints only walls")
    for verb in (found[1] for line in lines if (found := re.fullmatch(r"other\((.+)\)", line))):
        if stem(verb) in map(stem, _foreign_verbs(text)):
            raise Refusal(f"the task specification needs the skill {verb!r} ({text!r}), which the robot lacks")


def _split(document: str) -> Iterator[str]:
    """Sentences without their list marks. Examples of replies in code fences or JSON are not instructions."""
    prose = re.sub(r"```.*?(```|\Z)", "", document, flags=re.DOTALL)
    for line in re.sub(r"(?<=[a-z,])\n[ \t]*(?=[a-z])", " ", prose.replace("\r\n", "\n")).splitlines():
        bare = re.sub(r"^[\s#>*+-]*((action|step) )?(\d+[.):](?!\d))?", "", line, flags=re.IGNORECASE)
        for text in re.split(r"(?<=[a-z)][.!?])\s+(?=[A-Z])", as_data(bare.replace("**", ""))):
            if re.search(r"[^\W\d_]{3}", text) and not re.match(r'["{}\[\]]', text):
                yield text
