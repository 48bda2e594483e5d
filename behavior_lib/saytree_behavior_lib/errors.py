"""The errors that reach a person. Each says its cause and, where there is one, its place."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

NAMES_LISTED = 24
QUOTED_LENGTH = 120


class SaytreeError(Exception):
    """Base of every error that saytree raises on purpose."""

    def __init__(self, message: str, where: str = "") -> None:
        super().__init__(f"{where}: {message}" if where else message)


class InputError(SaytreeError):
    """A file, formula or option is malformed or past a limit."""


class Refusal(SaytreeError):
    """The request is understood, but names or needs something that the robot does not have."""


class Question(SaytreeError):
    """The request has several readings, and a person must choose."""


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """Say that `word` is no `kind`, with a near match and the names that are."""
    names = list(known)
    word = word[:QUOTED_LENGTH]
    lowered = {name.lower(): name for name in names}
    close = get_close_matches(word.lower(), lowered, n=1, cutoff=0.75 if len(word) > 3 else 0.65)
    hint = f" (did you mean {lowered[close[0]]}?)" if close else ""
    return f"no {kind} {word!r}{hint}; known: {listed(names)}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_LISTED} more" if len(names) > NAMES_LISTED else ""
    return f"{', '.join(names[:NAMES_LISTED]) or 'none'}{more}"
