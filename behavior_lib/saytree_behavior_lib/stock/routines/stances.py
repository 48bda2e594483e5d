"""Where to stand for the arm to work at a surface."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Reach
from saytree_behavior_lib.floor_plan import PARKING_GAP, floor_plan
from saytree_behavior_lib.geometry import Surface
from saytree_behavior_lib.poses import Array, Pose, Stance, wrap
from saytree_behavior_lib.stock.routines.holding import informed_robot, robot_of
from saytree_behavior_lib.stock.routines.moving import lately_blocked

MAX_OPTIONS = 200
HEADING_TOLERANCE = 0.21
"""Radians between a tool's heading and that of a workspace sample which still vouches for it."""
NEAR_WORKSPACE = 0.12

# Costs, all in metres of driving.
DRIVING_AT_ALL = 1.0
A_RADIAN_OF_TURNING = 0.7
WORST_OF_WORKSPACE = 0.8
BLOCKED = 6.0


class Job(NamedTuple):
    """A path for the tool, which does its work at the second pose. `cost` ranks it, in metres of driving."""

    cost: float
    path: tuple[Pose, ...]
    opening: float


def heading_of(tool: Pose) -> float:
    """The direction that level jaws point in, seen from above."""
    return math.atan2(tool.rotation[1, 1], tool.rotation[0, 1]) - math.pi / 2


def choose_reach(context: Context, surface: Surface, jobs: Sequence[Job]) -> Steps[Reach | None]:
    """The cheapest job and stance that the robot finds feasible. Staying where it stands is cheap."""
    if not jobs:
        return None
    robot = informed_robot(context)
    here, workspace = robot.base.stance(), np.array(robot.arm.workspace)
    tools = np.array([(*job.path[1].position[:2], heading_of(job.path[1])) for job in jobs])
    options = [(job.cost, job, here) for job, handy in zip(jobs, _handy(tools, here, workspace), strict=True) if handy]

    # The base gets closest to a surface when it is square to a side.
    for yaw in surface.yaw + np.arange(4) * np.pi / 2:
        rows, samples = np.nonzero(np.abs(wrap(tools[:, 2:] - yaw - workspace[:, 2])) < HEADING_TOLERANCE)
        positions = tools[rows, :2] - workspace[samples, :2] @ Stance(0, 0, yaw).pose.rotation[:2, :2].T
        stances = np.column_stack([positions, np.full(len(rows), yaw)])
        fits = floor_plan(context.world).clearance(stances, robot.base.footprint) >= PARKING_GAP
        costs = DRIVING_AT_ALL + np.linalg.norm(positions - here[:2], axis=1)
        costs += A_RADIAN_OF_TURNING * abs(wrap(yaw - here.yaw)) + WORST_OF_WORKSPACE * samples / len(workspace)
        if blocked := lately_blocked(context):
            costs += BLOCKED * (np.linalg.norm(positions - blocked[:2], axis=1) < robot.base.footprint.length)
        for row in np.unique(rows[fits]).tolist():
            (ranked,) = np.nonzero(fits & (rows == row))
            # The best sample; then the closest, since a steep tool does not reach as far; then one apart from both.
            closest = ranked[workspace[samples[ranked], 0].argmin()]
            for index, penalty in {ranked[len(ranked) // 2]: 2.0, closest: 1.0, ranked[0]: 0.0}.items():
                options.append((jobs[row].cost + costs[index] + penalty, jobs[row], Stance(*stances[index].tolist())))

    options.sort(key=lambda option: option[0])
    reaches = [Reach(stance, job.path, job.opening) for _, job, stance in options[:MAX_OPTIONS]]
    return (yield from wait(robot.arm.first_feasible(reaches)))


def _handy(tools: Array, stance: Stance, workspace: Array) -> Array:
    """Which rows of x, y, heading are close enough to the workspace to be worth a try from this stance."""
    local = stance.pose.to_local(tools * [1, 1, 0])[:, np.newaxis, :2]
    close = np.linalg.norm(local - workspace[:, :2], axis=2) < NEAR_WORKSPACE
    aligned = np.abs(wrap(tools[:, 2:] - stance.yaw - workspace[:, 2])) < 2 * HEADING_TOLERANCE
    return np.asarray((close & aligned).any(axis=1))


def facing(context: Context, surface: Surface, point: Array, reach: float) -> Stance:
    """The nearest stance at a side of the surface from which a point is within `reach`."""
    base = robot_of(context).base
    stances = floor_plan(context.world).stances_facing(surface, point, base.footprint, PARKING_GAP + 0.08)
    if not stances:
        raise Failure("blocked", "the map leaves no room to stand at any side of it", recoverable=False)
    close = [stance for stance in stances if stance.distance_to(point) < reach] or stances[:1]
    return min(close, key=lambda stance: base.stance().distance_to(stance.pose.position))
