"""Following a path within the joints' limits, and stopping on it when canceled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.poses import Array
from saytree_simulation.centauro import INERTIAS, rated
from saytree_simulation.commands import Canceled, Work, pass_tick
from saytree_simulation.physics import TICK, Servos

SETTLING_TICKS = 2
SPEED_SHARE, EFFORT_SHARE = 0.3, 0.2
"""Of a joint's rating. The rest of the effort is for the load, and for the pull of the other joints."""


@dataclass(frozen=True, slots=True)
class Limits:
    """For each column of a path. A plan uses half the acceleration, which leaves the other half for a stop."""

    speed: Array
    acceleration: Array


def limits_of(joints: list[int]) -> Limits:
    """From the CENTAURO's description. It gives no accelerations, so those follow from the efforts and the inertias."""
    inertias = [INERTIAS[index] for index in joints]
    return Limits(SPEED_SHARE * rated(joints, "velocity"), EFFORT_SHARE * rated(joints, "effort") / inertias)


def follow(
    servos: Servos, joints: list[int], path: Array, limits: Limits, share: Callable[[], float] = lambda: 1.0
) -> Work[None]:
    """Move the joints along the first columns of `path`. Further columns only bound the pace.

    `share` is asked on every tick for the share of full speed. At zero, the motion stops where it is and ends.
    """
    if np.ptp(path, axis=0).max() < 1e-3:
        return
    trajectory = _time(path, limits)
    time, pace = 0.0, share()
    canceled: Canceled | None = None
    while time < trajectory.duration and pace > 0:
        if pace != (wanted := 0.0 if canceled else share()):
            speeds = np.maximum(np.abs(trajectory(time, 1)), 1e-9)
            change = TICK * (limits.acceleration / 2 / speeds).min()
            pace = min(max(wanted, pace - change), pace + change)
        time = min(time + pace * TICK, trajectory.duration)
        servos.targets[joints] = trajectory(time)[: len(joints)]
        canceled = (yield from pass_tick()) or canceled
    for _ in range(SETTLING_TICKS):
        canceled = (yield from pass_tick()) or canceled
    if canceled:
        raise canceled


def _time(path: Array, limits: Limits) -> Any:
    import toppra  # it imports matplotlib, which would hold up the first plan by half a second

    constraints = [
        toppra.constraint.JointVelocityConstraint(limits.speed),
        toppra.constraint.JointAccelerationConstraint(limits.acceleration / 2),
    ]
    # On a parameter from 0 to 1, the solver fails for some paths of a few milliradians.
    length = min(1.0, np.ptp(path, axis=0).max())
    spline = toppra.SplineInterpolator(np.linspace(0, length, len(path)), path)
    grid = np.linspace(0, length, max(30, 2 * len(path)))
    trajectory = toppra.algorithm.TOPPRA(constraints, spline, gridpoints=grid).compute_trajectory()
    if trajectory is None:
        raise Failure("no_path", "the path cannot be followed within the joints' limits")
    return trajectory
