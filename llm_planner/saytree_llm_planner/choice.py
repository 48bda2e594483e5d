"""Which model to use: `local`, `local:REPO_OR_GGUF` or `openai:NAME`."""

import os
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.extras import require_extra
from saytree_llm_planner.local.paths import model_file
from saytree_llm_planner.model import Model, Progress

DEFAULT_REPO = "HuggingFaceTB/SmolLM3-3B"
OPENAI_URL = "https://api.openai.com/v1"
REMOTE_TIMEOUT_S = 60.0
LOCAL_TIMEOUT_S = 300.0


@dataclass(frozen=True, slots=True)
class ModelChoice:
    local: bool
    name: str
    base_url: str
    timeout_s: float

    @classmethod
    def parse(cls, model: str, base_url: str | None = None, timeout_s: float | None = None) -> "ModelChoice":
        kind, _, name = model.partition(":")
        if kind.lower() == "local" and base_url is None:
            return cls(True, name or DEFAULT_REPO, "", timeout_s or LOCAL_TIMEOUT_S)
        if kind.lower() == "local":
            raise InputError("--base-url goes with --model openai:NAME")
        if kind.lower() != "openai" or not name:
            raise InputError(f"no model {model!r}; use local, local:REPO_OR_GGUF or openai:NAME")
        _host(base_url or OPENAI_URL)
        return cls(False, name, base_url or OPENAI_URL, timeout_s or REMOTE_TIMEOUT_S)

    @property
    def is_cached(self) -> bool:
        return self.local and model_file(self.name).is_file()

    def open(self, progress: Progress, *, is_quick: bool = False) -> Model:
        """Connect, or fetch and start the local model. `is_quick` favours its start over its replies."""
        if self.local:
            require_extra("local", "the local model")
            from saytree_llm_planner.local.opening import open_local

            return open_local(self.name, self.timeout_s, progress, is_quick=is_quick)
        from saytree_llm_planner.client import ChatClient

        return ChatClient(self.name, self.base_url, self.key(), self.timeout_s, direct=self.is_loopback)

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(self.base_url)

    def key(self, variable: str = "SAYTREE_API_KEY") -> str:
        """OpenAI's key goes to OpenAI alone."""
        key = os.environ.get(variable)
        if self.base_url.rstrip("/") != OPENAI_URL:
            return key or "no-key-given"
        if key := key or os.environ.get("OPENAI_API_KEY"):
            return key
        raise InputError("OpenAI needs a key in OPENAI_API_KEY; for another server, give --base-url")


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            return parts.hostname
    except ValueError:
        pass
    raise InputError("--base-url must look like http://localhost:11434/v1, with any key in SAYTREE_API_KEY")


def _is_loopback(url: str) -> bool:
    try:
        return ip_address(_host(url)).is_loopback
    except ValueError:
        return _host(url) == "localhost"
