"""The claw's controller."""

import numpy as np

from saytree_behavior_lib.capabilities import Grip, Handle
from saytree_perception.grip import GripSensor
from saytree_simulation import dagana
from saytree_simulation.centauro import CLAW
from saytree_simulation.commands import Queue, Work
from saytree_simulation.physics import TICK, Servos

SPEED = 0.8
"""Radians a second."""
SQUEEZE = 0.2
"""How far a closing jaw's target runs ahead of it, in radians. Half of this gives the full torque."""
SETTLING_TICKS = 4
SENSOR = GripSensor(empty_angle=0.03, min_torque=dagana.MAX_TORQUE / 2, widths=dagana.widths_at)


def read_grip(servos: Servos) -> Grip:
    return SENSOR.read(servos.angles[CLAW].item(), servos.claw_torque)


class Claw:
    max_opening = dagana.MAX_OPENING

    def __init__(self, servos: Servos) -> None:
        self.queue = Queue()
        self._servos = servos

    def grip(self) -> Grip:
        return read_grip(self._servos)

    def open(self, opening: float) -> Handle[None]:
        return self.queue.submit(self._open(opening))

    def close(self) -> Handle[None]:
        return self.queue.submit(self._close())

    def _open(self, opening: float) -> Work[None]:
        goal = np.clip(dagana.angle_for(opening), 0, dagana.RANGE[1])
        start = self._servos.angles[CLAW].item()
        for target in np.linspace(start, goal, int(abs(goal - start) / (SPEED * TICK)) + 2):
            self._servos.targets[CLAW] = target
            yield
        yield from self._settle()

    def _close(self) -> Work[None]:
        servos = self._servos
        while servos.angles[CLAW] - servos.targets[CLAW] < SQUEEZE:
            servos.targets[CLAW] -= SPEED * TICK
            yield
        # From here the jaw follows an object that shifts or falls, all the way to its stop.
        servos.targets[CLAW] = dagana.RANGE[0] - SQUEEZE
        yield from self._settle()

    def _settle(self) -> Work[None]:
        for _ in range(SETTLING_TICKS):
            yield
