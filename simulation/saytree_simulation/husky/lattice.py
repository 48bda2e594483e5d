"""The cheapest ways to a goal over a grid of positions and eight headings."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.fft import irfft2, next_fast_len, rfft2
from scipy.sparse.csgraph import dijkstra

from saytree_behavior_lib.poses import Array, Stance
from saytree_simulation.husky.obstacles import TURNING_RADIUS, swept_distances

CELL = 0.05
HEADINGS = 8
TURN_COST = 0.3
"""In metres of driving, for an eighth of a turn."""
REVERSING_COST = 5.0
"""For a metre. The lidar is blind to the rear."""

_TURN = math.tau / HEADINGS
_STEPS = [(round(math.cos(k * _TURN)), round(math.sin(k * _TURN))) for k in range(HEADINGS)]


class Lattice:
    """The grid is square to the goal, and so to the wall that it faces. It reaches `margin` beyond start and goal."""

    def __init__(self, points: Array, start: Stance, goal: Stance, berth: float, margin: float) -> None:
        self._goal = goal
        ends = np.vstack([goal.to_local(np.array(start[:2])), [0, 0]])
        points = goal.to_local(points)
        everything, outside = np.vstack([ends, points]), 3 * TURNING_RADIUS
        low = np.maximum(ends.min(axis=0) - margin, everything.min(axis=0) - outside)
        high = np.minimum(ends.max(axis=0) + margin, everything.max(axis=0) + outside)
        self._origin = np.ceil(-low / CELL).astype(int)
        shape = self._origin + np.ceil(high / CELL).astype(int)
        cells = np.round(points / CELL).astype(int) + self._origin
        taken = np.zeros(shape, dtype=bool)
        taken[tuple(cells[((cells >= 0) & (cells < shape)).all(axis=1)].T)] = True
        taken[[0, -1]] = taken[:, [0, -1]] = True

        fits, turns = _free_cells(taken, berth + CELL / math.sqrt(2))
        self._nodes = np.argwhere(fits)
        """Heading, x and y."""
        numbers = np.full(fits.shape, -1)
        numbers[fits] = np.arange(len(self._nodes))
        self._costs, self._next = np.full(len(self._nodes), np.inf), np.full(len(self._nodes), -1)
        if (target := numbers[0, *self._origin]) >= 0:
            graph = _reversed_graph(numbers, turns, len(self._nodes))
            self._costs, self._next = dijkstra(graph, indices=target, return_predecessors=True)

    def entries(self, start: Stance, within: float) -> list[int]:
        """The nodes near a stance that lead to the goal, the most promising first."""
        cell = self._goal.to_local(np.array(start[:2])) / CELL + self._origin
        distances = CELL * np.hypot(*(self._nodes[:, 1:] - cell).T)
        near = np.flatnonzero((distances < within) & np.isfinite(self._costs))
        return list(near[np.argsort(self._costs[near] + 3 * distances[near], kind="stable")])

    def way_from(self, node: int) -> list[Stance]:
        """Each is one step or one turn from the one before, and the last is the goal."""
        way = [node]
        while self._next[way[-1]] >= 0:
            way.append(self._next[way[-1]])
        return [self.stance(node) for node in way]

    def stance(self, node: int) -> Stance:
        x, y = self._goal.to_map(CELL * (self._nodes[node, 1:] - self._origin)).tolist()
        return Stance(x, y, self._goal.yaw + _TURN * int(self._nodes[node, 0]))


def _free_cells(taken: NDArray[np.bool_], berth: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each heading, where the footprint fits, and where it can turn on to the next heading."""
    half = math.ceil((TURNING_RADIUS + berth) / CELL)
    x, y = CELL * np.mgrid[-half : half + 1, -half : half + 1]
    size = [next_fast_len(side + 2 * half, real=True) for side in taken.shape]
    spectrum = rfft2(taken.astype(np.float32), size)

    def free(headings: Array) -> NDArray[np.bool_]:
        swept = swept_distances(x, y, headings) <= berth
        overlap = irfft2(spectrum * rfft2(swept.astype(np.float32), size), size)
        return np.asarray(overlap[half:, half:][: len(taken), : taken.shape[1]] < 0.5)

    # The footprint is the same after half a turn.
    headings = _TURN * np.arange(HEADINGS // 2)
    fits = [free(np.array([heading])) for heading in headings]
    turns = [free(np.linspace(heading, heading + _TURN, 12)) for heading in headings]
    return np.array(fits * 2), np.array(turns * 2)


def _reversed_graph(numbers: NDArray[np.intp], turns: NDArray[np.bool_], count: int) -> sparse.csr_array:
    # Driving next to things costs up to half as much again.
    room = CELL * ndimage.distance_transform_edt((numbers >= 0).all(axis=0))
    toll = 1.5 - np.minimum(room, 0.5)
    sources, targets, costs = [], [], []
    for heading, (dx, dy) in enumerate(_STEPS):
        here, ahead = numbers[heading], np.roll(numbers[heading], (-dx, -dy), axis=(0, 1))
        drives, left, turnable = (here >= 0) & (ahead >= 0), numbers[(heading + 1) % HEADINGS], turns[heading]
        driving, turning = CELL * math.hypot(dx, dy) * toll[drives], TURN_COST * toll[turnable]
        sources += [here[drives], ahead[drives], here[turnable], left[turnable]]
        targets += [ahead[drives], here[drives], left[turnable], here[turnable]]
        costs += [driving, REVERSING_COST * driving, turning, turning]
    return sparse.csr_array((np.concatenate(costs), (np.concatenate(targets), np.concatenate(sources))), (count, count))
