"""Where local models and their prompt caches are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

EMBEDDER_REPO = "Xenova/all-MiniLM-L6-v2"
EMBEDDER_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")


def cache_folder() -> Path:
    return Path(os.environ.get("SAYTREE_CACHE") or user_cache_path("saytree"))


def embedder_folder() -> Path:
    """It exists only once it is whole."""
    return cache_folder() / "models" / EMBEDDER_REPO.replace("/", "--")


def model_file(name: str) -> Path:
    """The GGUF file for a path or a Hugging Face repository, whether or not it exists yet."""
    if name.lower().endswith(".gguf"):
        return Path(name).expanduser()
    return cache_folder() / "models" / f"{name.replace('/', '--')}.gguf"
