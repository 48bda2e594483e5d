"""Names as people type them: letter case and separators do not tell two names apart."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated
from unicodedata import normalize

from pydantic import AfterValidator

MAX_NAME_LENGTH = 256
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
    return {fold(name): name for name in names}


@lru_cache(maxsize=1_024)
def _identifier(name: str) -> str:
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a name of {len(name):,} characters is past the limit of {MAX_NAME_LENGTH}")
    joined = re.sub(r"[\s-]+", "_", normalize("NFC", name.strip()))
    if not re.fullmatch(rf"[^\W_]{LETTER}*", joined):
        raise ValueError(f"{name!r} is not a name: use letters, digits and underscores")
    return joined


def _fit_for_xml(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z\xc0-\u1fff\u3001-\ud7ff][0-9A-Za-z_\xc0-\u1fff\u3001-\ud7ff]*", name):
        raise ValueError(f"{name!r} cannot stand in a tree's XML: begin with a letter, and use letters and digits")
    return name


IN_XML = AfterValidator(_fit_for_xml)
"""For the name of a behavior or a port."""
Name = Annotated[str, AfterValidator(_identifier)]
Tag = Annotated[Name, AfterValidator(fold)]
