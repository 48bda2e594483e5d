"""Squaring up to a wall. Navigation ends a quarter of a metre from its goal, and the map is off by centimetres."""

import math

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.building import WALL_STANDOFF
from saytree_behavior_lib.capabilities import Base, Failure, Robot, Scan, Wall
from saytree_behavior_lib.poses import Stance, wrap

DEPTH_TOLERANCE, SIDE_TOLERANCE, HEADING_TOLERANCE = 0.025, 0.07, 0.04
"""What the arm makes up for."""
IN_VIEW = 0.5
"""A base that is turned further from the wall first turns by the map."""
MAP_HEADING_ERROR = 0.03
MAX_CORRECTIONS = 6
PATIENCE_S = 40.0
"""For something that leaves the base no room to move."""
RETRY_S = 2.0


def park(context: Context, robot: Robot, location: str) -> Steps[Wall]:
    """Bring the base to a location's distance from the wall that the lidar finds there, and give that wall."""
    goal, deadline, corrections = stance_of(context, location), context.clock.now() + PATIENCE_S, 0
    while corrections <= MAX_CORRECTIONS:
        try:
            if abs(turn := float(wrap(goal.yaw - robot.base.stance().yaw))) > IN_VIEW:
                yield from wait(robot.base.spin(turn))
            scan = yield from wait(robot.lidar.scan())
            wall = _wall_faced(scan, robot.base.stance().relative(goal))
            if wall is None:
                raise Failure("no_wall", f"the lidar finds no wall {WALL_STANDOFF:g} m ahead of {location}")
            if not (yield from _correct(robot.base, wall.face.ahead(-WALL_STANDOFF))):
                return wall
            corrections += 1
        except Failure as failure:
            if failure.cause != "blocked" or context.clock.now() > deadline:
                raise
            resume_at = context.clock.now() + RETRY_S
            while context.clock.now() < resume_at:
                yield None
    raise Failure("misaligned", f"the base could not be squared up to the wall in {MAX_CORRECTIONS} tries")


def stance_of(context: Context, location: str) -> Stance:
    stance = context.world.entities[location].stance
    if stance is None:
        raise Failure("unmapped", f"the world gives no stance for {location}", recoverable=False)
    return Stance(*stance)


def _wall_faced(scan: Scan, stance: Stance) -> Wall | None:
    """A slight slant is the error of the robot's own heading, which would move the patch along the wall."""
    if (wall := scan.wall_near(stance.ahead(WALL_STANDOFF))) is None:
        return None
    slant = np.clip(wrap(wall.face.yaw - stance.yaw), -MAP_HEADING_ERROR, MAP_HEADING_ERROR)
    return scan.wall_near(stance._replace(yaw=stance.yaw + float(slant)).ahead(WALL_STANDOFF))


def _correct(base: Base, target: Stance) -> Steps[bool]:
    """Move towards a stance in the frame of the base, and say whether there was any need to."""
    short, aside = -target.to_local(np.zeros(2))
    if abs(aside) > SIDE_TOLERANCE:
        # The base cannot move sideways, so it turns its front or its back to the target, whichever is nearer.
        turn = math.atan2(target.y * math.copysign(1, target.x), abs(target.x))
        yield from wait(base.spin(turn))
        yield from _creep(base, math.copysign(math.hypot(target.x, target.y), target.x))
        yield from wait(base.spin(target.yaw - turn))
    elif abs(target.yaw) > HEADING_TOLERANCE or abs(short) > DEPTH_TOLERANCE:
        yield from wait(base.spin(target.yaw))
        if abs(short) > DEPTH_TOLERANCE / 2:
            yield from _creep(base, short)
    else:
        return False
    return True


def _creep(base: Base, distance: float) -> Steps[None]:
    yield from wait(base.drive_ahead(distance) if distance > 0 else base.back_up(-distance))
