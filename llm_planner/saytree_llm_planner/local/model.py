"""The embedded model, with the reading of each standing prompt kept on disk."""

import hashlib
import math
import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import openai

from saytree_llm_planner.client import ChatClient, messages
from saytree_llm_planner.local.paths import cache_folder, embedder_folder
from saytree_llm_planner.local.process import stop_server
from saytree_llm_planner.model import ModelError, Progress, Prompt

if TYPE_CHECKING:
    from saytree_llm_planner.local.embeddings import Embedder

PROMPTS_KEPT = 16
SHORTLIST = 16
SHORTLIST_BY_SPELLING = 40
_LIKELIEST_TOKENS = 8


class LocalModel(ChatClient):
    obeys_grammars = True

    def __init__(
        self, file: Path, process: subprocess.Popen[str], address: str, key: str, timeout_s: float, progress: Progress
    ) -> None:
        super().__init__(file.stem, f"{address}/v1", key, timeout_s, direct=True)
        self._process, self._address, self._progress = process, address, progress
        self._identity = str(file), file.stat().st_size, file.stat().st_mtime_ns, version("xllamacpp")
        self._prompts = cache_folder() / "prompts"
        self._in_use: Prompt | None = None

    def prepare(self, prompt: Prompt) -> None:
        if not self._saved(prompt).exists():
            self._use(prompt)

    def complete(self, prompt: Prompt, *turns: str, max_tokens: int, grammar: str | None = None) -> str:
        self._use(prompt)
        self.calls += 1
        constraint: dict[str, object] = {} if grammar is None else {"grammar": grammar}
        if not prompt.is_pattern:
            return self._text_of(self._request(messages(prompt, turns), max_tokens, constraint))
        choice = self._continue(prompt, turns[-1], max_tokens=max_tokens, stop="\n", **constraint)
        if choice["finish_reason"] == "length":
            raise ModelError(f"the model's reply was cut off at its length limit: {choice['text']!r}")
        return str(choice["text"]).strip()

    def agreement(self, prompt: Prompt, question: str) -> float:
        self._use(prompt)
        self.calls += 1
        logprobs = self._continue(prompt, question, max_tokens=1, logprobs=_LIKELIEST_TOKENS)["logprobs"]
        options = [
            option for token in (logprobs["content"] if logprobs else [])[:1] for option in token["top_logprobs"]
        ]
        return sum(math.exp(option["logprob"]) for option in options if option["token"].strip().lower() == "yes")

    def shortlist(self, phrase: str, texts: Sequence[str]) -> list[int]:
        if self._embedder is None:
            return super().shortlist(phrase, texts)[:SHORTLIST_BY_SPELLING]
        return self._embedder.nearest(phrase, texts, SHORTLIST)

    def close(self) -> None:
        super().close()
        stop_server(self._process)

    @cached_property
    def _embedder(self) -> "Embedder | None":
        from saytree_llm_planner.local.embeddings import Embedder

        return Embedder(embedder_folder()) if embedder_folder().exists() else None

    def _continue(self, prompt: Prompt, line: str, **settings: Any) -> Any:
        """A pattern as plain text, which the model carries on."""
        examples = "".join(f"{given} => {reply}\n" for given, reply in prompt.examples)
        asked = f"{line.rstrip('.')} =>" if line else ""  # even a full stop takes 50 ms to read
        text = f"{prompt.system}\n{examples}{asked}"
        body = {"prompt": text, "temperature": 0, **settings}
        reply: Any = self._sent(lambda: self._api.post("/completions", cast_to=object, body=body))
        return reply["choices"][0]

    def _saved(self, prompt: Prompt) -> Path:
        return self._prompts / f"{hashlib.sha256(repr((prompt, self._identity)).encode()).hexdigest()[:32]}.bin"

    def _use(self, prompt: Prompt) -> None:
        """Restore the prompt's cache, which takes a moment, or read the prompt, which may take a minute."""
        if prompt == self._in_use:
            return
        self._in_use, saved = None, self._saved(prompt)
        if saved.exists() and self._slot("restore", saved):
            saved.touch()
        else:
            self._progress("Having the model read its prompts (once)", None)
            if prompt.is_pattern:
                self._continue(prompt, "", max_tokens=1)
            else:
                self._request(messages(prompt, ("",)), 1, {})
            self._save(saved)
        self._in_use = prompt

    def _save(self, saved: Path) -> None:
        partial = saved.with_suffix(f".{os.getpid()}")
        if self._slot("save", partial):
            partial.replace(saved)
        with suppress(FileNotFoundError):  # another process may be pruning too
            for stale in sorted(self._prompts.iterdir(), key=lambda file: file.stat().st_mtime)[:-PROMPTS_KEPT]:
                stale.unlink()

    def _slot(self, action: str, file: Path) -> bool:
        """The cache only saves time, so a failure to use it is no error."""
        try:
            self._api.post(f"{self._address}/slots/0?action={action}", cast_to=object, body={"filename": file.name})
        except openai.APIError:
            return False
        return True
