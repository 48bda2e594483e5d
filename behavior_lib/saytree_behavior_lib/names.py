"""Names as people type them: letter case and separators do not tell two names apart."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator

LETTER = r"[\w\u0300-\u036f\u0900-\u0eff]"
"""Of a name. Python's `\\w` lacks combining accents, and the vowel signs of Indic scripts and Thai."""


@lru_cache(maxsize=2**16)
def fold(name: str) -> str:
    """The form in which names are compared: `Soup-Can`, `soup can` and `soup_can` are one name."""
    return re.sub(r"[\s_-]+", "_", normalize("NFC", name.strip().casefold()))


def spoken(name: str) -> str:
    """A name as words: `soup_can` is "soup can" and `SwitchOn` is "switch on"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def by_folded_name(names: Iterable[str]) -> dict[str, str]:
    """Index names for look-up by `fold`, refusing two that it cannot tell apart."""
    index: dict[str, str] = {}
    for name in names:
        if index.setdefault(fold(name), name) != name:
            raise ValueError(f"{index[fold(name)]!r} and {name!r} differ only in letter case or separators")
    return index


def _identifier(name: str) -> str:
    joined = re.sub(r"[\s-]+", "_", normalize("NFC", name.strip()))
    if not re.fullmatch(rf"[^\W_]{LETTER}*", joined):
        raise ValueError(f"{name!r} is not a name: use letters, digits and underscores")
    return joined


Name = Annotated[str, AfterValidator(_identifier)]
Tag = Annotated[Name, AfterValidator(fold)]
