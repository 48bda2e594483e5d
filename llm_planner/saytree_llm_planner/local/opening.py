"""From a local model's name to the running model, fetching it if need be."""

import secrets
from contextlib import suppress

from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.background import in_background
from saytree_llm_planner.local.paths import cache_folder, embedder_folder, model_file
from saytree_llm_planner.local.process import start_server
from saytree_llm_planner.model import Model, ModelError, Progress


def open_local(name: str, timeout_s: float, progress: Progress, *, is_quick: bool) -> Model:
    file, prompts, key = model_file(name), cache_folder() / "prompts", secrets.token_hex(16)
    if not file.is_file():
        if name.lower().endswith(".gguf"):
            raise InputError("no such model file", name)
        from saytree_llm_planner.local.fetch import fetch_embedder, fetch_model

        fetch_model(name, progress)
        if not embedder_folder().exists():
            with suppress(ModelError):  # the planner is only slower without it, and `saytree fetch` tells why
                fetch_embedder(progress)
    prompts.mkdir(parents=True, exist_ok=True)
    progress("Loading the model", None)
    is_quick = is_quick and any(prompts.iterdir())  # reading the prompts takes longer than any start
    starting = in_background(lambda: start_server(file, key, timeout_s, is_quick=is_quick, prompts=prompts))
    from saytree_llm_planner.local.model import LocalModel  # takes a second, during which the weights load

    return LocalModel(file, *starting.result(), key, timeout_s, progress)
