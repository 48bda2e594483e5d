"""Routes for a base that drives straight and turns on the spot."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from saytree_behavior_lib.poses import Array, Stance, wrap
from saytree_simulation.commands import heed_cancel
from saytree_simulation.husky.lattice import Lattice
from saytree_simulation.husky.obstacles import gap, is_clear

Route = list[Stance]
"""Each stance differs from the one before in position or in heading, which counts whole turns."""

BERTHS = (0.14, 0.09)
"""Metres between the footprint and obstacles. The second is for where the first leaves no way."""
DETOURS = (2.5, 20.0)
"""How far beyond start and goal the first search looks, and the second."""
ENTRIES_TRIED = 150

_Test = Callable[[Route], bool]


def find_route(layers: Sequence[Array], start: Stance, goal: Stance) -> Route | None:
    def keeps(berth: float, route: Route) -> bool:
        heed_cancel()
        return is_clear(layers, route, berth)

    points = np.vstack(layers)
    for berth in BERTHS:
        if gap(points, goal, goal) <= berth:
            continue
        is_free = partial(keeps, berth)
        if is_free(route := direct(start, goal)):
            return route
        for margin in DETOURS:
            if found := _search(Lattice(points, start, goal, berth, margin), start, is_free):
                return found
    return None


def direct(start: Stance, goal: Stance, *, in_reverse: bool = False) -> Route:
    """Turn to the goal, drive to it, and turn to its heading."""
    heading = start.yaw
    if math.dist(start[:2], goal[:2]) > 1e-6:
        heading += float(wrap(start.bearing_of(np.array(goal[:2])) + in_reverse * math.pi))
    there = Stance(goal.x, goal.y, heading)
    return [start, start._replace(yaw=heading), there, there._replace(yaw=heading + float(wrap(goal.yaw - heading)))]


def _search(lattice: Lattice, start: Stance, is_free: _Test) -> Route | None:
    for node in lattice.entries(start, within=0.8)[:ENTRIES_TRIED]:
        if _link(start, lattice.stance(node), is_free):
            return _shortened([start, *lattice.way_from(node)], is_free)
    return None


def _link(start: Stance, goal: Stance, is_free: _Test) -> Route | None:
    """Between neighbours. It reverses if that takes less turning, or is the only way."""
    ways = [direct(start, goal, in_reverse=in_reverse) for in_reverse in (False, True)]
    return next(filter(is_free, sorted(ways, key=lambda way: abs(way[1].yaw - start.yaw))), None)


def _shortened(way: list[Stance], is_free: _Test) -> Route | None:
    """Cut the corners of a way over the lattice, always making for the furthest stance that is in plain reach."""
    route, reached, last = [way[0]], 0, len(way) - 1
    marks = [index for index in range(last, 0, -1) if (last - index) % 5 == 0 or way[index].yaw != way[index - 1].yaw]
    while reached < last:
        shortcuts = ((index, direct(route[-1], way[index])) for index in marks if index > reached + 1)
        reached, moves = next(
            ((index, moves) for index, moves in shortcuts if is_free(moves)),
            (reached + 1, _link(route[-1], way[reached + 1], is_free) or []),
        )
        if not moves:
            return None
        route += moves[1:]
    return _merged(route)


def _merged(route: Route) -> Route:
    """With one move for each run of turns, and one for each run of drives."""
    merged = route[:1]
    for stance in route[1:]:
        if math.dist(stance, merged[-1]) < 1e-6:
            continue
        if len(merged) > 1 and is_turn(merged[-2], merged[-1]) == is_turn(merged[-1], stance):
            merged.pop()
        merged.append(stance)
    return merged


def is_turn(start: Stance, end: Stance) -> bool:
    return math.dist(start[:2], end[:2]) < 1e-6
