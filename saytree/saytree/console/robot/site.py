"""The floor plan for the page: what is fixed, and how far the work has got."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from saytree.console.robot.shapes import Shape, merged, prism_mesh
from saytree.jobs.agenda import Agenda
from saytree_behavior_lib.building import PATCH_WIDTH, WALL_STANDOFF
from saytree_behavior_lib.floor_plan import Footprint, floor_plan
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Array, Stance
from saytree_behavior_lib.world import World

KNEE_HEIGHT = 1.0
"""The plan shows what stands lower than this, so that a doorway is open."""
PAINT_COLOURS = {"painted": (52, 199, 123), "painting": (76, 154, 255)}
PAINT_HEIGHTS = (0.45, 1.45)


def site(world: World) -> dict[str, Any] | None:
    """None for a world that has no geometry."""
    building, stances = world.building, _stances(world)
    fixed = {
        "walls": [wall.outline for wall in building.walls if wall.bottom < KNEE_HEIGHT] if building else [],
        "zones": dict(building.no_go) if building else {},
        "furniture": {
            spoken(name): [*Footprint(*top.size).outline(Stance(*top.centre, top.yaw)).exterior.coords]
            for name, top in floor_plan(world).surfaces.items()
        },
        "rooms": [
            {"name": next(iter(world.entities[name].aka), spoken(name)), "at": stances[name][:2]}
            for name in world.tagged("room")
            if name in stances
        ],
        "locations": {
            name: {"label": name.rpartition("_")[2], "at": stances[name][:2], "patch": _patch(stances[name]).tolist()}
            for name in world.tagged("wall")
            if name in stances
        },
    }
    return fixed if any(fixed.values()) else None


def work(agenda: Agenda | None, touched: Mapping[str, str]) -> dict[str, Any]:
    """`touched` has the state of each wall that the roller has been at."""
    if agenda is None:
        return {"states": dict(touched), "route": [], "zones": {}}
    groups = {"skipped": agenda.skipped, "painted": agenda.done, "to do": agenda.open}
    states = {request.location: state for state, requests in groups.items() for request in requests}
    states |= {name: state for name, state in touched.items() if state != "painted"}
    return {"states": states, "route": [request.location for request in agenda.open], "zones": dict(agenda.rules.no_go)}


def paint(world: World, states: Mapping[str, str]) -> list[Shape]:
    """A coloured panel before each wall that is painted, or being painted."""
    stances = _stances(world)

    def panel(name: str, state: str) -> Shape:
        corners = [*_patch(stances[name], 0.02), *_patch(stances[name], -0.02)[::-1]]
        return Shape(prism_mesh(tuple((x, y) for x, y in corners), *PAINT_HEIGHTS), PAINT_COLOURS[state], 0.75)

    return merged(panel(name, state) for name, state in states.items() if state in PAINT_COLOURS and name in stances)


def _stances(world: World) -> dict[str, Stance]:
    return {name: Stance(*entity.stance) for name, entity in world.entities.items() if entity.stance}


def _patch(stance: Stance, short_by: float = 0.0) -> Array:
    """The ends of the stretch of wall that is painted from a stance."""
    return stance.to_map(np.array([(WALL_STANDOFF - short_by, side * PATCH_WIDTH / 2) for side in (-1, 1)])).round(3)
