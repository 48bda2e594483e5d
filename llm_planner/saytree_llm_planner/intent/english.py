"""The closed classes of English words that the checks rest on. None of them belongs to any library."""

import re
from itertools import pairwise

from saytree_llm_planner.spoken_numbers import stated
from saytree_llm_planner.words import tokens, word_set

Words = tuple[str, ...]

EVERY = word_set("all every each both everything whatever whichever what")
ANY = word_set("a an any some either anything something someone somebody another")
DEFINITE = word_set("the this that these those my your our his her their its")
DETERMINERS = EVERY | ANY | DEFINITE
PRONOUNS = word_set("it them that this these those they him her")
PLACEHOLDERS = word_set(
    "thing things stuff one ones everything anything something whatever what else rest item items place somewhere "
    "anywhere kind type sort kinds types sorts someone somebody"
)
OTHER = word_set("other others another remaining else rest")
SPEAKER = word_set("me us here myself")
FIRST_PERSON = SPEAKER | word_set("i we my")
IN_HAND = word_set("holding held carrying hand gripper")
PARTICLES = word_set("away up down off out back over on in")
LOCATIVE = word_set("on in at from inside off")
TOWARDS = word_set("to into onto towards toward")
PLACING = TOWARDS | word_set("on in at inside down upon")
ELSEWHERE = word_set("behind under underneath beneath below beside between above around against through")
"""Prepositions that put a thing somewhere other than at the place that they name."""
RESTING = word_set("lying sitting standing parked left stored kept waiting")
"""They only say that a thing is at a place."""
PREPOSITIONS = PLACING | LOCATIVE | word_set("with for of by near using")
COPULAS = word_set("is are am was were be been has have had gets get stays stay remains looks look seems")
JOINERS = word_set(", and or")
NEGATIONS = word_set("not never without avoid no nothing none neither nor")
EXCEPTING = word_set("except but besides excluding apart than save")
MANNERS = word_set(
    "please pls plz kindly just also too as well now then finally again quickly quick carefully "
    "gently safely nicely straight immediately asap soon instead afterwards currently still already really fully "
    "properly completely either ready along though"
)
COURTESIES = word_set(
    "thanks thank cheers hi hey hello ok okay robot can could would will should must shall do does did want wanted "
    "need needs like love mind let make sure ensure check verify confirm see tell whether know go goes ahead done kind "
    "so good great nice appreciate appreciated possible able help favour favor try remember forget lot much very bit "
    "little how about wonder wondering hope if belongs belong ends end oh yes hmm um ouch oops "
    "ugh brr phew whoops oi ow "
    "anyway mate dear ya u first second last next right"
)
"""Words that wrap a request and add nothing to it."""
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | PLACEHOLDERS
    | OTHER
    | SPEAKER
    | PARTICLES
    | PREPOSITIONS
    | COPULAS
    | JOINERS
    | NEGATIONS
    | EXCEPTING
    | MANNERS
    | word_set("which who there where different i we you")
)
"""Words that name neither a thing nor an action."""

_LARGE_NUMBER = re.compile(
    r"(?i)\b((thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"([ -](one|two|three|four|five|six|seven|eight|nine))?)\b"
)
_AFTER_IS = (
    r"(on|off|open|closed|shut|still|not|been|at|in|for|gone|got"
    r"|all|about|too|so|a|an|the|already|looking|running)"
)
"""After these, "the heater's" is no possessive."""
_FILLER = re.compile(
    r"(?i)\b((for |just )?a (moment|second|sec)|(?<=here )a minute|after all|by the way"
    r"|while you are (at it|there)"
    r"|one or the other|(it )?does(n'?t| not) matter( which( one)?)?"
    r"|(take care of|see to|deal with|handle|sort) (it|that|this)( out)?"
    r"|for now|any ?more|any longer)(?=\s*([.,;!?]|$))"
)
_PLAINER = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\b(it|there|that|what|where|who|he|she|here)'s\b", r"\1 is"),
        (rf"(?<!let)'s (?={_AFTER_IS}\b)", " is "),
        (r"^((?:(?:the|that|my) (?:\w+ )?)?(?!let)\w+)'s (?=\w+\W*$)", r"\1 is "),
        (r" - |[\u2013\u2014] |\u2014", ", "),
        (r"&", " and "),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"\b(out of the way|to (one |the )?side(?! (?!and|then)\w))\b", "aside"),
        (r"\b(before|after) (you do|doing)( that| so| it)?(?=,)", r"\1 that"),
        (r"\b(instead of|rather than)\b", ", not"),
        (r"(?<!each )(?<!every )\b(any |either )?one of (the )?(two|three|four) ", "any of the "),
        (r"\b((?:all|every\w*) (?:the )?(?:\w+ )?)(?<!the )bar (?=the )", r"\1except "),
        (r"\bapart from\b", "except"),
        (r"\bonly (?=(after|once|when|if)\b)", ""),
        (r"(?<=[,;.?] )((and |but )?if (not|so)) (?=\w)", r"\1, "),
        (r"(?<=n't) you dare\b|\b(when|whenever|if) you (get|have) a (sec|second|moment|minute|chance)\b", ""),
        (r"\b(when|once|after) (that is|it is|you are) (done|finished)\b(?! with| \w{3,}ing)", "then"),
    )
]
"""Turns of speech, each with the plainer one that the checks know."""


def words_in(text: str) -> Words:
    """Like `tokens`, but with "it's" spelt out, and with 0.5 and 50% kept whole."""
    text = _LARGE_NUMBER.sub(lambda found: f"{stated(found[0])[0]:g}", text)
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    text = _FILLER.sub("", text)
    pieces = re.split(r"(\d*\.\d+)", text.replace("%", " percent"))
    return tuple(word for at, piece in enumerate(pieces) for word in ([piece] if at % 2 else tokens(piece)))


def text_of(words: Words) -> str:
    return " ".join(words).replace(" ,", ",").strip(",.;:!? ")


def position(words: Words, among: frozenset[str], start: int = 0) -> int:
    """Of the first of these words, or else the length."""
    return next((at for at in range(start, len(words)) if words[at] in among), len(words))


def words_before(word: Words, among: Words) -> set[str]:
    """Those that stand right before this one word, articles aside."""
    return {first for first, second in pairwise(each for each in among if each not in DEFINITE) if (second,) == word}
