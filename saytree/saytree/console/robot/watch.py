"""Keeps the pictures of one mission's robot up to date, on threads of its own and only while somebody looks."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import Any

from saytree.console.board import Board
from saytree.console.robot import camera, site
from saytree.console.robot.scene import Scene
from saytree.console.robot.shapes import BelievedParts, Parts, scenery
from saytree.mission import Mission
from saytree_behavior_lib.capabilities import Base, Failure, is_fitted
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.poses import Stance
from saytree_perception.frame import Frame

POSE_PERIOD_S = 1 / 20
CAMERA_PERIOD_S = 1 / 5
MOST_BUSY = 0.15
"""The share of its time for which each thread works. On a slow computer the pictures give way, and not the tick."""
TRAIL_STEP_M = 0.25
TRAIL_POINTS = 400


class Watch:
    def __init__(self, mission: Mission, board: Board, scene: Scene) -> None:
        self._mission = mission
        self._board = board
        self._scene = scene
        self._world, platform = mission.domain.world, mission.platform
        self._robot = platform.robot
        self._parts: Parts = BelievedParts(mission)
        self._capture: Callable[[], Frame | None] = self._last_frame
        if platform.physics:
            from saytree.console.robot.simulated import HeadCamera, SimulatedParts

            self._parts = SimulatedParts(platform.physics)
            self._capture = HeadCamera(platform.physics).frame if HeadCamera.is_on(platform.physics) else self._capture
        self._frame: Frame | None = None
        self._work: Any = None
        self._trail: list[tuple[float, float]] = []
        scene.build(scenery(self._world), self._parts.shapes)
        board.post(site=site.site(self._world), robot=None, trail=None, picture=None, detections=None)
        self._is_over = Event()
        chores = ((self._follow, POSE_PERIOD_S), (self._look, CAMERA_PERIOD_S))
        self._threads = [Thread(target=self._repeat, args=chore, name="saytree view", daemon=True) for chore in chores]
        for thread in self._threads:
            thread.start()

    @property
    def has_camera(self) -> bool:
        return self._robot is not None and is_fitted(self._robot.detector)

    def close(self) -> None:
        self._is_over.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, chore: Callable[[], None], period_s: float) -> None:
        spent_s = 0.0
        while not self._is_over.wait(max(period_s, spent_s / MOST_BUSY) - spent_s):
            began = time.thread_time()
            if self._board.is_watched:
                chore()
            spent_s = time.thread_time() - began

    def _follow(self) -> None:
        stance = None
        shown: dict[str, Any] = {"at": None, "people": []}
        with suppress(Failure):  # a robot that is lost, or has no base, is not drawn
            if robot := self._robot:
                stance = robot.base.stance()
                shown |= {"at": [round(each, 2) for each in stance], "size": robot.base.footprint}
                shown["ahead"] = _way_ahead(robot.base)
                seen = robot.people.latest() if is_fitted(robot.people) else None
                shown["people"] = [(round(x, 1), round(y, 1)) for x, y in seen.positions] if seen else []
        self._extend_trail(stance)
        self._board.post(robot=shown, trail=self._trail)
        self._scene.move(self._parts.poses(), stance)
        if (work := self._board.get("work")) and work is not self._work:
            self._work = work
            self._scene.draw("paint", site.paint(self._world, work["states"]))

    def _extend_trail(self, stance: Stance | None) -> None:
        if stance and not (self._trail and math.dist(self._trail[-1], stance[:2]) < TRAIL_STEP_M):
            self._trail = [*self._trail[1 - TRAIL_POINTS :], (round(stance.x, 2), round(stance.y, 2))]

    def _look(self) -> None:
        if frame := self._capture():
            news = {} if frame is self._frame else {"picture": camera.picture(frame)}
            self._frame, beliefs = frame, dict(self._mission.scene.objects)
            self._board.post(**news, detections=camera.detections(frame, beliefs, floor_plan(self._world).bodies))

    def _last_frame(self) -> Frame | None:
        """A real camera is read only when a behavior looks. A detector that gives only poses has no frame."""
        return getattr(self._mission.scene.last_view, "frame", None)


def _way_ahead(base: Base) -> list[tuple[float, float]]:
    """What is left of the route that a simulated base has planned. Nav2 keeps its own."""
    return [(round(float(x), 2), round(float(y), 2)) for x, y, _ in getattr(base, "route", ())]
