"""The world in which a job runs: its rooms and locations as entities, and the building round them."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from saytree_behavior_lib.building import Building
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.names import fold
from saytree_behavior_lib.world import World
from saytree_construction.clearance import Surroundings
from saytree_construction.fitted_walls import fitted_walls
from saytree_construction.job import WORLD_FILE, Job
from saytree_construction.rooms import Room

_MISFITS_LISTED = 3


def job_world(job: Job, base: World | None = None, *, with_building: bool = True) -> World:
    """The job's entities, in `base`, else in the job's own world, else between walls that fit its locations.

    A dry run or a real robot needs no walls. With `with_building=False`, none are made up or checked.
    """
    source = base or job.world
    entities = room_entities(job.rooms)
    if source:
        taken = {fold(name) for name in entities}
        entities |= {
            name: entity.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            for name, entity in source.entities.items()
            if fold(name) not in taken and not {"location", "wall"} <= set(entity.tags)
        }
    document: dict[str, Any] = {"entities": entities, "facts": list(source.facts) if source else []}
    building = _building(job, base) if with_building else source and source.building
    if job.no_go and not building:
        building = Building(start=job.rooms[0].stance, walls=())
    if building:
        building = building.model_copy(update={"no_go": {**building.no_go, **job.no_go}})
        document["building"] = building.model_dump(mode="json")
    return World(source.file.path if source else job.folder / WORLD_FILE, as_yaml(document).encode())


def room_entities(rooms: Iterable[Room]) -> dict[str, dict[str, Any]]:
    entities: dict[str, dict[str, Any]] = {}
    for room in rooms:
        entities[room.name] = {"is": ["location", "room"], "aka": [room.title], "stance": list(room.stance)}
        entities |= {place.name: {"is": ["location", "wall"], "stance": list(place.stance)} for place in room.locations}
    return entities


def as_yaml(document: Mapping[str, Any]) -> str:
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None, width=120)


def _building(job: Job, base: World | None) -> Building:
    source = base or job.world
    if source and source.building:
        _check_fit(job, source.building, str(source.file.path))
        return source.building
    if base:
        raise InputError("has no building, so there is no wall to paint in it", str(base.file.path))
    return Building(start=job.rooms[0].stance, walls=fitted_walls(job))


def _check_fit(job: Job, building: Building, where: str) -> None:
    around = Surroundings(building.walls)
    reasons = {room.name: around.lack_of_room(room.stance) for room in job.rooms}
    for location in job.locations:
        reasons[location.name] = around.lack_of_room(location.stance) or around.lack_of_wall(location.stance)
    if misfits := [f"{name} {reason}" for name, reason in reasons.items() if reason]:
        more = f"; and {len(misfits) - _MISFITS_LISTED} more" if len(misfits) > _MISFITS_LISTED else ""
        raise InputError(f"does not fit the job: {'; '.join(misfits[:_MISFITS_LISTED])}{more}", where)
