"""Where a local vision model is kept."""

from pathlib import Path

from saytree_llm_planner.local.paths import model_file


def files_of(name: str) -> tuple[Path, Path]:
    """The language model and its image projector, which is named as in llama.cpp."""
    model = model_file(name)
    return model, model.with_name(f"mmproj-{model.name}")
