"""The intent: the few lines that the model writes, their grammar, and their parser.

put(red mug, shelf)                a command, with things in the person's words
shelve = put(red mug, shelf)       the person's verb, and the command that it means
find(key) or find(card)            either will do
not grasp(vase)                    a prohibition
leave(vase)                        a thing to leave as it is
ensure not holding(vase)           a state to bring about
if at(key, desk): pick_up(key)     a condition, with an `else:` line if there is another way
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from saytree_llm_planner.model import ModelError
from saytree_llm_planner.words import PARTICLES

LEAVE = "leave"
MAX_LINES = 24

_CALL = re.compile(r"(?:(ensure) )?(not )?(?:([^=()]+?) ?= ?)?(not )?(\w[\w ]*?) ?\(([^()]*)\)")
_LINE = re.compile(r"(?:if (?P<condition>[^:]+):|(?P<otherwise>else):)? ?(?P<body>.+)")


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    things: tuple[str, ...]
    negated: bool = False
    is_state: bool = False
    """Whether `name` is a fact and not a command."""
    said: str = ""
    """The person's own verb, if it is not the command's."""


Options = tuple[Call, ...]
"""Calls of which one is enough."""


@dataclass(frozen=True, slots=True)
class Conditional:
    condition: Call
    then: tuple[Options, ...]
    otherwise: tuple[Options, ...] = ()


Intent = tuple[Options | Conditional, ...]


def parse_intent(reply: str) -> Intent:
    lines: list[Options | Conditional] = []
    for text in (" ".join(line.lower().split()).strip("`.") for line in reply.splitlines()):
        if not (line := _LINE.fullmatch(text)):
            continue
        body = tuple(tuple(map(_call, re.split(r"(?<=\)) or ", part))) for part in line["body"].split(";"))
        previous = lines[-1] if lines else None
        condition = replace(_call(line["condition"]), is_state=True) if line["condition"] else None
        if line["otherwise"] and isinstance(previous, Conditional):
            lines[-1] = replace(previous, otherwise=previous.otherwise + body)
        elif line["otherwise"] and isinstance(previous, tuple) and len(body) == 1:
            lines[-1] = previous + body[0]  # "do this, or else that"
        elif line["otherwise"]:
            raise ModelError("the model's reply has an 'else' with no 'if'")
        elif isinstance(previous, Conditional) and previous.condition == condition and not previous.otherwise:
            lines[-1] = replace(previous, then=previous.then + body)
        elif condition:
            lines.append(Conditional(condition, body))
        else:
            lines += body
    return tuple(lines)


def _call(text: str) -> Call:
    if not (call := _CALL.fullmatch(text.strip())):
        raise ModelError(f"the model's reply is not a command: {text.strip()[:120]!r}")
    ensure, not_first, said, not_second, name, things = call.groups()
    listed = tuple(thing.strip(" '\"") for thing in things.split(",") if thing.strip())
    return Call(name.replace(" ", "_"), listed, bool(not_first or not_second), bool(ensure), (said or "").strip())


def intent_grammar(commands: Mapping[str, int], facts: Mapping[str, int], words: Iterable[str]) -> str:
    """GBNF, from each name's number of arguments and the words that may be the person's verb.

    It offers no way out, since a small model takes one whenever a request is a little hard. Things stay free, since
    a grammar that lacks the model's next word forces it into some other name. Code checks both afterwards.
    """

    def calls(arities: Iterable[tuple[str, int]]) -> str:
        joined = ' ", " '.join
        return " | ".join(f'{gbnf_text(name + "(")} {joined(["thing"] * arity)} ")"' for name, arity in arities)

    states = f'fact ::= "not "? ({calls(facts.items())})' if facts else "fact ::= command"
    verbs, particles = (" | ".join(map(gbnf_text, sorted(options))) for options in ({*words} or {"do"}, PARTICLES))
    return f"""root ::= line ("\\n" line){{0,{MAX_LINES - 1}}}
line ::= body | "if " fact ": " body ("; " body){{0,3}} ("\\nelse: " body ("; " body){{0,3}})?
body ::= option (" or " option){{0,4}} | "{LEAVE}(" thing ")"
option ::= "not "? (verb " = ")? command | "ensure " fact
command ::= {calls(commands.items())}
{states}
verb ::= ({verbs}) ([ _] ({particles}))?
thing ::= [^ (),\\n] [^(),\\n]*
"""


def gbnf_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
