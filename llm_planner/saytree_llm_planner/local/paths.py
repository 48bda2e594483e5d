"""Where local models and their prompt caches are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("SAYTREE_CACHE") or user_cache_path("saytree"))


def model_file(name: str) -> Path:
    """The GGUF file for a path or a Hugging Face repository, whether or not it exists yet."""
    if name.lower().endswith(".gguf"):
        return Path(name).expanduser()
    return cache_folder() / "models" / f"{name.replace('/', '--')}.gguf"
