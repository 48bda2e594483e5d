"""Getting a view of what a question is about, and leaving the robot as it was."""

import math
import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Focus, Posture, View
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.geometry import Surface
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Array, Pose, about_z
from saytree_behavior_lib.stock.routines.grounding import grounded
from saytree_behavior_lib.stock.routines.holding import (
    GRIPPED,
    HOLDING,
    feel_grip,
    height_of_load,
    informed_robot,
    robot_of,
)
from saytree_behavior_lib.stock.routines.looking import VIEWING_GAP, above, locate, look
from saytree_behavior_lib.stock.routines.moving import FALL, NO_WAY, drive, get_to, headroom_over, tuck, unless_refused

CLAW_RADIUS = 0.14
"""Metres round the tool that a picture of the claw shows."""
SIDE_ON = 1.2
"""The heading at which the tool shows its jaws and their load to a camera above the base."""
RISES = (0.1, 0.0, 0.2)
"""Metres above its tucked height at which to try showing it."""
GAP_A_WIDTH = 0.55
"""How far from a surface, for each metre of its width, the camera takes in all of it."""

_CLAW_WORDS = re.compile(r"\b(gripper|claw|jaws|your hand|you (are )?(holding|carrying))\b")


class Shot(NamedTuple):
    view: View
    focus: Focus | None


class ClawShot(NamedTuple):
    view: View
    tool: Pose
    """Where the tool was at the time."""
    is_held_up: bool = False

    @property
    def focus(self) -> Focus:
        return Focus(self.tool.position, CLAW_RADIUS, alone=True)


def glimpse_of_claw(context: Context) -> Steps[ClawShot]:
    """Nothing moves, and no belief changes: a load that is mistaken for another must not become an obstacle."""
    robot = robot_of(context)
    return ClawShot((yield from wait(robot.detector.detect())), robot.arm.tool_pose())


def shot_of_claw(context: Context) -> Steps[ClawShot]:
    """Hold the claw up to the camera, and bring it back. Tucked in it is out of view, and at work the arm hides it."""
    arm = robot_of(context).arm
    posture, start = arm.posture(), arm.tool_pose()
    if posture is None:
        start = start.raised(max(0.0, FALL - height_of_load(context))) if context.scene.held else start
        yield from tuck(context, Posture.CHEST)
    yield from _hold_up(context)
    yield from wait(robot_of(context).head.look_at(arm.tool_pose().position))
    shot = yield from glimpse_of_claw(context)
    if posture is None and feel_grip(context):
        yield from _put_back(context, start)
    else:
        yield from wait(informed_robot(context).arm.assume(posture or Posture.CHEST))
    return shot._replace(is_held_up=True)


def _put_back(context: Context, tool: Pose) -> Steps[None]:
    """If the arm finds no way back down, the load stays in the air, and is held no less."""
    arm = informed_robot(context).arm
    with unless_refused(*NO_WAY):
        yield from wait(arm.move_to(tool.raised(headroom_over(context, tool))))
        yield from wait(arm.move_straight(tool))


def prepared(context: Context, question: str) -> Steps[tuple[View, str, Focus | None]]:
    """What to give the vision model in order to ask this."""
    is_small = robot_of(context).vision.is_small
    view, focus = yield from shot_for(context, question)
    return view, grounded(context.world, view, focus, question) if is_small else question, focus


def shot_for(context: Context, question: str) -> Steps[Shot]:
    """Of the claw, a place or an object, if the question names one; else of what lies ahead."""
    robot, plan, held = robot_of(context), floor_plan(context.world), context.scene.held
    words = " ".join(re.findall(r"[^\W_]+", question.lower()))
    places, objects = _named(context, words, plan.surfaces), _named(context, words, plan.bodies)
    if _CLAW_WORDS.search(words) or (held and objects == [held.name] and not places):
        claw = yield from shot_of_claw(context)
        return Shot(claw.view, claw.focus)
    if len(places) > 1:
        raise Failure("unsure", f"one picture cannot show the {' and the '.join(map(spoken, places))}")
    start, near = robot.base.stance(), context.facts.matching(Atom("near", (ANY,)))
    if places:
        shot = yield from _shot_of_surface(context, plan.surfaces[places[0]])
    elif loose := [name for name in objects if held is None or name != held.name]:
        point = (yield from locate(context, loose[0])).position
        focus = Focus(point, max(plan.bodies[loose[0]].size)) if len(objects) == 1 else None
        shot = Shot((yield from look(context, point)), focus)
    else:
        shot = Shot((yield from look(context, _ahead(context))), None)
    # A tree was verified on the promise that a question changes no fact.
    if not all(fact in context.facts for fact in near):
        yield from drive(context, start)
        for fact in near:
            context.facts.add(fact)
    return shot


def _named(context: Context, words: str, names: Iterable[str]) -> list[str]:
    def is_said(name: str) -> bool:
        return any(f" {spoken(each)} " in f" {words} " for each in (name, *context.world.entities[name].aka))

    return list(filter(is_said, names))


def _shot_of_surface(context: Context, surface: Surface) -> Steps[Shot]:
    """From near enough to make things out, and far enough to see them all: a part in view would give a false no."""
    base, point = robot_of(context).base, above(surface)
    if context.facts.holds(GRIPPED) and not context.facts.holds(HOLDING):
        raise Failure("unsure", "the robot cannot step back for a view until it lifts what it grips")
    gap = max(VIEWING_GAP, GAP_A_WIDTH * max(surface.size))
    stances = floor_plan(context.world).stances_facing(surface, point, base.footprint, gap)[:2]
    for stance in sorted(stances, key=lambda stance: base.stance().distance_to(stance.pose.position)):
        if (yield from get_to(context, stance)):
            break
    else:
        raise Failure("unsure", "the robot cannot get to a spot from which to see it all")
    return Shot((yield from look(context, point)), Focus(point, math.hypot(*surface.size) / 2))


def _ahead(context: Context) -> Array:
    """The nearest surface that the head can turn to, or else a point at table height."""
    robot = robot_of(context)
    here, points = robot.base.stance(), map(above, floor_plan(context.world).surfaces.values())
    in_view = [point for point in points if abs(here.bearing_of(point)) < robot.head.field_of_regard]
    return min(in_view, key=here.distance_to, default=here.ahead(2.0).pose.raised(0.8).position)


def _hold_up(context: Context) -> Steps[None]:
    """Bring the tool side on before the camera, at its present tilt. Something tall may be in the way of one spot."""
    robot = robot_of(context)
    base = robot.base.stance().pose
    tool = base.inverse() @ robot.arm.tool_pose()
    spots = sorted(robot.arm.workspace, key=lambda spot: spot.x + abs(spot.y) + abs(abs(spot.yaw) - SIDE_ON))
    headings = list(dict.fromkeys(spot.yaw for spot in spots))[:3]
    for heading, rise in product(headings, RISES):
        x, y, _ = next(spot for spot in spots if spot.yaw == heading)
        turn = about_z(heading - math.atan2(tool.rotation[1, 2], tool.rotation[0, 2]))
        pose = base @ Pose(np.array([x, y, tool.position[2] + rise]), turn @ tool.rotation)
        with unless_refused(*NO_WAY):
            return (yield from wait(informed_robot(context).arm.move_to(pose)))
    raise Failure("unsure", "there is no room to hold the gripper up to the camera")
