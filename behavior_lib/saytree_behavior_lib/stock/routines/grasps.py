"""Choosing a grasp from an object's shape and pose."""

import math
from collections.abc import Iterator

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps
from saytree_behavior_lib.capabilities import Failure, Reach
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.geometry import Body, Surface
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Array, Pose
from saytree_behavior_lib.stock.routines.holding import robot_of
from saytree_behavior_lib.stock.routines.looking import on_the_floor
from saytree_behavior_lib.stock.routines.moving import SPARE_OPENING, STANDOFF, headroom_over
from saytree_behavior_lib.stock.routines.stances import Job, choose_reach

PITCHES = (0.85, 1.05, 0.65, 1.25)
"""Radians by which the jaws point below the horizon, the best first. Steep ones clear neighbours and rims."""
WIDE = 0.11
STEEP_PITCHES = (1.3, 1.15, 1.45, 1.0)
"""A hinged jaw swings back as it opens, so it reaches round something wide only if the tips go deep, from above."""
JAW_GAP = 0.007
"""Metres between the fixed jaw and the object on the way in."""
BELOW_TOP = 0.035
PAST_MIDDLE = 0.025
TIP_CLEARANCE, JAW_HALF_WIDTH = 0.007, 0.0225
A_METRE_OF_WIDTH = 100.0
"""The cost of a wide grasp, which spreads hinged jaws into a wedge."""


def support_of(context: Context, name: str, pose: Pose) -> Surface:
    """The surface that the object rests on."""
    plan = floor_plan(context.world)
    if surface := plan.surface_under(pose.position):
        return plan.surfaces[surface]
    raise on_the_floor(name, pose.position)


def choose_grasp(context: Context, name: str, pose: Pose) -> Steps[Reach | None]:
    """A stance, and a path through the standoff, the grasp and the lift."""
    surface, body = support_of(context, name, pose), floor_plan(context.world).bodies[name]
    jobs = []
    for across, width in _spans(context, body, pose):
        for rank, pitch in enumerate(PITCHES if width < WIDE else STEEP_PITCHES):
            tool = _tool_pose(body, pose, surface, across, pitch).shifted([0, -width / 2 - JAW_GAP, 0])
            path = (tool.shifted([0, 0, -STANDOFF]), tool, tool.raised(headroom_over(context, pose)))
            jobs.append(Job(0.4 * rank + A_METRE_OF_WIDTH * width, path, width + SPARE_OPENING))
    return (yield from choose_reach(context, surface, jobs))


def no_grasp(context: Context, name: str, pose: Pose) -> Failure:
    """Why `choose_grasp` found nothing."""
    if not any(_spans(context, floor_plan(context.world).bodies[name], pose)):
        message = f"as it lies, the {spoken(name)} is too wide for the gripper; turn a narrow side up"
        return Failure("too_wide", message, recoverable=False)
    return Failure("no_grasp", f"the gripper cannot get at the {spoken(name)}; give it room, near an edge")


def _spans(context: Context, body: Body, pose: Pose) -> Iterator[tuple[Array, float]]:
    """The level directions in which the jaws can close on the body, each with its width."""
    if body.shape == "cylinder" and abs(pose.rotation[2, 2]) > 0.9:
        angles = np.linspace(0, math.pi, 8, endpoint=False)
    else:
        level_axes = [axis for axis in pose.rotation.T if abs(axis[2]) < 0.5]
        angles = np.array([math.atan2(axis[1], axis[0]) for axis in level_axes])
    for angle in angles:
        across = np.array([math.cos(angle), math.sin(angle), 0.0])
        width = 2 * body.half_extent(pose.rotation, across)
        if width + SPARE_OPENING <= robot_of(context).gripper.max_opening:
            yield from ((across, width), (-across, width))


def _tool_pose(body: Body, pose: Pose, surface: Surface, across: Array, pitch: float) -> Pose:
    """In the body's middle plane, with the jaws passing above its centre of mass, so that it hangs level."""
    ahead = math.cos(pitch) * np.array([across[1], -across[0], 0.0]) - [0, 0, math.sin(pitch)]
    trunk = body.solids[0]
    rise = max(0.0, float(np.abs(pose.rotation[2]) @ trunk.half_size) - BELOW_TOP)
    tip = pose.shifted(trunk.centre).raised(rise).position + PAST_MIDDLE * ahead
    tip[2] = max(tip[2], surface.height + TIP_CLEARANCE + JAW_HALF_WIDTH * math.cos(pitch))
    return Pose(tip, np.column_stack([np.cross(across, ahead), across, ahead]))
