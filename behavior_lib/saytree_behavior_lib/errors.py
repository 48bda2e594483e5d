"""The errors that reach a person. Each says its cause and, where there is one, its place."""

from collections.abc import Iterable
from difflib import get_close_matches

NAMES_LISTED = 24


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
    close = get_close_matches(word, names, n=1, cutoff=0.75)
    hint = f" (did you mean {close[0]}?)" if close else ""
    more = f" and {len(names) - NAMES_LISTED} more" if len(names) > NAMES_LISTED else ""
    return f"no {kind} {word!r}{hint}; known: {', '.join(names[:NAMES_LISTED]) or 'none'}{more}"
