"""Rolling paint on a wall in upright lanes, up one and down the next."""

import math
from collections.abc import Callable

import numpy as np

from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.building import PATCH_WIDTH
from saytree_behavior_lib.capabilities import Failure, Painter, Roller, Wall
from saytree_behavior_lib.painting.routines.stowing import FREE_SPEED, HOVER, lift_off
from saytree_behavior_lib.painting.routines.surveying import Survey
from saytree_behavior_lib.poses import Pose

EDGE_GAP = 0.02
"""Metres between the roller's end and a corner."""
MAX_UNPAINTED = 0.11
"""How much of the patch's width may be missing."""
TOUCHING_SPEED = 0.04
OVERTRAVEL = 0.04
"""How far past the wall's measured face the roller feels for it."""
LOST_CONTACT = 0.2
"""Of the painting force."""


def lanes_per_stroke(roller: Roller) -> int:
    return math.ceil(PATCH_WIDTH / roller.width - 1e-6)


def lay_out_lanes(wall: Wall, mapped: Survey, roller: Roller) -> list[Pose]:
    """The foot of each lane. The lanes shift, and then overlap, to stay out of a corner."""
    right, left = min(wall.right - EDGE_GAP, mapped.right), min(wall.left - EDGE_GAP, mapped.left)
    half = PATCH_WIDTH / 2
    if (width := min(left, half) + min(right, half)) < PATCH_WIDTH - MAX_UNPAINTED:
        raise Failure("no_wall", f"only {max(width, 0):.2f} m of the {PATCH_WIDTH:g} m to paint is free, flat wall")
    right, left = min(right, max(half, PATCH_WIDTH - left)), min(left, max(half, PATCH_WIDTH - right))
    middles = np.linspace(left - roller.width / 2, roller.width / 2 - right, lanes_per_stroke(roller))
    return [wall.face.pose.shifted([0, middle, 0]) for middle in middles]


class Rolling:
    """The work on one wall. Its progress is kept in the scene, in lanes, so that it outlives a stop or a new tree."""

    def __init__(self, context: Context, painter: Painter, location: str) -> None:
        self._context = context
        self._painter = painter
        self._location = location

    @property
    def lanes_done(self) -> float:
        return self._context.scene.lanes_painted.get(self._location, 0.0)

    def note_progress(self) -> None:
        """If the roller is on the wall, it has painted its lane up to where it is."""
        if self._painter.force() > LOST_CONTACT * self._painter.roller.press:
            start, end = self._ends(lane := int(self.lanes_done))
            share = (self._painter.roller_pose().position[2] - start) / (end - start)
            self._context.scene.lanes_painted[self._location] = max(self.lanes_done, lane + min(float(share), 0.999))

    def roll_lane(self, lanes: list[Pose]) -> Steps[None]:
        """Paint the next lane, or the rest of it."""
        painter, roller, lane = self._painter, self._painter.roller, int(self.lanes_done)
        start, end = self._ends(lane)
        begin = lanes[lane % len(lanes)].raised(start + (self.lanes_done - lane) * (end - start))
        yield from wait(painter.move_straight(begin.shifted([-HOVER, 0, 0]), FREE_SPEED))
        deep = begin.shifted([OVERTRAVEL, 0, 0])
        if not (yield from self._move_until(deep, TOUCHING_SPEED, lambda force: force > roller.press)):
            raise Failure("no_wall", f"the roller meets no wall at a height of {begin.position[2]:.2f} m")

        def is_off_the_wall(force: float) -> bool:
            self.note_progress()
            return force < LOST_CONTACT * roller.press

        pressed = painter.roller_pose()
        finish = Pose(pressed.position, begin.rotation).raised(end - pressed.position[2])
        if (yield from self._move_until(finish, roller.speed, is_off_the_wall)):
            height = painter.roller_pose().position[2]
            raise Failure("no_wall", f"the wall ends, or falls back, at a height of {height:.2f} m")
        self._context.scene.lanes_painted[self._location] = lane + 1
        yield from lift_off(painter)

    def _ends(self, lane: int) -> tuple[float, float]:
        roller = self._painter.roller
        return (roller.highest, roller.lowest) if lane % 2 else (roller.lowest, roller.highest)

    def _move_until(self, goal: Pose, speed: float, is_enough: Callable[[float], bool]) -> Steps[bool]:
        """Move while feeling the force, and say whether that ended the move."""
        painter, limit = self._painter, self._painter.roller.max_force
        motion, force = painter.move_straight(goal, speed), 0.0
        try:
            while not motion.done() and (force := painter.force()) <= limit and not is_enough(force):
                yield None
        finally:
            if was_stopped := not motion.done():
                motion.cancel()
                self._context.stopping.append(motion)
        if not was_stopped:
            motion.result()
            return False
        yield motion
        if force > limit:
            raise Failure("force", f"the roller pressed with {force:.0f} N, and its limit is {limit:g} N")
        return True
