"""The one client for every model: any server that speaks OpenAI's chat protocol."""

from itertools import chain, cycle
from typing import Any

import openai

from saytree_llm_planner.background import in_background
from saytree_llm_planner.model import ModelError, Prompt

CONNECT_TIMEOUT_S = 5.0
REASONING_TOKENS = 4096
_QUOTED_LENGTH = 300
_WORD_TOKENS = 128


def messages(prompt: Prompt, turns: tuple[str, ...]) -> list[Any]:
    spoken = zip(cycle(("user", "assistant")), chain(*prompt.examples, turns))
    return [{"role": "system", "content": prompt.system}, *({"role": role, "content": text} for role, text in spoken)]


class ChatClient:
    """The key and the address are always given, so the `openai` package takes neither from the environment."""

    def __init__(self, name: str, base_url: str, api_key: str, timeout_s: float, *, direct: bool = False) -> None:
        """`direct` ignores the environment's proxy, which must never see a request meant for this machine."""
        self.calls = 0
        self._name = name
        self._base_url = base_url
        self._timeout_s = timeout_s
        self._reasoning = False
        self._api = openai.OpenAI(
            base_url=base_url,
            api_key=api_key,
            timeout=openai.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S),
            max_retries=1,
            http_client=openai.DefaultHttpxClient(trust_env=not direct),
        )

    def prepare(self, prompt: Prompt) -> None:
        """A remote server keeps its own cache."""

    def complete(self, prompt: Prompt, *turns: str, max_tokens: int, grammar: str | None = None) -> str:
        self.calls += 1
        return self._text_of(self._request(messages(prompt, turns), max_tokens, self._constraint(grammar)))

    def _text_of(self, reply: Any) -> str:
        try:
            choice = reply.choices[0]
            text, refusal = choice.message.content or "", choice.message.refusal
        except (AttributeError, IndexError, TypeError) as error:
            raise ModelError(f"the reply from {self._base_url} is not a chat completion") from error
        if refusal:
            raise ModelError(f"the model refused: {refusal[:_QUOTED_LENGTH]}")
        if choice.finish_reason == "length":
            raise ModelError(f"the model's reply was cut off at its length limit: {text[:_QUOTED_LENGTH]!r}")
        if not (answer := str(text).rpartition("</think>")[2].strip()):
            raise ModelError("the model's reply was empty")
        return answer

    def agreement(self, prompt: Prompt, question: str) -> float:
        return float(self.complete(prompt, question, max_tokens=_WORD_TOKENS).lower().lstrip("*\"'").startswith("yes"))

    def close(self) -> None:
        self._api.close()

    def _constraint(self, grammar: str | None) -> dict[str, object]:
        """Grammars are llama.cpp's own, and OpenAI rejects a field that it does not know."""
        return {}

    def _request(self, conversation: list[Any], max_tokens: int, extra: dict[str, object]) -> Any:
        # Ollama ignores max_completion_tokens, while OpenAI's reasoning models reject max_tokens and temperature.
        limits: dict[str, Any] = (
            {"max_completion_tokens": max_tokens + REASONING_TOKENS}
            if self._reasoning
            else {"max_tokens": max_tokens, "temperature": 0}
        )
        try:
            return self._within_deadline(model=self._name, messages=conversation, extra_body=extra, **limits)
        except (openai.APITimeoutError, TimeoutError) as error:
            raise ModelError(f"the model at {self._base_url} did not answer within {self._timeout_s:g} s") from error
        except openai.APIConnectionError as error:
            raise ModelError(f"cannot reach the model at {self._base_url}: {error.__cause__ or error}") from error
        except openai.APIStatusError as error:
            if error.status_code == 400 and error.param in limits and not self._reasoning:
                self._reasoning = True
                return self._request(conversation, max_tokens, extra)
            detail = error.message.replace(self._api.api_key, "[key]")[:_QUOTED_LENGTH]
            raise ModelError(f"the model at {self._base_url} answered {error.status_code}: {detail}") from None
        except ValueError as error:
            raise ModelError(f"the reply from {self._base_url} is not JSON") from error

    def _within_deadline(self, **request: Any) -> Any:
        """The package's timeout is for each read of each try, so a server that trickles could hold it for ever."""
        return in_background(lambda: self._api.chat.completions.create(**request)).result(self._timeout_s)
