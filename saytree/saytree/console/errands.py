"""The work that runs apart from the console. Each imports what it needs, so that the console's process never does."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import shapely

from saytree_behavior_lib.errors import InputError

if TYPE_CHECKING:
    from saytree_construction.bim.model import Model, Space


def transcribe(recording: bytes, names: str) -> str:
    from saytree.console.voice import transcription

    return transcription.transcribe(recording, names)


def rooms_in(path: Path) -> list[dict[str, Any]]:
    from saytree_construction.bim.report import space_json

    with _opened(path) as model:
        if not model.spaces:
            raise InputError("has no rooms (IfcSpace). Export it again with its rooms or spaces included", str(path))
        return [
            space_json(space) | {"title": space.title, "floor": space.floor, **_shape(space)} for space in model.spaces
        ]


def make_job(path: Path, guids: list[str], folder: Path, *, with_furniture: bool) -> str:
    """Write the job, and say what it covers."""
    from saytree_construction.bim.job_folder import write_job
    from saytree_construction.bim.layout import lay_out
    from saytree_construction.bim.report import report_text

    with _opened(path) as model:
        layout = lay_out(model, [*map(model.find, dict.fromkeys(guids))], with_furniture=with_furniture)
    write_job(layout, folder)
    return report_text(layout)


@contextmanager
def _opened(path: Path) -> Iterator["Model"]:
    """Its errors name the file as the person knows it, without the folder in which it waits."""
    try:
        yield _model(path)
    except InputError as error:
        raise InputError(str(error).replace(str(path), path.name)) from error


@lru_cache(maxsize=1)
def _model(path: Path) -> "Model":
    from saytree_construction.bim.model import Model

    return Model(path)


def _shape(space: "Space") -> dict[str, Any]:
    if space.footprint.is_empty:
        return {"rings": [], "middle": None}
    parts = shapely.get_parts(space.footprint)
    rings, largest = shapely.get_rings(parts), max(parts, key=shapely.area)
    middle = largest.centroid if largest.contains(largest.centroid) else shapely.maximum_inscribed_circle(largest)
    return {
        "rings": [shapely.get_coordinates(ring).round(3).tolist() for ring in rings],
        "middle": shapely.get_coordinates(middle)[0].tolist(),
    }
