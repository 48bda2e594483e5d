"""The cheapest ways to a goal over a grid of positions and eight headings."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.fft import irfft2, next_fast_len, rfft2

from saytree_behavior_lib.poses import Array, Stance
from saytree_simulation.commands import heed_cancel
from saytree_simulation.husky.obstacles import TURNING_RADIUS, swept_distances

CELL = 0.05
HEADINGS = 8
TURN_COST = 0.3
"""In metres of driving, for an eighth of a turn."""
REVERSING_COST = 5.0
"""For a metre. The lidar is blind to the rear."""

_TURN = math.tau / HEADINGS
_STEPS = np.array([(round(math.cos(k * _TURN)), round(math.sin(k * _TURN))) for k in range(HEADINGS)])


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
        self._shape = fits.shape
        """A node is a flat index into heading, x and y."""
        self._costs, self._next = _spread(fits, turns, int(np.ravel_multi_index((0, *self._origin), fits.shape)))

    def entries(self, start: Stance, within: float) -> list[int]:
        """The nodes near a stance that lead to the goal, the most promising first."""
        cell = self._goal.to_local(np.array(start[:2])) / CELL + self._origin
        distances = CELL * np.hypot(*(np.indices(self._shape[1:]) - cell[:, np.newaxis, np.newaxis])).ravel()
        cells = np.flatnonzero(distances < within)
        near = np.add.outer(len(distances) * np.arange(HEADINGS), cells).ravel()
        promise = self._costs[near] + 3 * np.tile(distances[cells], HEADINGS)
        return list(near[np.argsort(promise, kind="stable")[: np.isfinite(promise).sum()]])

    def way_from(self, node: int) -> list[Stance]:
        """Each is one step or one turn from the one before, and the last is the goal."""
        way = [node]
        while self._next[way[-1]] >= 0:
            way.append(self._next[way[-1]])
        return [self.stance(node) for node in way]

    def stance(self, node: int) -> Stance:
        heading, *cell = np.unravel_index(node, self._shape)
        x, y = self._goal.to_map(CELL * (np.array(cell) - self._origin)).tolist()
        return Stance(x, y, self._goal.yaw + _TURN * int(heading))


def _free_cells(taken: NDArray[np.bool_], berth: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each heading, where the footprint fits, and where it can turn on to the next heading."""
    half = math.ceil((TURNING_RADIUS + berth) / CELL)
    x, y = CELL * np.mgrid[-half : half + 1, -half : half + 1]
    size = [next_fast_len(side + 2 * half, real=True) for side in taken.shape]
    spectrum = rfft2(taken.astype(np.float32), size)

    def free(headings: Array) -> NDArray[np.bool_]:
        heed_cancel()
        swept = swept_distances(x, y, headings) <= berth
        overlap = irfft2(spectrum * rfft2(swept.astype(np.float32), size), size)
        return np.asarray(overlap[half:, half:][: len(taken), : taken.shape[1]] < 0.5)

    # The footprint is the same after half a turn.
    headings = _TURN * np.arange(HEADINGS // 2)
    fits = [free(np.array([heading])) for heading in headings]
    turns = [free(np.linspace(heading, heading + _TURN, 12)) for heading in headings]
    return np.array(fits * 2), np.array(turns * 2)


def _spread(fits: NDArray[np.bool_], turns: NDArray[np.bool_], target: int) -> tuple[Array, NDArray[np.int32]]:
    """Each node's cost to the target, and the node that comes next.

    This is Dijkstra's search, a ring at a time. SciPy's holds Python's lock, and so a Stop, until it has ended.
    """
    plane, count = fits[0].size, fits.size
    # Driving next to things costs up to half as much again.
    toll = 1.5 - np.minimum(CELL * ndimage.distance_transform_edt(fits.all(axis=0)), 0.5).ravel()
    strides, lengths = _STEPS @ (fits.shape[2], 1), CELL * np.hypot(*_STEPS.T)
    is_free, may_turn = fits.ravel(), turns.ravel()
    costs, following = np.full(count, np.inf), np.full(count, -1, np.int32)
    front = np.array([target] if is_free[target] else [], np.intp)
    costs[front] = 0.0
    while len(front):
        heed_cancel()
        # No move costs less than CELL, so nothing in the ring can still get cheaper.
        is_settled = (so_far := costs[front]) < so_far.min() + CELL
        ring, so_far, fronts = front[is_settled], so_far[is_settled], [front[~is_settled]]
        heading, cell = np.divmod(ring, plane)
        stride, length, here = strides[heading], lengths[heading], toll[cell]
        left, right = (ring + plane) % count, (ring - plane) % count
        for before, is_possible, cost in (
            (ring - stride, is_free[ring - stride], length * toll[cell - stride]),
            (ring + stride, is_free[ring + stride], REVERSING_COST * length * here),
            (left, may_turn[ring], TURN_COST * here),
            (right, may_turn[right], TURN_COST * here),
        ):
            known, total = costs[before], so_far + cost
            is_better = is_possible & (total < known)
            fronts.append(before[is_better & np.isinf(known)])
            costs[before[is_better]], following[before[is_better]] = total[is_better], ring[is_better]
        front = np.concatenate(fronts)
    return costs, following
