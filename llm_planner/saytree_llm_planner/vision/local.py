"""The embedded vision model."""

import math
import secrets
from functools import partial

from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.local.process import start_server, stop_server
from saytree_llm_planner.model import ModelError, Progress
from saytree_llm_planner.vision.client import VisionClient, shown
from saytree_llm_planner.vision.paths import files_of

SURE = 3.0
"""How many times likelier than the other, yes or no must be. A model this small never says that it is unsure."""
ANSWERED = 0.4
"""The probability that the two must have together."""


def verdict(yes: float, no: float) -> bool | None:
    return yes > no if yes + no >= ANSWERED and max(yes, no) >= SURE * min(yes, no) else None


def fetch(name: str, progress: Progress) -> None:
    from saytree_llm_planner.local.fetch import fetch_model
    from saytree_llm_planner.vision.convert import check, convert

    model, projector = files_of(name)
    if name.lower().endswith(".gguf"):
        raise InputError(f"a vision model needs both {model} and {projector}")
    model.unlink(missing_ok=True)  # it is of no use without its projector
    fetch_model(name, progress, check, partial(convert, projector=projector))


class LocalVisionModel(VisionClient):
    def __init__(self, name: str, timeout_s: float) -> None:
        (model, projector), key = files_of(name), secrets.token_hex(16)
        self._process, address = start_server(model, key, timeout_s, projector=projector)
        super().__init__(name, f"{address}/v1", key, timeout_s, direct=True)

    def judge(self, picture: bytes, question: str) -> bool:
        yes, no = self.odds(picture, question)
        if (answer := verdict(yes, no)) is None:
            raise ModelError(f"the vision model gives yes {yes:.0%} and no {no:.0%}")
        return answer

    def odds(self, picture: bytes, question: str) -> tuple[float, float]:
        """The probabilities that the answer starts with yes, and with no."""
        # The question goes bare: told to answer yes or no, the model leans towards no.
        logprobs = self._request(shown(picture, question), 1, {"logprobs": True, "top_logprobs": 8}).choices[0].logprobs
        options = [option for token in (logprobs.content if logprobs else []) for option in token.top_logprobs]
        yes, no = (
            sum(math.exp(option.logprob) for option in options if option.token.strip().lower() == word)
            for word in ("yes", "no")
        )
        return yes, no

    def close(self) -> None:
        super().close()
        stop_server(self._process)
