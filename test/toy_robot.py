"""A robot for the ward's library whose motions take time, with its own record of what is true."""

from helpers import WARD, ward_domain
from saytree import Mission, Options, Question, Refusal
from saytree.platforms import Platform
from saytree_behavior_lib.behavior import Behavior, wait
from saytree_behavior_lib.capabilities import Failure, Robot
from saytree_tree_engine.plan import plan_task
from saytree_tree_engine.task import Achieve, Perform, Task

DOMAIN = ward_domain()
DELIVERY = "at(jug, station)"
FETCH = ["Drive(bed_2)", "Take(jug, bed_2)"]
DELIVER = ["Drive(station)", "Leave(jug, station)"]
MEANINGS = {
    "lamp": "lit(night_light)",
    "bed 1": "at(jug, bed_1)",
    "towel": "carrying(towel)",
    "down": "not carrying(jug)",
}
MOTION_TICKS, BRAKING_TICKS = 3, 2


def understand(words, facts):
    """Stands in for the planner."""
    if "anvil" in words:
        raise Refusal("no anvil")
    if "chime" in words:
        return plan_task(DOMAIN, facts, Task((Perform(DOMAIN.step("Chime", [])),)))
    if goals := [DOMAIN.formula(goal) for word, goal in MEANINGS.items() if word in words]:
        return plan_task(DOMAIN, facts, Task(tuple(map(Achieve, goals))))
    raise Question("Which one?")


class Motion:
    def __init__(self):
        self.ticks, self.is_canceled = MOTION_TICKS, False

    def done(self):
        return self.ticks == 0

    def result(self):
        if self.is_canceled:
            raise Failure("canceled", "it was canceled")

    def cancel(self):
        if not self.is_canceled:
            self.ticks, self.is_canceled = min(self.ticks, BRAKING_TICKS), True


class Moves(Behavior):
    def watch(self):
        self.robot.on_watch()

    def run(self):
        yield from wait(self.robot.move(self.step))
        self.robot.truth.apply(self.step.effect)


class ToyRobot:
    """It is its own clock."""

    vision = detector = base = Robot().vision

    def __init__(self, *, is_hardware=False):
        self.truth = DOMAIN.starting_facts()
        self.time, self.motion, self.begun, self.wrongs = 0.0, None, [], []
        self.on_watch = self.on_advance = lambda: None
        self._platform = Platform(robot=self, clock=self, is_hardware=is_hardware)

    @property
    def is_moving(self):
        return self.motion is not None and not self.motion.done()

    def move(self, step):
        if self.is_moving or not self.truth.holds(step.requires):
            self.wrongs.append(str(step))
        self.begun.append(str(step))
        self.motion = Motion()
        return self.motion

    def now(self):
        return self.time

    def advance(self):
        self.time += 0.02
        if self.is_moving:
            self.motion.ticks -= 1
        self.on_advance()

    def mission(self, listener=None, understand=understand, **options):
        return _with_code(Mission(Options(**WARD | options), listener, self._platform, understand))

    def reopen(self, folder, listener=None, planner=understand):
        return _with_code(Mission.reopen(folder, listener, platform=self._platform, planner=planner))


def _with_code(mission):
    mission.domain.library.code = dict.fromkeys(mission.domain.library.contracts, Moves)
    return mission
