"""Edits to a painting job, as the model writes them: one a line, such as `skip(4 to 6)` or `speed(from 5): 50%`."""

import re
from dataclasses import dataclass
from enum import StrEnum

from saytree_llm_planner.model import ModelError


class Verb(StrEnum):
    SKIP = "skip"
    ONLY = "only"
    STOP_AFTER = "stop_after"
    RESTORE = "restore"
    REPEAT = "repeat"
    DO_FIRST = "do_first"
    DO_LAST = "do_last"
    MOVE_AFTER = "move_after"
    MOVE_BEFORE = "move_before"
    SWAP = "swap"
    REVERSE = "reverse"
    STROKES = "strokes"
    SPEED = "speed"
    ARM_SPEED = "arm_speed"
    KEEP_AWAY = "keep_away"
    STAY_OUT = "stay_out"
    ALLOW_IN = "allow_in"
    WORK_HOURS = "work_hours"
    BREAK_HOURS = "break_hours"
    ASK = "ask"


TOPICS = ("left", "done", "now", "why", "settings", "summary")
"""What `ask` may be about."""

_WITH_PLACES = (Verb.SKIP, Verb.ONLY, Verb.RESTORE, Verb.REPEAT, Verb.DO_FIRST, Verb.DO_LAST, Verb.REVERSE)
_LINE = re.compile(r"(\w+) ?(?:\(([^()]*)\))?(?: ?[:=] ?(.+))?")


@dataclass(frozen=True, slots=True)
class Edit:
    verb: Verb
    places: tuple[str, ...] = ()
    """Each a number, `4 to 6`, `from 4`, `after 4`, `next`, `last 2`, `all`, a room's name and so on."""
    value: str = ""

    def __str__(self) -> str:
        places = f"({', '.join(self.places)})" if self.places else ""
        return f"{self.verb}{places}{': ' if self.value else ''}{self.value}"


def parse_edit(line: str) -> Edit:
    found = _LINE.fullmatch(" ".join(line.lower().split()).strip("`."))
    if not found or found[1] not in set(Verb):
        raise ModelError(f"the model's reply is not an edit: {line.strip()[:120]!r}")
    places = tuple(place.strip() for place in re.split(r",|\band\b", found[2] or "") if place.strip())
    return Edit(Verb(found[1]), places, found[3] or "")


def parse_edits(reply: str) -> tuple[Edit, ...]:
    return tuple(dict.fromkeys(parse_edit(line) for line in reply.splitlines() if line.strip("` ")))


def _any(*words: str) -> str:
    return " | ".join(f'"{word}"' for word in words)


SETTING_RULES = f"""setting ::= strokes | speeds | "{Verb.KEEP_AWAY}: " (amount " " [a-z]+ | "off") | hours
strokes ::= "{Verb.STROKES}(" places "): " [+-]? [0-9]+
speeds ::= ({_any(Verb.SPEED, Verb.ARM_SPEED)}) "(" places "): " amount ("%" | " m/s")
hours ::= ({_any(Verb.WORK_HOURS, Verb.BREAK_HOURS)}) ": " (time " to " time | "off")
places ::= place (", " place){{0,40}}
place ::= [a-z0-9] [a-z0-9 ]{{0,40}}
amount ::= [0-9]{{1,5}} ("." [0-9]{{1,3}})?
time ::= [0-9]{{1,2}} ":" [0-9]{{2}}
"""

EDITS_GRAMMAR = f"""root ::= edit ("\\n" edit){{0,7}}
edit ::= listed | single | paired | setting | "{Verb.ASK}(" ({_any(*TOPICS)}) ")"
listed ::= ({_any(*_WITH_PLACES, Verb.STAY_OUT, Verb.ALLOW_IN)}) "(" places ")"
single ::= "{Verb.STOP_AFTER}(" place ")"
paired ::= ({_any(Verb.MOVE_AFTER, Verb.MOVE_BEFORE, Verb.SWAP)}) "(" place ", " places ")"
{SETTING_RULES}"""
