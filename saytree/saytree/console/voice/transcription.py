"""From a recording to words. This runs apart from the console."""

import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pywhispercpp.model import Model

from saytree.console.voice.conversion import FILES, convert
from saytree_behavior_lib.errors import SaytreeError
from saytree_llm_planner.local.hub import download
from saytree_llm_planner.local.paths import cache_folder

DEFAULT_MODEL = "openai/whisper-base"
SILENCE = 0.005
"""Whisper makes words up for a recording whose loudest sample is below this."""
_NOISES = re.compile(r"\[.*?\]|\(.*?\)")


def transcribe(recording: bytes, names: str) -> str:
    """`recording` is mono float32 at 16 kHz. `names` are of the things that are likely to be spoken of."""
    samples = np.nan_to_num(np.frombuffer(recording, "<f4")).clip(-1, 1)
    if np.abs(samples).max(initial=0) < SILENCE:
        return ""
    # whisper.cpp ignores less than a second.
    segments = _model().transcribe(np.pad(samples, (0, 16_000)), initial_prompt=names)
    return " ".join(_NOISES.sub("", " ".join(segment.text for segment in segments)).split())


@cache
def _model() -> Model:
    name = os.environ.get("SAYTREE_VOICE_MODEL") or DEFAULT_MODEL
    path = cache_folder() / "models" / f"{name.replace('/', '--')}.ggml"
    if not path.exists():
        _fetch(name, path)
    threads = max(1, min(4, (os.cpu_count() or 1) - 1))
    return Model(str(path), redirect_whispercpp_logs_to=None, language="en", n_threads=threads, print_progress=False)


def _fetch(name: str, target: Path) -> None:
    """`name` is a Hugging Face repository, or a folder with its files. The target appears only once it is whole."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            if not (source := Path(name)).is_dir():
                download(name, source := Path(scratch), FILES, lambda activity, share: None)
            convert(source, Path(scratch, target.name))
            Path(scratch, target.name).replace(target)
    except Exception as error:  # the hub's client and its transport each have their own errors
        raise SaytreeError(f"cannot fetch the speech model {name}: {' '.join(str(error).split())}") from error
