"""From options to the job, the library and the world that they name."""

from importlib.resources import files
from pathlib import Path

from saytree.options import WORLDS, Options
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, Refusal, unknown
from saytree_behavior_lib.library import load_library, painting_library, stock_library
from saytree_behavior_lib.world import World
from saytree_construction.job import Job, load_job
from saytree_construction.job_world import job_world


def load_domain(options: Options) -> Domain:
    return load_job_and_domain(options)[1]


def load_job_and_domain(options: Options) -> tuple[Job | None, Domain]:
    is_husky = options.robot_name == "husky"
    job = None if options.job is None else load_job(Path(options.job))
    if job is None:
        world = _world(options.world or ("apartment" if is_husky else "desk"))
    elif options.robot_name == "centauro":
        raise Refusal("the job needs the skill paintWall, which the centauro lacks; use --robot husky")
    else:
        has_physics = options.is_simulated and not options.dry_run
        world = job_world(job, _world(options.world) if options.world else None, with_building=has_physics)
    if options.library is not None:
        library = load_library(Path(options.library))
    else:
        paints = is_husky or (not options.is_simulated and bool(world.tagged("wall")))
        library = painting_library() if paints else stock_library()
    try:
        return job, Domain(library, world)
    except InputError as error:
        if job or bool(options.library) == bool(options.world):
            raise
        stock = "world" if options.library else "library"
        raise InputError(f"{error} (the stock {stock} is in use; give your own with --{stock} FILE)") from error


def _world(world: str | Path) -> World:
    if (name := str(world).lower()) in WORLDS:
        return World(Path(str(files("saytree_simulation") / "worlds" / f"{name}.yaml")))
    if not Path(world).suffix and not Path(world).exists():
        raise InputError(unknown("world", str(world), WORLDS))
    return World(Path(world))
