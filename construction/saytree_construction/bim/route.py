"""A short order in which to visit stances."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.building import StanceTuple
from saytree_behavior_lib.poses import Array

_FIRST_STOPS_TRIED = 12
_PAIRS_TRIED = 60_000
_USUAL_DETOUR = 5.0


def short_order(start: StanceTuple, stances: Sequence[StanceTuple], drivable: BaseGeometry) -> list[StanceTuple]:
    """Nearest neighbour from several first stops, each then untangled by 2-opt, on distances round obstacles."""
    count, (_, graph) = len(stances) + 1, _sight_lines([start, *stances], drivable)
    distances = np.nan_to_num(dijkstra(graph, indices=range(count))[:, :count], posinf=drivable.length)
    firsts = np.argsort(distances[0, 1:], kind="stable")[:_FIRST_STOPS_TRIED] + 1
    tours = (_untangled(_nearest_first(int(first), distances), distances) for first in firsts)
    best = min(tours, key=lambda tour: distances[tour[:-1], tour[1:]].sum(), default=[0])
    return [stances[index - 1] for index in best[1:]]


def driving_path(stances: Sequence[StanceTuple], drivable: BaseGeometry) -> Array:
    """The corners of the shortest way through the stances in turn."""
    nodes, graph = _sight_lines(stances, drivable)
    path = [len(stances) - 1]
    for source in reversed(range(len(stances) - 1)):
        for limit in (math.dist(nodes[source], nodes[source + 1]) + _USUAL_DETOUR, math.inf):
            previous = dijkstra(graph, indices=source, limit=limit, return_predecessors=True)[1]
            if previous[source + 1] >= 0:
                break
        while path[-1] != source:
            path.append(step if (step := previous[path[-1]]) >= 0 else source)
    return nodes[path[::-1]]


def _sight_lines(stances: Sequence[StanceTuple], drivable: BaseGeometry) -> tuple[Array, csr_array]:
    """The stances and the drivable area's corners, and the lengths of the straight drives between them."""
    outline = drivable.simplify(0.02)
    area = outline.buffer(0.025, join_style="mitre")
    nodes = np.vstack([np.array(stances)[:, :2], shapely.get_coordinates(outline)])
    shapely.prepare(area)
    starts, ends = _pairs_to_try(nodes).T
    is_clear = shapely.covers(area, shapely.linestrings(np.stack([nodes[starts], nodes[ends]], axis=1)))
    starts, ends = starts[is_clear], ends[is_clear]
    graph = csr_array((np.hypot(*(nodes[starts] - nodes[ends]).T) + 1e-9, (starts, ends)), (len(nodes), len(nodes)))
    return nodes, graph + graph.T


def _pairs_to_try(nodes: Array) -> NDArray[np.int_]:
    """Every pair, or in a hall with many nodes only near ones, and corners that follow each other on the outline."""
    count = len(nodes)
    _, nearest = KDTree(nodes).query(nodes, range(1, min(count, max(20, _PAIRS_TRIED // count)) + 1))
    partners = np.column_stack([nearest, np.roll(range(count), 1)])
    pairs = np.column_stack([np.repeat(range(count), partners.shape[1]), partners.ravel()])
    # Step by step, since mypy tries NumPy's overloads in every combination of a nested call, and never finishes.
    ordered: NDArray[np.int_] = np.sort(pairs)
    ordered = ordered[ordered[:, 0] != ordered[:, 1]]
    codes: NDArray[np.int_] = ordered @ (count, 1)
    codes = np.unique(codes)
    return np.column_stack([codes // count, codes % count])


def _nearest_first(first: int, distances: Array) -> list[int]:
    tour, left = [0, first], sorted(set(range(1, len(distances))) - {first})
    while left:
        tour.append(left.pop(int(distances[tour[-1], left].argmin())))
    return tour


def _untangled(tour: list[int], distances: Array) -> list[int]:
    # The path may end anywhere, which a last stop that is no distance from any other allows for.
    padded = np.pad(distances, (0, 1))
    path = np.array([*tour, len(distances)])
    while True:
        here, there = path[:-1], path[1:]
        legs = padded[here, there]
        gains = np.triu(legs[:, None] + legs - padded[np.ix_(here, here)] - padded[np.ix_(there, there)], 2)
        first, last = np.unravel_index(gains.argmax(), gains.shape)
        if not gains[first, last] > 1e-6:
            return [int(stop) for stop in path[:-1]]
        path[first + 1 : last + 1] = path[last:first:-1].copy()
