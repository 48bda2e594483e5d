"""The one client for every model: any server that speaks OpenAI's chat protocol."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, cycle
from typing import Any

import openai
from rapidfuzz import fuzz, process

from saytree_llm_planner.background import in_background
from saytree_llm_planner.model import ModelError, Prompt

CONNECT_TIMEOUT_S = 5.0
REASONING_TOKENS = 4096
SHORTLIST = 200
_QUOTED_LENGTH = 300
_SHORT_KEY = 7
_WORD_TOKENS = 128
_LEAD_IN = re.compile(r"\A(?!(?:if|unless)\b)[^:(\n]+ [^:(\n]+:\n\s*", re.IGNORECASE)
_FENCED = re.compile(r"```\w*\n([^`]+)```[^`]*")


def messages(prompt: Prompt, turns: tuple[str, ...]) -> list[Any]:
    spoken = zip(cycle(("user", "assistant")), chain(*prompt.examples, turns))
    return [{"role": "system", "content": prompt.system}, *({"role": role, "content": text} for role, text in spoken)]


class ChatClient:
    """The key and the address are always given, so the `openai` package takes neither from the environment."""

    obeys_grammars = False

    def __init__(self, name: str, base_url: str, api_key: str, timeout_s: float, *, direct: bool = False) -> None:
        """`direct` ignores the environment's proxy, which must never see a request meant for this machine."""
        self.calls = self.outages = 0
        self._name = name
        self._base_url = base_url
        self._timeout_s = timeout_s
        self._thinks = self._rejects_limits = False
        self._api = openai.OpenAI(
            base_url=base_url,
            api_key=api_key,
            timeout=openai.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S),
            max_retries=1,
            http_client=openai.DefaultHttpxClient(trust_env=not direct),
        )

    def prepare(self, prompt: Prompt) -> None:
        """A remote server keeps its own cache. The package's lazy imports would count as the first reply's time."""
        _ = self._api.chat.completions

    def complete(self, prompt: Prompt, *turns: str, max_tokens: int, grammar: str | None = None) -> str:
        """Grammars are llama.cpp's own, and OpenAI rejects a field that it does not know, so none is sent."""
        self.calls += 1
        reply = self._request(messages(prompt, turns), max_tokens, {})
        if not self._thinks and _ran_out_thinking(reply):
            self._thinks = True
            reply = self._request(messages(prompt, turns), max_tokens, {})
        return _unwrapped(self._text_of(reply))

    def _text_of(self, reply: Any) -> str:
        try:
            choice = reply.choices[0]
            text, refusal = choice.message.content or "", choice.message.refusal
        except (AttributeError, IndexError, TypeError) as error:
            raise self._outage(f"the reply from {self._base_url} is not a chat completion") from error
        if refusal:
            raise ModelError(f"the model refused: {self._quoted(str(refusal))}")
        if choice.finish_reason == "length":
            raise ModelError(f"the model's reply was cut off at its length limit: {self._quoted(str(text))!r}")
        if choice.finish_reason == "content_filter":
            raise ModelError("the server's content filter withheld the model's reply")
        if not text and "\n" not in _thoughts(choice).strip():
            text = _thoughts(choice)  # a reasoning parser takes a reply with no closing tag for a thought
        if not (answer := str(text).rpartition("</think>")[2].strip()):
            raise ModelError("the model's reply was empty")
        return answer.replace(self._api.api_key, "[key]") if len(self._api.api_key) > _SHORT_KEY else answer

    def agreement(self, prompt: Prompt, question: str) -> float:
        return float(self.complete(prompt, question, max_tokens=_WORD_TOKENS).lower().lstrip("*\"'").startswith("yes"))

    def shortlist(self, phrase: str, texts: Sequence[str]) -> list[int]:
        return [at for _, _, at in process.extract(phrase, texts, scorer=fuzz.token_set_ratio, limit=SHORTLIST)]

    def close(self) -> None:
        self._api.close()

    def _request(self, conversation: list[Any], max_tokens: int, extra: dict[str, object]) -> Any:
        budget = max_tokens + REASONING_TOKENS * self._thinks
        # Ollama ignores max_completion_tokens, while OpenAI's reasoning models reject max_tokens and temperature.
        limits: dict[str, Any] = (
            {"max_completion_tokens": budget} if self._rejects_limits else {"max_tokens": budget, "temperature": 0}
        )
        create = self._api.chat.completions.create
        try:
            return self._sent(lambda: create(model=self._name, messages=conversation, extra_body=extra, **limits))
        except _Rejected as error:
            if error.parameter not in limits or self._rejects_limits:
                raise
            self._rejects_limits = self._thinks = True
            return self._request(conversation, max_tokens, extra)

    def _sent(self, request: Callable[[], Any]) -> Any:
        try:
            # The package's timeout is for each read of each try, so a server that trickles could hold it for ever.
            return in_background(request).result(self._timeout_s)
        except (openai.APITimeoutError, TimeoutError) as error:
            raise self._outage(f"the model at {self._base_url} did not answer within {self._timeout_s:g} s") from error
        except openai.APIConnectionError as error:
            raise self._outage(f"cannot reach the model at {self._base_url}: {error.__cause__ or error}") from error
        except openai.APIStatusError as error:
            cause = self._quoted(error.message.removeprefix(f"Error code: {error.status_code} - "))
            message = f"the model at {self._base_url} answered {error.status_code}: {cause}"
            raise _Rejected(message, error.param) if error.status_code == 400 else self._outage(message) from None
        except ValueError as error:
            raise self._outage(f"the reply from {self._base_url} is not JSON") from error

    def _outage(self, message: str) -> ModelError:
        self.outages += 1
        return ModelError(message)

    def _quoted(self, text: str) -> str:
        return text.replace(self._api.api_key, "[key]")[:_QUOTED_LENGTH]


class _Rejected(ModelError):
    def __init__(self, message: str, parameter: str | None) -> None:
        super().__init__(message)
        self.parameter = parameter


def _unwrapped(reply: str) -> str:
    """Without what a chat model puts round an answer: "Here are the commands:", a code fence and remarks after it."""
    reply = _LEAD_IN.sub("", reply)
    return fenced[1].strip() if (fenced := _FENCED.fullmatch(reply)) else reply


def _ran_out_thinking(reply: Any) -> bool:
    with suppress(AttributeError, IndexError, TypeError):
        choice = reply.choices[0]
        return choice.finish_reason == "length" and bool(_thoughts(choice) or "<think>" in choice.message.content)
    return False


def _thoughts(choice: Any) -> str:
    """vLLM and Ollama call them `reasoning`, and llama.cpp `reasoning_content`."""
    return str(getattr(choice.message, "reasoning", None) or getattr(choice.message, "reasoning_content", None) or "")
