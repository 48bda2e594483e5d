"""The model's restatement, and its parser.

bring red mug to shelf; go home      commands, with things in the person's words
find key or find card                either will do
never touch vase                     a prohibition
ensure door is shut                  a state to bring about
if key is on desk: take it; else: …  a condition
tell if key is on desk               a question
same for other one                   the last command again
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.english import Words, position, text_of, words_in
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.thesaurus import PAST_FORMS
from saytree_llm_planner.model import ModelError
from saytree_llm_planner.words import word_set

MAX_LINES = 48
MAX_STATEMENT_WORDS = 60

_STATE_VERBS = word_set("is are am has have contains contain holds")
_RELATIVE = word_set("which what whatever whichever where")
_TIMING = word_set("then before after once when")
_ASKS = word_set("what where which who how why is are do does")
_PADDING = re.compile(r"^((first|next|now|also|please|sorry|,) )+|( (first|next|right (now|away)|,))+$")
_KEEPING = re.compile(r"(?:leave|keep) (.+) (on|off|running|open|closed|shut|locked|unlocked)")
_NO_STATEMENT = word_set("nothing actually no sorry only oh hang on one ,")
_LINGERING = re.compile(
    r"(end up )?(hang|hover|linger|loiter|stay|stand|remain)(ing)?( (around|about|at|near|by|in))+ "
)


class Mood(Enum):
    DO = auto()
    NEVER = auto()
    ENSURE = auto()
    TELL = auto()
    SAME = auto()
    SO = auto()
    """A bare state, which may be a wish or only a remark."""


_OPENINGS = {
    Mood.NEVER: r"(never|do not|not|avoid|no)\b",
    Mood.ENSURE: r"(ensure|make sure|(verify|confirm|check)(?= that))( that)?\b",
    Mood.TELL: r"(tell( me)?|check|see|verify|find out)( (if|whether)\b|(?= (what|where|which|how|who)\b))",
    Mood.SAME: r"(do )?(the )?same( for| with| to)?\b",
}


@dataclass(frozen=True, slots=True)
class Statement:
    mood: Mood
    words: Words
    clause: int = 0
    """The person's clause that it restates, once that is known."""

    def __str__(self) -> str:
        return text_of(self.words)

    @property
    def is_negative(self) -> bool:
        return self.mood is Mood.NEVER or bool((english.NEGATIONS | {"except", "non"}) & {*self.words})


Options = tuple[Statement, ...]
"""Statements of which one is enough."""


@dataclass(frozen=True, slots=True)
class Line:
    options: Options
    condition: tuple[Options, ...] = ()
    is_else: bool = False


class Parser:
    def __init__(self, lexicon: Lexicon, is_verb: Callable[[str], bool]) -> None:
        self._is_thing, self._named, self._is_verb = lexicon.knows, lexicon.named, is_verb

    def lines(self, reply: str) -> list[Line]:
        lines: list[Line] = []
        for text in re.split(r"[;\n]", reply):
            words = words_in(text.replace("(", " ").replace(")", " ").replace("_", " ").strip("`*-. "))
            if len(words) > MAX_STATEMENT_WORDS or len(lines) > MAX_LINES:
                raise ModelError("the model's reply is too long to be a restatement")
            condition: tuple[Options, ...] = ()
            is_else = words[:1] in (("else",), ("otherwise",))
            if is_else:
                words = words[1 + (words[1:2] == (":",)) :]
                condition = next((line.condition for line in reversed(lines) if line.condition), ())
            if (split := _conditional(words)) and not _opening(words, Mood.TELL):
                if condition:
                    raise ModelError("the model's reply has a condition inside another")
                condition, words = tuple(self._options(Mood.ENSURE, split[0])), split[1]
            body = [options for part in _in_order(words) for options in self._options(*_with_mood(part))]
            if is_else and not condition and lines and len(body) == 1:  # "do this, or else that"
                lines[-1] = replace(lines[-1], options=lines[-1].options + body[0])
            else:
                lines += [Line(options, condition, is_else and bool(condition)) for options in body]
        return lines

    def _options(self, mood: Mood, words: Words) -> Iterator[Options]:
        for part in self._parts(mood, words, {"and", ",", "but"}):
            if options := tuple(self._parts(part.mood, part.words, {"or"})):
                yield options

    def _parts(self, mood: Mood, words: Words, joiners: set[str]) -> Iterator[Statement]:
        """Cut where a joiner stands between two statements, and not between two things."""
        text = _PADDING.sub("", " ".join(word for word in words if word not in ("either", ":", ".", "!", "?")))
        text = re.sub(r"(?<!\bin)(?<!\bto)(?<!\bis)(?<!\bare)(?<!\bfrom) there$", " to there", text)
        words = tuple(text.replace("next to", "beside").replace("on top of", "on").split())
        at = position(words, word_set("without"), 2)
        if (
            mood is Mood.DO
            and words[at + 2 :]
            and words[at + 1].endswith("ing")
            and not self._is_thing(words[at + 1])
            and "," in joiners
        ):
            yield from self._parts(mood, words[:at], joiners)
            yield Statement(Mood.NEVER, words[at + 1 :])
            return
        for at in range(1, len(words) - 1):
            if words[at] in joiners and (rest := self._second(mood, words[:at], words[at + 1 :])):
                shared = rest[1][1:] if at == 1 else ()  # "weigh and label parcel" has one object for both
                yield Statement(mood, tuple(_PADDING.sub("", " ".join(words[:at] + shared)).split()) or words[:at])
                yield from self._parts(*rest, joiners)
                return
        if mood is Mood.NEVER and (lingering := _LINGERING.match(text)):
            yield Statement(Mood.ENSURE, ("you", "are", "not", "at", *words[len(lingering[0].split()) :]))
        elif mood is Mood.DO and (kept := _KEEPING.fullmatch(text)):
            yield Statement(Mood.ENSURE, (*kept[1].split(), "is", kept[2]))
        elif not {*words} <= _NO_STATEMENT:
            yield Statement(mood, words)

    def _second(self, mood: Mood, left: Words, right: Words) -> tuple[Mood, Words] | None:
        own_mood, rest = _with_mood(right)
        if mood in (Mood.ENSURE, Mood.TELL, Mood.SO) and is_state(left):
            if right[0] == "not":  # "is ready but not on the bar"
                return mood, (*left[: position(left, _STATE_VERBS) + 1], *right)
            if is_state(right) and own_mood is not Mood.NEVER:
                return mood, rest
        if len(rest) < len(right) and right[0] not in ("not", "no"):
            return own_mood, rest
        is_noun = self._is_thing(right[0]) and not (right[1:] and right[1] not in english.PLACING | english.JOINERS)
        is_noun = is_noun or bool(right[1:] and self._named(right[:2]))  # "the cook or head waiter"
        if self._is_verb(right[0]) and not is_noun and right[1:2] != ("of",):
            return Mood.DO if mood is not Mood.NEVER else mood, right
        is_gapped = all(0 < position(side, english.PLACING) < len(side) - 1 for side in (left, right))
        return (mood, (left[0], *right)) if is_gapped and mood is Mood.DO and english.TOWARDS & {*left} else None


def is_state(words: Words) -> bool:
    """Whether it says that something is so. A relative clause does not count."""
    at = position(words, _STATE_VERBS)
    return 0 < at < len(words) and not (_RELATIVE & {*words[:at]} or (at > 1 and words[at - 1] in ("that", "it")))


def _opening(words: Words, mood: Mood) -> int:
    found = re.match(_OPENINGS[mood], " ".join(words))
    return len(found[0].split()) if found else 0


def _with_mood(words: Words) -> tuple[Mood, Words]:
    for mood in _OPENINGS:
        if length := _opening(words, mood):
            return mood, words[length:]
    if words[:1] and words[0] in _ASKS and words[0] != "do":
        return Mood.TELL, words
    return Mood.SO if words[:1] == ("i",) or (is_state(words) and position(words, _STATE_VERBS) < 4) else Mood.DO, words


def _conditional(words: Words) -> tuple[Words, Words] | None:
    """The state and the command of "if state: command", or of "command unless state"."""
    at = position(words, word_set("if unless"))
    if at == len(words):
        return None
    end = min(position(words, word_set(": then"), at), position(words, word_set(","), at) if ":" not in words else 99)
    state, body = words[at + 1 : end], words[:at] or words[end + 1 :]
    return negated(state) if words[at] == "unless" else state, body


def negated(state: Words) -> Words:
    verb = position(state, _STATE_VERBS) + 1
    return (*state[:verb], "not", *state[verb:])


def _in_order(words: Words) -> list[Words]:
    at = position(words, _TIMING)
    end = position(words, word_set(": ,"), 1) if at == 0 else at
    if end >= len(words) - 1:
        return [_as_order(words[at == 0 :])]
    first, second = _in_order(words[at == 0 : end]), _in_order(words[end + 1 :])
    is_as_written = (words[at] in ("then", "before")) != (at == 0 and words[at] != "then")
    return first + second if is_as_written else second + first


def _as_order(words: Words) -> Words:
    """ "You have fed the cat" is "feed the cat"."""
    if words[:1] == ("you",) and words[1:2] != ("are",):
        words = words[1 + (words[1:2] == ("have",)) :]
    return (*(PAST_FORMS.get(word, word) for word in words[:1]), *words[1:])
