"""The state in which a run starts: what the starting facts say, and the rest drawn from the seed."""

from dataclasses import dataclass

import numpy as np

from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.floor_plan import PARKING_GAP, FloorPlan, floor_plan
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.poses import X_UP, Y_UP, Array, Pose, Stance, about_z
from saytree_behavior_lib.world import World
from saytree_simulation.centauro import FOOTPRINT

DRAWS = 200
EDGE_GAP = 0.03
OBJECT_GAPS = (0.12, 0.08, 0.04)
"""Metres between objects. A narrower gap is used only where the wider leaves no room."""


@dataclass(frozen=True, slots=True)
class Stage:
    objects: dict[str, Pose]
    stance: Stance
    posture: Posture


def stage(world: World, facts: Facts, rng: np.random.Generator) -> Stage:
    _check_geometry(world)
    for fact in (*facts.matching(Atom("gripped", (ANY,))), *facts.matching(Atom("holding", (ANY,)))):
        advice = f"start {fact.args[0]} at a place and run the goal {fact} first, or use --dry-run"
        raise _cannot_stage(world, fact, f"the claw starts empty; {advice}")
    plan = floor_plan(world)
    places = {name: _starting_place(world, facts, name, rng) for name in plan.bodies}
    objects: dict[str, Pose] = {}
    for place in plan.surfaces:
        names = [name for name in places if places[name] == place]
        layouts = (_draw_layout(plan, place, names, gap, rng) for gap in OBJECT_GAPS for _ in range(10))
        layout = next((layout for layout in layouts if layout is not None), None)
        if layout is None:
            raise InputError(f"{place} has no room for {', '.join(names)}", world.file.where("entities", place))
        objects |= layout
    posture = Posture.HOME if Atom("home") in facts else Posture.CHEST
    return Stage(objects, _starting_stance(world, facts, objects, rng), posture)


def _check_geometry(world: World) -> None:
    for name, entity in world.entities.items():
        for tag, key, given in (("object", "body", entity.body), ("place", "site", entity.site)):
            if tag in entity.tags and given is None:
                message = f"the simulator needs a {key} for {name}; add one, or use --dry-run"
                raise InputError(message, world.file.where("entities", name))
    if not floor_plan(world).surfaces:
        message = "the simulator needs a place whose site is a surface; add one, or use --dry-run"
        raise InputError(message, world.file.where("entities"))


def _cannot_stage(world: World, fact: Atom, reason: str) -> InputError:
    line = next(
        (index for index, text in enumerate(world.facts) if "".join(str(fact).split()) in "".join(text.split())), -1
    )
    return InputError(f"the simulator cannot start with {fact}: {reason}", world.file.where("facts", line))


def _starting_place(world: World, facts: Facts, name: str, rng: np.random.Generator) -> str:
    surfaces = list(floor_plan(world).surfaces)
    claims = facts.matching(Atom("at", (name, ANY)))
    if not claims:
        return surfaces[rng.integers(len(surfaces))]
    if len(claims) > 1:
        raise _cannot_stage(world, claims[1], f"it is also to start with {claims[0]}")
    if claims[0].args[1] not in surfaces:
        raise _cannot_stage(world, claims[0], f"an object starts on one of {', '.join(surfaces)}")
    return claims[0].args[1]


def _draw_layout(
    plan: FloorPlan, place: str, names: list[str], gap: float, rng: np.random.Generator
) -> dict[str, Pose] | None:
    surface = plan.surfaces[place]
    layout: dict[str, Pose] = {}
    taken: list[tuple[Array, float]] = []
    for name in names:
        body = plan.bodies[name]
        attitude = _fallen(body, rng) if body.fallen else np.eye(3)
        radius = body.radius(attitude)
        room = np.array(surface.size) / 2 - radius - EDGE_GAP - surface.rim / 2
        if room.min() < 0:
            return None
        spots = rng.uniform(-room, room, (DRAWS, 2))
        for other, other_radius in taken:
            spots = spots[np.linalg.norm(spots - other, axis=1) > radius + other_radius + gap]
        if not len(spots):
            return None
        taken.append((spots[0], radius))
        position = np.array([*spots[0], body.half_height(attitude)])
        layout[name] = surface.pose @ Pose(position, about_z(rng.uniform(-np.pi, np.pi)) @ attitude)
    return layout


def _fallen(body: Body, rng: np.random.Generator) -> Array:
    return Y_UP if body.shape == "cylinder" or rng.random() < 0.5 else X_UP


def _starting_stance(world: World, facts: Facts, objects: dict[str, Pose], rng: np.random.Generator) -> Stance:
    plan = floor_plan(world)
    if near := facts.matching(Atom("near", (ANY,))):
        if len(near) > 1:
            raise _cannot_stage(world, near[1], f"it is also to start with {near[0]}")
        (target,) = near[0].args
        pose = plan.surfaces[target].pose if target in plan.surfaces else objects.get(target)
        place = plan.surface_under(pose.position) if pose else None
        if (
            pose
            and place
            and (sides := plan.stances_facing(plan.surfaces[place], pose.position, FOOTPRINT, PARKING_GAP))
        ):
            return sides[0]
        raise _cannot_stage(world, near[0], "there is no room to stand by it")
    for attempt in range(DRAWS):
        spread = 0.4 + 0.02 * attempt
        stance = Stance(*map(float, rng.uniform(-1, 1, 3) * [spread, spread, 0.8]))
        if plan.clearance(np.array(stance), FOOTPRINT) > 0.3:
            return stance
    raise InputError("the furniture leaves the robot no room near the origin", world.file.where("entities"))
