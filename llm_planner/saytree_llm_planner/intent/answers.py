"""Whether what a person says next answers the robot's question, and how."""

import re
from collections.abc import Callable

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.conversation import Choices, Doubt
from saytree_llm_planner.intent.descriptions import Descriptions
from saytree_llm_planner.intent.english import Words
from saytree_llm_planner.intent.noun_phrases import parse_noun_phrases
from saytree_llm_planner.words import stem, word_set

_YES = re.compile(r"(yes|yeah|yep|sure|ok|okay|correct|right|please|go (on|ahead)|do( (it|so|that))?|thanks| )+")
_NO = re.compile(r"(no|nope|do not|thanks|thank you|leave it| )+")
_CALLING_OFF = re.compile(r"(no |oh )?(never ?mind|forget (about )?(it|that)|cancel( (it|that))?|neither|none|nothing)")
_PADDING = word_set("i am we are mean meant please thanks oh sorry it is")


def calls_off(words: Words) -> bool:
    return bool(_CALLING_OFF.fullmatch(_plain(words)))


def answer_in(
    words: Words, doubt: Doubt, descriptions: Descriptions, is_verb: Callable[[str], bool]
) -> Choices | bool | None:
    """None for words that are no answer, and so a new instruction."""
    if not doubt.candidates:
        return True if _YES.fullmatch(_plain(words)) else False if _NO.fullmatch(_plain(words)) else None
    said = tuple(word for word in words if word not in _PADDING and word not in ".!?")
    phrases, is_choice = parse_noun_phrases(said)
    if not said or (is_verb(said[0]) and len(said) > 1 and said[1] in english.DETERMINERS):
        return None
    chosen: list[str] = []
    for phrase in phrases:
        found = [name for name in doubt.candidates if name in descriptions.by_words(phrase, {*doubt.candidates})]
        for exception in phrase.exceptions:
            ruled_out = descriptions.by_words(parse_noun_phrases(exception)[0][0], {*found})
            found = [name for name in found if name not in ruled_out] if ruled_out else []
        found = found or _by_position(phrase.content, doubt.candidates)
        if not found or phrase.place:
            return None
        if len(found) > 1 and phrase.quantity == "any":
            return [(name,) for name in found]
        if len(found) > 1 and phrase.quantity != "every":
            raise Doubt(f"Which of these? {descriptions.listing({*found})}", doubt.point, found)
        chosen += found
    return [(name,) for name in chosen] if is_choice else [tuple(chosen)]


def _by_position(content: Words, candidates: tuple[str, ...]) -> list[str]:
    """ "The second" of those that were listed, where it is no part of a name."""
    place = {"former": "1", "latter": "0", "last": "0"}.get(content[0], stem(content[0])) if len(content) == 1 else ""
    is_ordinal = place.isdecimal() and content[0].isalpha() and not any(map(str.isdigit, "".join(candidates)))
    return [candidates[int(place) - 1]] if is_ordinal and int(place) <= len(candidates) else []


def _plain(words: Words) -> str:
    return " ".join(word for word in words if word.isalnum())
