"""From options to the library and the world that they name."""

from importlib.resources import files
from pathlib import Path

from saytree.options import Options
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.library import load_library, stock_library
from saytree_behavior_lib.world import World


def load_domain(options: Options) -> Domain:
    library = stock_library() if options.library is None else load_library(Path(options.library))
    return Domain(library, World(_world_file(options.world)))


def _world_file(world: str | Path) -> Path:
    stock = {path.stem: path for path in Path(str(files("saytree_simulation") / "worlds")).glob("*.yaml")}
    if isinstance(world, str) and world.lower() in stock:
        return stock[world.lower()]
    if not Path(world).suffix and not Path(world).exists():
        raise InputError(unknown("world", str(world), stock))
    return Path(world)
