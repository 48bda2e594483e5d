"""The embedded model, with the reading of each standing prompt kept on disk."""

import hashlib
import json
import math
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from threading import Timer

import openai

from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.client import ChatClient, messages
from saytree_llm_planner.local.paths import cache_folder, model_file
from saytree_llm_planner.model import ModelError, Progress, Prompt

PROMPTS_KEPT = 16
MOST_THREADS = 8


class LocalModel(ChatClient):
    def __init__(self, name: str, timeout_s: float, progress: Progress) -> None:
        self._file = model_file(name)
        if not self._file.is_file():
            if name.lower().endswith(".gguf"):
                raise InputError("no such model file", name)
            from saytree_llm_planner.local.fetch import fetch_model

            fetch_model(name, progress)
        self._progress = progress
        self._prompts = cache_folder() / "prompts"
        self._prompts.mkdir(parents=True, exist_ok=True)
        self._prepared: Prompt | None = None
        progress("Loading the model", None)
        key = secrets.token_hex(16)
        self._process, self._address = start_server(self._file, key, timeout_s, prompts=self._prompts)
        super().__init__(name, f"{self._address}/v1", key, timeout_s, direct=True)

    def prepare(self, prompt: Prompt) -> None:
        """Restore the prompt's cache, which takes a moment, or read the prompt, which may take a minute."""
        if prompt == self._prepared:
            return
        status = self._file.stat()
        identity = repr((prompt, str(self._file), status.st_size, status.st_mtime_ns, version("xllamacpp")))
        saved = self._prompts / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.bin"
        if saved.exists() and self._slot("restore", saved):
            saved.touch()
        else:
            self._progress("Teaching the model this robot and world (once)", None)
            self._request(messages(prompt, ("",)), 1, {})
            self._save(saved)
        self._prepared = prompt

    def complete(self, prompt: Prompt, *turns: str, max_tokens: int, grammar: str | None = None) -> str:
        self.prepare(prompt)
        return super().complete(prompt, *turns, max_tokens=max_tokens, grammar=grammar)

    def agreement(self, prompt: Prompt, question: str) -> float:
        self.prepare(prompt)
        self.calls += 1
        reply = self._request(messages(prompt, (question,)), 1, {"logprobs": True, "top_logprobs": 8})
        first = reply.choices[0].logprobs.content[:1] if reply.choices[0].logprobs else []
        options = [option for token in first for option in token.top_logprobs]
        return sum(math.exp(option.logprob) for option in options if option.token.strip().lower() == "yes")

    def close(self) -> None:
        super().close()
        stop_server(self._process)

    def _constraint(self, grammar: str | None) -> dict[str, object]:
        return {} if grammar is None else {"grammar": grammar}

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


def start_server(file: Path, key: str, timeout_s: float, **paths: Path) -> tuple[subprocess.Popen[str], str]:
    """Give `prompts`, the folder of the prompt caches, or for a vision model its `projector`."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    settings = {"model": str(file), "key": key, "threads": min(cores, MOST_THREADS)}
    settings |= {name: str(path) for name, path in paths.items()}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "saytree_llm_planner.local.server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
            # Threads that spin while they wait slow to a crawl as soon as anything else wants a core.
            env={"GOMP_SPINCOUNT": "1000", **os.environ},
        )
        assert process.stdin is not None
        assert process.stdout is not None
        deadline = Timer(timeout_s, process.kill)
        deadline.start()
        address = ""
        try:
            print(json.dumps(settings), file=process.stdin, flush=True)
            address = process.stdout.readline().strip()
        finally:
            deadline.cancel()
            if not address:
                stop_server(process)
        if not address:
            log.seek(0)
            cause = log.readline().strip() or f"it stopped, or took more than {timeout_s:g} s"
            raise ModelError(f"cannot load the model: {cause}", str(file))
    return process, address


def stop_server(process: subprocess.Popen[str]) -> None:
    with process:
        process.kill()
