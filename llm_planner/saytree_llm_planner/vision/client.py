"""Questions about a picture, for any server that speaks OpenAI's chat protocol."""

import base64
import re
from typing import Any

from saytree_llm_planner.client import ChatClient
from saytree_llm_planner.instruction import as_data
from saytree_llm_planner.model import ModelError

_ANSWER_TOKENS = 96
_VERDICT = re.compile(r"\W*(yes|no)[*\"']*\s*([.,!;:]|$)", re.IGNORECASE)
_HEDGE = re.compile(r"\b(unsure|not sure|unclear|uncertain|cannot|can't|unable|maybe|perhaps|hard to)\b", re.IGNORECASE)


class VisionClient(ChatClient):
    """Each picture is a PNG file's bytes. A model that is unsure raises ModelError, as one that is silent does."""

    def judge(self, picture: bytes, question: str) -> bool:
        reply = self._answer(picture, f"{question} Answer with one word: yes, no, or unsure if you cannot tell.")
        if not (verdict := _VERDICT.match(reply)) or _HEDGE.search(reply):
            raise ModelError(f"the vision model answered {reply!r}")
        return verdict[1].lower() == "yes"

    def describe(self, picture: bytes, question: str) -> str:
        return self._answer(picture, f"{question} Answer in one short sentence.")

    def _answer(self, picture: bytes, text: str) -> str:
        return as_data(self._text_of(self._request(shown(picture, text), _ANSWER_TOKENS, {})))


def shown(picture: bytes, text: str) -> list[Any]:
    """One message. The picture comes first, so that a server can reuse its reading for the next question."""
    url = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    # Vision models and their servers mark pictures and turns with words in angle brackets.
    words = as_data(text).replace("<", "\u2039").replace(">", "\u203a")
    parts = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": words}]
    return [{"role": "user", "content": parts}]
