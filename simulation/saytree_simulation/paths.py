"""Paths round obstacles, from OMPL."""

from collections.abc import Callable
from itertools import count

import numpy as np
from ompl import base, geometric, util

from saytree_behavior_lib.poses import Array
from saytree_simulation.commands import heed_cancel

MAX_ITERATIONS = 1500
"""A count, since with a time limit the result would depend on the machine."""

util.noOutputHandler()


def find_path(
    start: Array,
    goal: Array,
    *,
    bounds: tuple[Array, Array],
    is_free: Callable[[Array], bool],
    resolution: float,
    rng: np.random.Generator,
) -> Array | None:
    """Waypoints from start to goal, about `resolution` apart, or None."""

    def is_valid(point: Array) -> bool:
        heed_cancel()
        return bool(is_free(point))

    line = _resample(np.array([start, goal]), resolution)
    if all(map(is_valid, line)):
        return line

    # OMPL seeds each new sampler from one global stream, so everything below is made afresh.
    util.RNG.setSeed(int(rng.integers(1, 2**31)))
    size = len(start)
    space, box = base.RealVectorStateSpace(size), base.RealVectorBounds(size)
    for axis in range(size):
        box.setLow(axis, min(bounds[0][axis], start[axis], goal[axis]))
        box.setHigh(axis, max(bounds[1][axis], start[axis], goal[axis]))
    space.setBounds(box)
    setup = geometric.SimpleSetup(space)
    setup.setStateValidityChecker(lambda state: is_valid(np.array(state[0:size])))
    information = setup.getSpaceInformation()
    information.setStateValidityCheckingResolution(resolution / space.getMaximumExtent())
    ends = space.allocState(), space.allocState()
    ends[0][0:size], ends[1][0:size] = list(start), list(goal)
    setup.setStartAndGoalStates(*ends)
    planner = geometric.RRTConnect(information)
    planner.setRange(15 * resolution)
    setup.setPlanner(planner)
    iterations = count()
    setup.solve(base.PlannerTerminationCondition(lambda: next(iterations) > MAX_ITERATIONS))
    if not setup.haveExactSolutionPath():
        return None

    path, simplifier = setup.getSolutionPath(), geometric.PathSimplifier(information)
    simplifier.reduceVertices(path)
    simplifier.partialShortcutPath(path, 30, 15)
    simplifier.reduceVertices(path)
    simplifier.smoothBSpline(path, 3, resolution / 10)
    return _resample(np.array([state[0:size] for state in path.getStates()]), resolution)


def _resample(corners: Array, spacing: float) -> Array:
    along = np.concatenate([[0], np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()])
    stations = np.linspace(0, along[-1], int(along[-1] / spacing) + 2)
    return np.column_stack([np.interp(stations, along, column) for column in corners.T])
