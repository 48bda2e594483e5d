"""Edits to a painting job, as the model writes them: one a line, such as `skip(4 to 6)` or `speed(from 5): 50%`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from saytree_llm_planner.model import ModelError, gbnf_text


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


_PLACES = '"(" places ")"'
_ARGUMENTS = {
    Verb.STOP_AFTER: '"(" point ")"',
    **dict.fromkeys((Verb.MOVE_AFTER, Verb.MOVE_BEFORE, Verb.SWAP), '"(" place ", " places ")"'),
    Verb.STROKES: '"(" places "): " [+-]? number',
    **dict.fromkeys((Verb.SPEED, Verb.ARM_SPEED), '"(" places "): " amount ("%" | " m/s")'),
    Verb.KEEP_AWAY: '": " (amount " " [a-z]+ | "off")',
    **dict.fromkeys((Verb.WORK_HOURS, Verb.BREAK_HOURS), '": " (time " to " time | "off")'),
    Verb.ASK: '"(" topic ")"',
}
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


def is_change(edits: Iterable[Edit]) -> bool:
    """Whether they do more than ask."""
    return any(edit.verb is not Verb.ASK for edit in edits)


def parse_edit(line: str) -> Edit:
    found = _LINE.fullmatch(" ".join(line.lower().split()).strip("`."))
    if not found or found[1] not in set(Verb):
        raise ModelError(f"the model's reply is not an edit: {line.strip()[:120]!r}")
    listed = re.sub(r"\b(location|wall|number)s? ", "", found[2] or "")
    places = tuple(place.strip() for place in re.split(r",|\band\b", listed) if place.strip())
    return Edit(Verb(found[1]), places, found[3] or "")


def parse_edits(reply: str) -> tuple[Edit, ...]:
    return tuple(dict.fromkeys(parse_edit(line) for line in reply.splitlines() if line.strip("` ")))


def edit_rules(
    verbs: Collection[Verb], groups: Collection[str], rooms: Collection[str], topics: Collection[str] = ("summary",)
) -> str:
    """GBNF for an `edit` with one of these verbs, whose places are numbers, these groups or these words of rooms."""

    def one_of(words: Iterable[str]) -> str:
        return " | ".join(map(gbnf_text, sorted(words)))

    edits = " | ".join(f'"{verb}" {_ARGUMENTS.get(verb, _PLACES)}' for verb in Verb if verb in verbs)
    counted = {"first", "last", "next"} & set(groups)
    places = ["point", 'point " to " (point | "last")', '("from " | "after " | "until ") point']
    places += [f'({one_of(counted)}) " " number'] if counted else []
    places += [f'({one_of(rooms)}) (" " ({one_of(rooms)}))*'] if rooms else []
    return f"""edit ::= {edits}
places ::= place (", " place){{0,40}}
place ::= {" | ".join(places)}
point ::= ("location " | "wall ")? number | {one_of({*groups, "now"})}
number ::= [0-9]{{1,5}}
amount ::= number ("." [0-9]{{1,3}})?
time ::= [0-9]{{1,2}} ":" [0-9]{{2}}
topic ::= {one_of(topics)}
"""
