"""The numbers in a sentence, so that code can tell whether the model invented or dropped one."""

import re

from saytree_llm_planner.words import stem

_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_LARGE = dict(zip(_TEENS.split(), range(13, 20), strict=True)) | dict(
    zip(_TENS.split(), range(20, 101, 10), strict=True)
)
_IMPLIED = {
    "half": {50.0, 0.5},
    "halve": {50.0},
    "quarter": {25.0},
    "quarters": {75.0},
    "third": {33.0},
    "thirds": {66.0, 67.0},
    "fifth": {20.0},
    "tenth": {10.0},
    "double": {200.0},
    "twice": {2.0, 200.0},
    "once": {1.0},
    "single": {1.0},
    "extra": {1.0},
    "another": {1.0},
    "a": {1.0},
    "noon": {12.0},
    "midday": {12.0},
    "midnight": {0.0, 24.0},
    **{word: {100.0} for word in ("full", "normal", "normally", "usual", "regular", "increase", "back", "maximum")},
}
# In these a number word counts nothing: "the last one", "do 7 first".
_NOT_COUNTING = re.compile(r"\b(next|last|first|this|that|which|the|other|each|every|no|any|same) one\b|\bfirst\b")


def stated(text: str) -> list[float]:
    """The numbers that are said outright, in digits or in words."""
    numbers: list[float] = []
    previous = ""
    for word in re.findall(r"\d+(?:\.\d+)?|(?<!\w)\.\d+|[a-z]+", _NOT_COUNTING.sub(" ", text.lower())):
        value = float(word) if word[-1].isdigit() else _LARGE.get(word) or (stem(word).isdecimal() and int(stem(word)))
        if value is not False and previous in _LARGE and _LARGE[previous] >= 20 and word.isalpha() and value < 10:
            numbers[-1] += value
        elif value is not False:
            numbers.append(float(value))
        previous = word
    return numbers


def implied(text: str, *, amounts: bool = False) -> set[float]:
    """Every number that the words could stand for. With `amounts`, also "half" for 50 (per cent) and "a" for 1."""
    words = set(re.findall(r"[a-z]+", text.lower()))
    numbers = set(stated(text)).union(*(_IMPLIED.get(word, ()) for word in words if amounts))
    return numbers | ({1.0} if re.search(r"\bfirst (one|wall|location|and)|\bthe first\b", text.lower()) else set())


def written(text: str) -> list[float]:
    """The numbers in the model's own line. The minutes of a whole hour are none."""
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", text.replace(":00", ""))]
