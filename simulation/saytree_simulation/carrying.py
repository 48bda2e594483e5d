"""Turning the torso during a drive, so that a load that slips falls clear of the legs."""

import numpy as np

from saytree_behavior_lib.capabilities import Failure, Posture
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array
from saytree_simulation import dagana
from saytree_simulation.centauro import BASE, CARRY_YAW, TORSO
from saytree_simulation.commands import Work
from saytree_simulation.gripper import read_grip
from saytree_simulation.motion import Motion
from saytree_simulation.trajectory import follow, limits_of

CARRYING = [*BASE, TORSO]
TURN_A_WAYPOINT = 0.175
LOAD_RADIUS = 0.12
"""Metres that the tool keeps from a surface that it comes to, since things may stand there unseen."""


def is_carrying(motion: Motion) -> bool:
    return read_grip(motion.servos).holding and motion.posture() is Posture.CHEST


def resting_yaw(motion: Motion) -> float:
    """That of the torso for which a route is planned, and with which it ends."""
    yaw = float(motion.servos.targets[TORSO])
    return min(yaw, 0.0) if is_carrying(motion) else yaw


def torso_yaws(motion: Motion, plan: FloorPlan, route: Array) -> Array:
    """One for each stance of the route: CARRY_YAW wherever there is room for it, and time to turn."""
    rest, now, stations = resting_yaw(motion), motion.servos.targets[TORSO], np.arange(len(route))
    is_free = motion.keeps_clear(CARRYING, np.append(route[0], now), np.append(route[-1], rest))
    turned = [motion.configuration(CARRYING, np.append(stance, CARRY_YAW)) for stance in route]
    tools = np.array([motion.model.site_pose(dagana.TOOL, configuration).position for configuration in turned])
    is_over = np.max([top.inset(tools) for top in plan.surfaces.values()], axis=0) > -LOAD_RADIUS
    is_leaving = np.minimum.accumulate(is_over)
    at_rest = (is_over & ~is_leaving) | (stations == stations[-1])
    checked = np.full(len(route), rest)
    while True:
        room = np.abs(stations[:, np.newaxis] - stations[at_rest]).min(axis=1)
        yaws = np.minimum(rest + TURN_A_WAYPOINT * room, now + TURN_A_WAYPOINT * stations).clip(max=max(now, CARRY_YAW))
        unchecked = np.flatnonzero((yaws != checked) & ~at_rest)
        if not (tight := [index for index in unchecked if not is_free(np.append(route[index], yaws[index]))]):
            return np.asarray(yaws)
        at_rest[tight], checked = True, yaws


def turn_torso(motion: Motion, yaw: float) -> Work[None]:
    if motion.free_turn(yaw) != yaw:
        raise Failure("blocked", "there is no room to turn the load for the drive")
    yield from follow(motion.servos, [TORSO], np.array([motion.servos.targets[[TORSO]], [yaw]]), limits_of([TORSO]))
