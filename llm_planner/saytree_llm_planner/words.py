"""The little English that code must know to check a model's reading. None of it belongs to any library."""

import re
from functools import lru_cache

from snowballstemmer import stemmer

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_DIGITS = {word: str(value) for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words.split(), 1)}


def tokens(text: str) -> list[str]:
    """Lower-case words, numbers and the punctuation that ends a clause. "Don't" is two: do, not."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    text = re.sub(r"\b(do|does|is|are|should|must)nt\b|n't\b", r"\1 not", re.sub(r"\bcan(no|')t\b", "could not", text))
    return re.findall(r"\d+|[^\W\d_]+|[.,;:!?]", re.sub(r"'(s|d|ll|m|re|ve)\b|(?<=\d)(st|nd|rd|th)\b", "", text))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """The form in which words are compared: "boxes" is "box", and "sixth" is "6"."""
    return _DIGITS.get(word) or str(stemmer("english").stemWord(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in tokens(text) if word.isalnum()]


def count_of(word: str) -> int | None:
    """The number that a word counts, if it does."""
    return int(stem(word)) if word in _CARDINALS.split() or (word.isdecimal() and len(word) < 5) else None


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


EVERY = word_set("all every each both everything whatever what")
ANY = word_set("a an any some either anything something another")
DEFINITE = word_set("the this that these those my your our his her their")
DETERMINERS = EVERY | ANY | DEFINITE
PRONOUNS = word_set("it them that this these those")
PLACEHOLDERS = word_set("thing things stuff one ones everything anything something whatever what else rest")
OTHER = word_set("other another remaining else rest")
PARTICLES = word_set("away up down off out back over on in")
IN_HAND = word_set("holding held carrying hand")
LOCATIVE = word_set("on in at from inside")
EXCEPTING = word_set("except but not without besides excluding apart than")
LINKING = word_set("of is are that which who there for with by different currently now")
NEGATION = word_set("not never without avoid no")
CORRECTION = word_set("no not wait sorry mean meant actually instead rather correction oops scratch forget")
CONDITION = word_set("if unless")
ORDER = word_set("then after afterwards before first next finally once last lastly later when")
CLAUSE_BREAKS = word_set(". ; ! ? : then but before after once when otherwise if unless because so while since")
JOINERS = word_set(", and or")

FILLER = (
    DETERMINERS
    | PRONOUNS
    | PLACEHOLDERS
    | OTHER
    | LOCATIVE
    | EXCEPTING
    | LINKING
    | CORRECTION
    | CONDITION
    | ORDER
    | CLAUSE_BREAKS
    | JOINERS
    | word_set(
        "i me we us you to into onto up over back down as too also just well please kindly thanks thank hi hey hello "
        "ok okay robot can could would will should must shall do does be been have has had am want need like mind let "
        "make sure ensure go goes done again here where"
    )
)
"""Words that name neither a thing nor an action."""

_ABOUT_FAILURE = frozenset(stems("fail failure recover recovery retry wrong error mistake slip again problem"))
_WITH_FAILURE = frozenset(stems("detect handle fix check notice try case task during drop miss fall happen keep work"))


def without_recovery_remarks(text: str) -> str:
    """Drop a closing "recover if it slips". Every tree recovers anyway, and a small model would invent steps for it."""
    text = re.sub(
        r"(?<=\w)[.,;]? (and )?if [^.,;]* fails?,? (recover|retry|try again)\W*$", "", text, flags=re.IGNORECASE
    )
    for boundary in re.finditer(r"[.,;!(]\s*|\s(?=(and|with|if|but)\s)", text):
        words = [word for word in tokens(text[boundary.end() :]) if word.isalnum()]
        content = {stem(word) for word in words if word not in FILLER}
        if content and content <= _ABOUT_FAILURE | _WITH_FAILURE and _ABOUT_FAILURE & set(map(stem, words)):
            # "Don't retry" changes what is asked, so it stays to be answered.
            return text if NEGATION & set(words) else text[: boundary.start()] or text
    return text
