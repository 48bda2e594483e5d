"""Choosing a free spot at which to set the held object down."""

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps
from saytree_behavior_lib.capabilities import Failure, Reach
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.geometry import WALL, Surface
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Array, Pose, about_z
from saytree_behavior_lib.stock.routines.holding import robot_of
from saytree_behavior_lib.stock.routines.moving import FALL, HEADROOM, backed_off, opening_for
from saytree_behavior_lib.stock.routines.stances import Job, choose_reach, heading_of

GRID = 0.03
SPOTS_TRIED = 16
SPOT_SPACING = 0.07
EDGE_GAP = 0.035
MIN_GAP, AMPLE_GAP = 0.03, 0.1
"""Metres to the nearest object. An ample gap leaves room for the jaws to pick either of them up again."""
RING_MARGIN = 0.03
"""Keeps a spot clearly inside or outside the ring of a place such as `aside`."""
HEADINGS = (0.2, 0.9, -0.5)
"""Of the tool, from square on to a side, the best first."""


def surface_for(context: Context, name: str, place: str) -> Surface:
    """The surface that a place is on, for the held object."""
    plan = floor_plan(context.world)
    top = plan.surface_under(context.scene.picked_from[name].position) if place in plan.rings else place
    if top not in plan.surfaces:
        raise Failure("no_model", f"the world gives no site for {place}", recoverable=False)
    return plan.surfaces[top]


def choose_spot(context: Context, place: str) -> Steps[Reach | None]:
    """A stance, and a path through the point above the spot, the spot and the way back out."""
    held = context.scene.held
    assert held is not None
    body, stood = floor_plan(context.world).bodies[held.name], context.scene.picked_from[held.name]
    surface = surface_for(context, held.name, place)
    # The object is set down on the face that it stood on, so only its heading is free.
    grasp = stood @ held.in_tool.inverse()
    opening = opening_for(body, stood, grasp.rotation[:, 1])
    level = body.half_height(stood.rotation) + FALL
    jobs = []
    for cost, spot in _free_spots(context, held.name, place, surface):
        for rank, heading in enumerate(HEADINGS):
            for quarter in range(4):
                turn = about_z(surface.yaw + quarter * np.pi / 2 + heading - heading_of(grasp))
                tool = Pose(spot, turn @ stood.rotation).raised(level) @ held.in_tool.inverse()
                path = (tool.raised(HEADROOM + surface.rim), tool, backed_off(tool))
                jobs.append(Job(cost + 0.4 * rank, path, opening))
    return (yield from choose_reach(context, surface, jobs))


def no_spot(name: str, place: str) -> Failure:
    return Failure("no_room", f"{spoken(place)}: no free spot for the {spoken(name)} is within reach; make some room")


def _free_spots(context: Context, name: str, place: str, surface: Surface) -> list[tuple[float, Array]]:
    """Points on the surface, well spread, each with a cost in metres of driving."""
    plan, stood = floor_plan(context.world), context.scene.picked_from[name]
    radius = plan.bodies[name].radius(stood.rotation)
    room = np.array(surface.size) / 2 - radius - EDGE_GAP - (WALL if surface.rim else 0)
    if room.min() < 0:
        return []
    xs, ys = np.meshgrid(*(np.linspace(-half, half, min(int(2 * half / GRID), 100) + 2) for half in room))
    spots = (
        np.column_stack([xs.ravel(), ys.ravel(), np.zeros(xs.size)]) @ surface.pose.rotation.T + surface.pose.position
    )

    gaps = np.full(len(spots), AMPLE_GAP)
    for other, belief in context.scene.objects.items():
        apart = np.linalg.norm((spots - belief.pose.position)[:, :2], axis=1)
        gaps = np.minimum(gaps, apart - radius - plan.bodies[other].radius(belief.pose.rotation))
    allowed = gaps >= MIN_GAP
    if surface.inset(stood.position) >= 0:
        moved = np.linalg.norm((spots - stood.position)[:, :2], axis=1)
        for ring, (low, high) in plan.rings.items():
            depth = np.minimum(moved - low, high - moved)
            allowed &= depth > RING_MARGIN if ring == place else (depth < -RING_MARGIN) | (place in plan.rings)

    distances = np.linalg.norm(spots[:, :2] - robot_of(context).base.stance()[:2], axis=1)
    costs = 30 * (AMPLE_GAP - gaps)
    chosen: list[tuple[float, Array]] = []
    while allowed.any() and len(chosen) < SPOTS_TRIED:
        best = int(np.where(allowed, costs + distances, np.inf).argmin())
        chosen.append((float(costs[best]), spots[best]))
        allowed &= np.linalg.norm(spots - spots[best], axis=1) > SPOT_SPACING
    return chosen
