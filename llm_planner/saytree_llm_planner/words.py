"""The little English that code must know to check a model's reading. None of it belongs to any library."""

import re
from functools import lru_cache

from snowballstemmer import stemmer

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_DIGITS = {word: str(value) for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words.split(), 1)}
SINGULAR_IN_S = frozenset({"lens", "gas", "canvas", "atlas"})


def tokens(text: str) -> list[str]:
    """Lower-case words, numbers and the punctuation that ends a clause. "Don't" is two: do, not."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    text = text.replace("won't", "will not")
    text = re.sub(r"\b(do|does|is|are|should|must)nt\b|n't\b", r"\1 not", re.sub(r"\bcan(no|')t\b", "could not", text))
    return re.findall(r"\d+|[^\W\d_]+|[.,;:!?]", re.sub(r"'(s|d|ll|m|re|ve)\b|(?<=\d)(st|nd|rd|th)\b", "", text))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """The form in which words are compared: "boxes" is "box", and "sixth" is "6"."""
    if word in SINGULAR_IN_S:
        return stem(f"{word}es")
    american = re.sub(r"(?<=\w{4})is(?=(e|es|ed|er|ers|ing)$)", "iz", word)
    return _DIGITS.get(word) or str(stemmer("english").stemWord(american))


def stems(text: str) -> list[str]:
    return [stem(word) for word in tokens(text) if word.isalnum()]


def count_of(word: str) -> int | None:
    """The number that a word counts, if it does."""
    return int(stem(word)) if word in _CARDINALS.split() or (word.isdecimal() and len(word) < 5) else None


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NEGATION = word_set("not never without avoid no")
FILLER = word_set(
    "all every each both everything whatever what a an any some either anything something another the this that these "
    "those my your our his her their it them thing things stuff one ones else rest other remaining on in at from "
    "inside except but not without besides excluding apart than of is are which who there for with by different "
    "currently now no wait sorry mean meant actually instead rather correction oops scratch forget if unless then "
    "after afterwards before first next finally once last lastly later when . ; ! ? : otherwise because so while since "
    ", and or i me we us you to into onto up over back down as too also just well please kindly thanks thank hi hey "
    "hello ok okay robot can could would will should must shall do does be been have has had am want need like mind "
    "let make sure ensure go goes done again here where"
)
"""Words that name neither a wall nor a change to a job."""
