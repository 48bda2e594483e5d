"""Downloading files from Hugging Face."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import constants, hf_hub_download, snapshot_download
from tqdm.auto import tqdm

from saytree_llm_planner.model import Progress

_LONGEST_WAIT_S = 86_400

# The environment may ask for years, meaning for ever, and the hub's transport fails on a wait past poll()'s 24 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT_S)


def download(repo: str, folder: Path, patterns: Sequence[str], progress: Progress) -> None:
    """One file at a time and on this thread, so that Ctrl-C stops it at once."""
    files = snapshot_download(repo, local_dir=folder, allow_patterns=[*patterns], dry_run=True, tqdm_class=_SilentBar)
    total = sum(file.file_size or 0 for file in files)
    finished = 0

    class Bar(_SilentBar):
        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(f"Downloading {repo} ({total / 1e9:.1f} GB)", (finished + self.n) / total)

    for file in files:
        hf_hub_download(repo, file.filename, revision=file.commit_hash, local_dir=folder, tqdm_class=Bar)
        finished += file.file_size or 0


class _SilentBar(tqdm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options | {"disable": True})
