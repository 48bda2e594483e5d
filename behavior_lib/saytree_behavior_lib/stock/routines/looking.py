"""Looking at a point, and searching for an object."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Posture, View
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.geometry import Surface
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Array, Pose, Stance, wrap
from saytree_behavior_lib.stock.routines.holding import GRIPPED, HOLDING, informed_robot, robot_of
from saytree_behavior_lib.stock.routines.moving import HOME, get_to, tuck

FRESH_S = 30.0
VIEWING_GAP = 0.55
"""Metres from the front of the base to a surface that it has come to look at."""
VIEWING_RANGE = 3.0
DOUBTFUL = 0.5
"""The share of its size by which a pose may be off before the object counts as half hidden."""
BRINK = 0.04
"""Metres within the edge of a surface from which a dropped object that is not seen there has fallen off it."""
EYE_LEVEL = 0.08
"""How far above a surface to aim."""


def look(context: Context, point: Array) -> Steps[View]:
    """Turn the head to a point, and glance."""
    yield from wait(informed_robot(context).head.look_at(point))
    view = yield from glance(context)
    if HOME in context.facts:
        yield from wait(informed_robot(context).arm.assume(Posture.HOME))
    return view


def glance(context: Context) -> Steps[View]:
    """Bring beliefs and `at` facts up to date with all that is in view. Nothing moves."""
    view = yield from wait(robot_of(context).detector.detect())
    context.scene.observe(view, context.clock.now())
    for name in filter(context.scene.objects.__contains__, view.sightings):
        context.facts.forget(Atom("at", (name, ANY)))
        if place := seen_place(context, name):
            context.facts.add(Atom("at", (name, place)))
    return view


def above(surface: Surface) -> Array:
    return surface.pose.raised(EYE_LEVEL).position


def seen_pose(context: Context, name: str, *, within_s: float = np.inf) -> Pose | None:
    """The object's pose, if the robot has seen it since it last touched it."""
    belief = context.scene.objects.get(name)
    if belief is None or belief.seen_at is None or context.clock.now() - belief.seen_at > within_s:
        return None
    return belief.pose


def seen_place(context: Context, name: str) -> str | None:
    pose, origin = seen_pose(context, name), context.scene.picked_from.get(name)
    return floor_plan(context.world).place_of(pose.position, origin.position if origin else None) if pose else None


def locate(context: Context, name: str) -> Steps[Pose]:
    """Look at the object afresh: where it is believed to be, then all round, then from beside each surface."""
    if name not in floor_plan(context.world).bodies:
        raise Failure("no_model", f"the world gives no body for {name} to know it by", recoverable=False)
    if name in context.scene.dropped_at and not context.facts.holds(GRIPPED):
        yield from tuck(context, robot_of(context).arm.posture() or Posture.CHEST)  # the arm would hide it
    started = context.clock.now()
    blocked: dict[Stance, Array] = {}
    for stance, point in _viewpoints(context, name, blocked):
        if stance is not None:
            _check_not_underfoot(context, name)
            if context.facts.holds(GRIPPED) and not context.facts.holds(HOLDING):
                raise Failure("not_found", f"the {spoken(name)} is not in view; lift what is gripped to drive on")
            if not (yield from get_to(context, stance)):
                blocked[stance] = point
        yield from look(context, point)
        if pose := seen_pose(context, name, within_s=context.clock.now() - started):
            return pose
    context.facts.forget(Atom("seen", (name,)))
    places = ", ".join(map(spoken, floor_plan(context.world).surfaces))
    message = f"the {spoken(name)} is not to be seen at {places}; put it in plain view at one of them"
    raise Failure("not_found", message, recoverable=False)


def is_half_hidden(context: Context, name: str) -> bool:
    """Whether the best look at the object so far leaves its pose in doubt."""
    belief = context.scene.objects.get(name)
    return belief is not None and belief.error > DOUBTFUL * max(floor_plan(context.world).bodies[name].size)


def look_round(context: Context, name: str, surface: Surface) -> Steps[None]:
    """Look at a half-hidden object from the other sides of its surface, until one shows it well."""
    here, point = robot_of(context).base.stance(), context.scene.objects[name].pose.position
    for stance in _sides(context, surface, point, here):
        is_new = abs(wrap(stance.yaw - here.yaw)) > 1
        if is_new and is_half_hidden(context, name) and (yield from get_to(context, stance)):
            yield from look(context, point)


def _sides(context: Context, surface: Surface, point: Array, here: Stance) -> list[Stance]:
    """Stances from which to see a point on a surface, the nearest first."""
    stances = floor_plan(context.world).stances_facing(surface, point, robot_of(context).base.footprint, VIEWING_GAP)
    return sorted(stances, key=lambda stance: here.distance_to(stance.pose.position))


def on_the_floor(name: str, position: Array) -> Failure:
    x, y, _ = position
    message = f"the {spoken(name)} is on the floor near ({x:.1f}, {y:.1f}), out of reach; put it back on a surface"
    return Failure("out_of_reach", message, recoverable=False)


def _check_not_underfoot(context: Context, name: str) -> None:
    """Before a search drives off, which would run over an object that fell too close to the base to be seen."""
    landing, surfaces = context.scene.dropped_at.pop(name, None), floor_plan(context.world).surfaces.values()
    if landing is not None and all(top.inset(landing) < BRINK for top in surfaces):
        context.scene.objects.pop(name, None)
        raise on_the_floor(name, landing)


def _viewpoints(context: Context, name: str, blocked: Mapping[Stance, Array]) -> Iterator[tuple[Stance | None, Array]]:
    """Where to stand, or None to stay, and what to look at; the likeliest first, and those `blocked` again last."""
    robot, plan = robot_of(context), floor_plan(context.world)
    here, belief = robot.base.stance(), context.scene.objects.get(name)

    def in_view(point: Array) -> bool:
        return abs(here.bearing_of(point)) < robot.head.field_of_regard and here.distance_to(point) < VIEWING_RANGE

    expected = [fact.args[1] for fact in context.facts.matching(Atom("at", (name, ANY)))]
    if belief:
        expected.insert(0, plan.surface_under(belief.pose.position) or "")
        last_seen = belief.pose.position
        # It may have fallen off what it stood on.
        points = [last_seen, last_seen * [1, 1, 0]]
        if in_view(last_seen):
            yield from ((None, point) for point in points)
        elif not expected[0]:
            yield here._replace(yaw=here.yaw + here.bearing_of(last_seen)), last_seen
    order = sorted(plan.surfaces, key=lambda top: (top not in expected, here.distance_to(above(plan.surfaces[top]))))
    surfaces = [plan.surfaces[top] for top in order]
    yield from ((None, above(surface)) for surface in surfaces if in_view(above(surface)))

    def sides(surface: Surface) -> list[tuple[Stance, Array]]:
        return [(stance, above(surface)) for stance in _sides(context, surface, above(surface), here)[:2]]

    # Where it is expected, a second side comes before another surface: something taller may hide it.
    for surface in surfaces[: len(set(expected) & plan.surfaces.keys())]:
        yield from sides(surface)
    unexpected = [sides(plan.surfaces[top]) for top in order if top not in expected]
    yield from (view for views in zip_longest(*unexpected) for view in views if view)
    yield from list(blocked.items())
