"""Moving the arm out of the way, and driving."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Posture
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.poses import Array, Pose, Stance, wrap
from saytree_behavior_lib.stock.routines.holding import (
    GRIPPED,
    height_of_load,
    informed_robot,
    object_at,
    pose_of_load,
    robot_of,
)

HOME = Atom("home")
NO_WAY = ("unreachable", "no_path")

STANDOFF = 0.13
"""Metres from a grasp, back along the jaws, at which they are clear of the object."""
HEADROOM = 0.1
"""Metres between a carried object and the top or rim that it leaves or comes down to."""
FALL = 0.004
"""Metres above the surface at which the object is let go, so that an error never presses it down."""
SPARE_OPENING = 0.03
SIDESTEP = 0.01
IN_REACH_OF_JAWS = 0.04
REACH_SLACK = 0.05
ATTEMPTS = 6
"""Of a step that faults may strike again and again."""
PATIENCE_S, RETRY_S = 30.0, 3.0
"""How long to wait for a blocked way to clear, and how often to try it."""
MAX_STANCES = 4
"""How often one grasp or placement may look again and move the base."""


@contextmanager
def unless_refused(*causes: str) -> Iterator[None]:
    """Leave the block, and go on after it, if it fails for one of these causes."""
    try:
        yield
    except Failure as failure:
        if failure.cause not in causes:
            raise


def backed_off(tool: Pose) -> Pose:
    """Where the tool goes from a grasp. The step aside keeps the fixed jaw from dragging the object along."""
    return tool.shifted([0, -SIDESTEP, -STANDOFF])


def opening_for(body: Body, pose: Pose, across: Array) -> float:
    """The gap that jaws need in order to pass the body, when they close along the unit vector `across`."""
    return 2 * body.half_extent(pose.rotation, across) + SPARE_OPENING


def headroom_over(context: Context, pose: Pose) -> float:
    """How high an object at rest in this pose is raised."""
    plan = floor_plan(context.world)
    surface = plan.surface_under(pose.position)
    return HEADROOM + (plan.surfaces[surface].rim if surface else 0.0)


def tuck(context: Context, posture: Posture) -> Steps[None]:
    """Bring the arm to a posture from wherever it was left."""
    if posture is not Posture.HOME:
        context.facts.forget(HOME)
    if robot_of(context).arm.posture() is None:
        yield from (_raise_load(context) if context.facts.holds(GRIPPED) else _withdraw(context))
    yield from wait(informed_robot(context).arm.assume(posture))


def _raise_load(context: Context) -> Steps[None]:
    if context.scene.held and (rise := headroom_over(context, pose_of_load(context)) - height_of_load(context)) > 0.01:
        arm = informed_robot(context).arm
        yield from wait(arm.move_straight(arm.tool_pose().raised(rise)))


def _withdraw(context: Context) -> Steps[None]:
    """Back the jaws away from the object that they are at, if any."""
    robot, bodies = informed_robot(context), floor_plan(context.world).bodies
    tool = robot.arm.tool_pose()
    poses = {name: belief.pose for name, belief in context.scene.objects.items()}
    if (nearest := object_at(context, tool.position, poses, IN_REACH_OF_JAWS)) is None:
        return
    # A grasp or a release that was cut short leaves the jaws tight on an object that rests where it is.
    opening = opening_for(bodies[nearest], poses[nearest], tool.rotation[:, 1])
    yield from wait(robot.gripper.open(min(opening, robot.gripper.max_opening)))
    with suppress(Failure):  # the planned motion that follows may find another way out
        yield from wait(robot.arm.move_straight(backed_off(tool)))


def stands_at(context: Context, stance: Stance) -> bool:
    here = robot_of(context).base.stance()
    return bool(math.dist(here[:2], stance[:2]) < 0.01 and abs(wrap(here.yaw - stance.yaw)) < 0.01)


def drive(context: Context, stance: Stance) -> Steps[None]:
    """Drive with the arm tucked in, and forget being near whatever is left behind."""
    if stands_at(context, stance):
        return
    yield from tuck(context, robot_of(context).arm.posture() or Posture.CHEST)
    try:
        yield from _go_to(context, stance)
    finally:
        for fact in context.facts.matching(Atom("near", (ANY,))):
            if distance_to(context, fact.args[0]) > reach_of(context):
                context.facts.forget(fact)


def get_to(context: Context, stance: Stance) -> Steps[bool]:
    """Drive, and say whether the way was free."""
    with unless_refused("blocked"):
        yield from drive(context, stance)
        return True
    return False


def lately_blocked(context: Context) -> Stance | None:
    """A stance that the base has just failed to get to."""
    blocked = context.scene.blocked
    return blocked[0] if blocked and context.clock.now() - blocked[1] < PATIENCE_S else None


def _go_to(context: Context, stance: Stance) -> Steps[None]:
    """The first drive that is blocked fails at once, so that another stance is tried. The next waits for the way."""
    clock = context.clock
    deadline = clock.now() + PATIENCE_S if lately_blocked(context) else -math.inf
    while True:
        try:
            return (yield from wait(informed_robot(context).base.go_to(stance)))
        except Failure as failure:
            if failure.cause != "blocked":
                raise
            context.scene.blocked = stance, clock.now()
            if clock.now() > deadline:
                raise Failure("blocked", f"{failure}; clear the way", recoverable=failure.recoverable) from failure
        resume_at = clock.now() + RETRY_S
        while clock.now() < resume_at:
            yield None


def reach_of(context: Context) -> float:
    """Metres along the floor from the middle of the base."""
    return max(math.hypot(tool.x, tool.y) for tool in robot_of(context).arm.workspace) + REACH_SLACK


def distance_to(context: Context, target: str) -> float:
    """From the middle of the base to an object, or to the edge of a surface; infinite if its position is unknown."""
    here, scene = robot_of(context).base.stance(), context.scene
    if surface := floor_plan(context.world).surfaces.get(target):
        return here.distance_to(surface.nearest_point(here.pose.position))
    if scene.held and scene.held.name == target:
        return 0.0
    return here.distance_to(scene.objects[target].pose.position) if target in scene.objects else math.inf
