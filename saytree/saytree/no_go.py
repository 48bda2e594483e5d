"""No-go zones during a run: the base is told of them, and watched."""

from collections.abc import Mapping
from contextlib import suppress

from saytree.jobs.zones import distance_to
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure, is_fitted


class ZoneKeeper:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._zones: dict[str, Outline] = {}
        self._inside: set[str] = set()

    def adopt(self, spoken: Mapping[str, Outline]) -> None:
        """Keep out of these and the world's own. Raises Failure if the base cannot."""
        zones, robot = {**self._context.world.no_go, **spoken}, self._context.robot
        if zones != self._zones and robot and is_fitted(robot.base):
            self._zones = zones
            robot.base.keep_out(list(zones.values()))
            # A zone that is declared round the robot is one to leave, not one that it has entered.
            self.trespass()

    def trespass(self) -> str | None:
        """That the robot has just driven into a zone, in words. Paths avoid zones, so something is wrong."""
        before, robot = self._inside, self._context.robot
        with suppress(Failure):  # with its position unknown, the drive itself fails
            here = robot.base.stance()[:2] if robot and self._zones else ()
            self._inside = {name for name, outline in self._zones.items() if not distance_to(outline, here)}
        entered = self._inside - before
        return f"the robot entered the no-go zone {min(entered)!r}, and was stopped" if entered else None
