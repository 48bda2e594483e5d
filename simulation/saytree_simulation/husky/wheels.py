"""The skid-steered drive: straight moves and turns on the spot, steered by where the robot believes it is."""

import math
from collections.abc import Callable

from saytree_behavior_lib.poses import Stance
from saytree_simulation.commands import Work, pass_tick
from saytree_simulation.husky.model import BASE
from saytree_simulation.husky.routes import is_turn
from saytree_simulation.physics import TICK, Servos

SPEED, TURN_RATE = 0.6, 1.0
ACCELERATION, TURN_ACCELERATION = 1.0, 2.0
LOOK_AHEAD = 0.5
"""Metres along its line to the point that it steers for."""
STEERING_GAIN = 3.0
ARRIVED = 0.003
"""Metres, or radians."""


class Wheels:
    def __init__(self, servos: Servos, stance: Callable[[], Stance]) -> None:
        self.share = 1.0
        """Of the normal speed and turn rate."""
        self.speed = 0.0
        self._turn_rate = 0.0
        self._servos = servos
        self._stance = stance

    def move(self, start: Stance, end: Stance, top_speed: float, may_go_on: Callable[[], bool]) -> Work[bool]:
        """Make one move of a route, and say whether it got to the end. Either way, it ends at rest."""
        steer = self._turning(end) if is_turn(start, end) else self._driving(start, end, top_speed)
        canceled, command = None, steer()
        while command and not canceled and may_go_on():
            self._roll(*command)
            canceled = yield from pass_tick()
            command = steer()
        while self.speed or self._turn_rate:
            self._roll(0.0, 0.0)
            canceled = (yield from pass_tick()) or canceled
        if canceled:
            raise canceled
        return command is None

    def _turning(self, end: Stance) -> Callable[[], tuple[float, float] | None]:
        def steer() -> tuple[float, float] | None:
            left = end.yaw - self._stance().yaw
            return (0.0, _closing(left, TURN_RATE * self.share, TURN_ACCELERATION)) if abs(left) > ARRIVED else None

        return steer

    def _driving(self, start: Stance, end: Stance, top_speed: float) -> Callable[[], tuple[float, float] | None]:
        cos, sin = math.cos(end.yaw), math.sin(end.yaw)
        sense = math.copysign(1, (end.x - start.x) * cos + (end.y - start.y) * sin)

        def steer() -> tuple[float, float] | None:
            here = self._stance()
            dx, dy = end.x - here.x, end.y - here.y
            left, aside = dx * cos + dy * sin, dy * cos - dx * sin
            if sense * left < ARRIVED:
                return None
            heading = end.yaw + sense * math.atan2(aside, LOOK_AHEAD)
            speed = _closing(left, min(top_speed, SPEED * self.share), ACCELERATION)
            return speed, STEERING_GAIN * (heading - here.yaw) * abs(self.speed) / SPEED

        return steer

    def _roll(self, speed: float, turn_rate: float) -> None:
        self.speed = _toward(self.speed, speed, ACCELERATION * TICK)
        self._turn_rate = _toward(self._turn_rate, turn_rate, TURN_ACCELERATION * TICK)
        heading = self._servos.targets[BASE[2]] + self._turn_rate * TICK / 2
        velocity = self.speed * math.cos(heading), self.speed * math.sin(heading), self._turn_rate
        self._servos.targets[BASE] += [TICK * rate for rate in velocity]


def _closing(distance: float, top_speed: float, acceleration: float) -> float:
    """The speed from which half the acceleration stops it in time."""
    return math.copysign(min(top_speed, math.sqrt(acceleration * abs(distance)), abs(distance) / TICK / 2), distance)


def _toward(value: float, wanted: float, step: float) -> float:
    return min(max(wanted, value - step), value + step)
