"""Where an instruction belongs beside the work under way, as far as its words say. No model is asked."""

import re
from typing import Literal

Placement = Literal["first", "afterwards", "instead"]

_THE_WORK = r"(that|this|it|all that|anything else|everything|the rest|you (go on|continue|carry on|do that))"
_DONE = r"(when|once|after) (you|that|this|it)('re|'s|'ve| are| is| have)? (done|finished?)( with (that|this|it))?"
_CLAUSES: dict[Placement, str] = {
    "first": rf"before {_THE_WORK}",
    "instead": rf"(forget|cancel|scrap|never ?mind)( about)? {_THE_WORK}|never ?mind|change of plans?",
    "afterwards": rf"{_DONE}|after (all )?(that|this)",
}
"""They speak only of the work under way, and a planner would take them for more work."""
_SIGNS: dict[Placement, str] = {
    "instead": r"\binstead\b(?! of)",
    "first": r"(?<!\bthe )(?<!\ba )\bfirst\b|\b(right now|right away|at once|immediately)\b",
    "afterwards": r"^(and|then|next|later|finally)\b|\balso\b|\b(afterwards?|later|too|as well|at the end)\W*$"
    r"|^afterwards?\b",
}


def placement_of(text: str) -> tuple[Placement | None, str]:
    """Also gives the instruction without a clause that only places it."""
    for placement, clause in _CLAUSES.items():
        pattern = rf"^(but |and |actually,? )?({clause})([,.;:!]|\s+and\b|(?<=done)|(?<=finished))\s+|,? ({clause})\W*$"
        if (rest := re.sub(pattern, "", text, count=1, flags=re.IGNORECASE)) != text:
            return placement, rest
    return next((place for place, sign in _SIGNS.items() if re.search(sign, text, re.IGNORECASE)), None), text
