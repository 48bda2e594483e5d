"""From options to the library, world and simulator that they name."""

from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from saytree.options import Options
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.extras import require_extra
from saytree_behavior_lib.library import load_library, stock_library
from saytree_behavior_lib.world import World

if TYPE_CHECKING:
    from saytree_simulation.simulator import Simulator


def load_domain(options: Options) -> Domain:
    library = stock_library() if options.library is None else load_library(Path(options.library))
    return Domain(library, World(_world_file(options.world)))


def start_simulator(options: Options, domain: Domain) -> "Simulator":
    library = domain.library
    if not library.code:
        raise InputError("no behavior here has code: give each a `class`, or use --dry-run", library.where("behaviors"))
    require_extra("sim", "the simulator")
    from saytree_simulation.simulator import FAULTS, Simulator

    faults = [fault.lower() for fault in options.faults]
    for fault in faults:
        if fault not in FAULTS:
            raise InputError(unknown("fault", fault, FAULTS))
    return Simulator(domain.world, domain.starting_facts(), seed=options.seed, faults=faults)


def _world_file(world: str | Path) -> Path:
    stock = {path.stem: path for path in Path(str(files("saytree_simulation") / "worlds")).glob("*.yaml")}
    if isinstance(world, str) and world.lower() in stock:
        return stock[world.lower()]
    if not Path(world).suffix and not Path(world).exists():
        raise InputError(unknown("world", str(world), stock))
    return Path(world)
