"""Getting a model into the cache. A file appears there only once it is whole."""

import json
import shutil
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import model_info
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_llm_planner.local.convert import architecture_of, convert
from saytree_llm_planner.local.hub import download
from saytree_llm_planner.local.paths import EMBEDDER_FILES, EMBEDDER_REPO, embedder_folder, model_file
from saytree_llm_planner.model import ModelError, Progress

_WEIGHTS = "model*.safetensors"


def fetch_model(
    repo: str,
    progress: Progress,
    check: Callable[[dict[str, Any]], object] = architecture_of,
    convert: Callable[[Path, Path, Callable[[float], None]], None] = convert,
) -> None:
    """Download and convert a Hugging Face repository. An interrupted run keeps the files that it had finished."""
    try:
        validate_repo_id(repo)
    except HFValidationError as error:
        raise InputError(f"{repo!r} is neither a .gguf file nor a Hugging Face repository") from error
    target = model_file(repo)
    staging = target.with_suffix(".partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        progress(f"Fetching {repo}", None)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                download(repo, staging, ["config.json"], progress)
                check(json.loads((staging / "config.json").read_bytes()))
                download(repo, staging, [_WEIGHTS, "tokenizer.json"], progress)
                convert(staging, staging / "model.gguf", lambda share: progress(f"Converting {repo}", share))
                (staging / "model.gguf").replace(target)
            shutil.rmtree(staging, ignore_errors=True)
    except SaytreeError:
        raise
    except Exception as error:  # the hub's client, its transport and the converters each have their own errors
        raise ModelError(f"cannot fetch {repo} into {target.parent}: {_cause(error)}") from error


def fetch_embedder(progress: Progress) -> None:
    target = embedder_folder()
    staging = target.with_name(f"{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if not target.exists():
                download(EMBEDDER_REPO, staging, EMBEDDER_FILES, progress)
                staging.replace(target)
    except Exception as error:
        raise ModelError(f"cannot fetch {EMBEDDER_REPO} into {target.parent}: {_cause(error)}") from error


def download_size(repo: str, timeout_s: float) -> int:
    """In bytes."""
    try:
        files = model_info(repo, files_metadata=True, timeout=timeout_s).siblings or []
    except Exception as error:
        raise ModelError(f"{repo} is not in the cache, and Hugging Face does not offer it: {_cause(error)}") from error
    return sum(file.size or 0 for file in files if fnmatch(file.rfilename, _WEIGHTS))


def _cause(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__
