"""Standing rules, judged by code on every tick."""

import math
from collections.abc import Callable
from datetime import datetime

from saytree.jobs.agenda import PAINT, Agenda, Hours, Rules
from saytree.jobs.wording import in_words
from saytree.no_go import ZoneKeeper
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.building import WALL_STANDOFF
from saytree_behavior_lib.capabilities import is_fitted
from saytree_behavior_lib.contract import Step

STALE_AFTER_S = 0.5
APPROACH_MARGIN_M = 0.7
"""How far a person walks while the detector reports and the roller stops."""
CLEAR_FOR_S = 1.0
MINUTES_A_DAY = 24 * 60


def loosens(before: Agenda, after: Agenda) -> bool:
    """Whether anything may now happen faster, nearer, elsewhere or at another time than before."""
    old = {request.id: request for request in (*before.open, *before.skipped)}
    faster = any(
        new.speed > (old[new.id].speed if new.id in old else before.speed)
        or new.arm_speed > (old[new.id].arm_speed if new.id in old else before.arm_speed)
        for new in after.open
    )
    nearer = (after.rules.keep_away_m or 0) < (before.rules.keep_away_m or 0)
    elsewhere = before.rules.no_go.items() - after.rules.no_go.items()
    longer = any(_closed(before.rules, minute) and not _closed(after.rules, minute) for minute in range(MINUTES_A_DAY))
    return bool(faster or nearer or elsewhere or longer)


class RuleKeeper:
    def __init__(self, context: Context, today: Callable[[], datetime]) -> None:
        self._context = context
        self._today = today
        self._rules = Rules()
        self._too_near_at = -math.inf
        self.zones = ZoneKeeper(context)

    def adopt(self, rules: Rules) -> None:
        self._rules = rules
        self.zones.adopt(rules.no_go)

    def objection(self, step: Step) -> str | None:
        """Why the step must wait, if it must."""
        if not step.contract.occupies:
            return None
        return _closed(self._rules, self._minute()) or (self._person_near() if step.behavior == PAINT else None)

    def minutes_until_open(self) -> int:
        now = self._minute()
        waits = (wait for wait in range(MINUTES_A_DAY) if not _closed(self._rules, (now + wait) % MINUTES_A_DAY))
        return next(waits, MINUTES_A_DAY)

    def _minute(self) -> int:
        now = self._today()
        return now.hour * 60 + now.minute

    def _person_near(self) -> str | None:
        limit, robot, now = self._rules.keep_away_m, self._context.robot, self._context.clock.now()
        if limit is None or robot is None:
            return None
        seen = robot.people.latest() if is_fitted(robot.people) else None
        if seen is None or now - seen.stamp > STALE_AFTER_S:
            return "there is no fresh report of where people are"
        x, y, heading = robot.base.stance()
        roller = (x + WALL_STANDOFF * math.cos(heading), y + WALL_STANDOFF * math.sin(heading))
        distances = [math.dist(person, point) for person in seen.positions for point in ((x, y), roller)]
        if not all(distance >= limit + APPROACH_MARGIN_M for distance in distances):
            self._too_near_at = now
        return f"a person is at or near the {limit:g} m limit" if now - self._too_near_at < CLEAR_FOR_S else None


def _closed(rules: Rules, minute: int) -> str | None:
    if rules.work_hours and not _within(rules.work_hours, minute):
        return f"work is allowed only {in_words(rules.work_hours)}"
    return next((f"there is a break {in_words(hours)}" for hours in rules.break_hours if _within(hours, minute)), None)


def _within(hours: Hours, minute: int) -> bool:
    start, end = hours
    return start <= minute < end if start < end else not end <= minute < start
