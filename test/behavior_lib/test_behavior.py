from types import SimpleNamespace

import pytest
from py_trees.common import Status

from saytree_behavior_lib.behavior import Behavior, Context, wait
from saytree_behavior_lib.capabilities import Failure


class Motion:
    def __init__(self):
        self.canceled = self.ended = False

    def done(self):
        return self.ended

    def result(self):
        return None

    def cancel(self):
        self.canceled = True


class Drive(Behavior):
    def run(self):
        self.robot.append(Motion())
        yield from wait(self.robot[-1])


@pytest.fixture
def rig(ward):
    rig = SimpleNamespace(time=0.0, events=[], motions=[], reason=None)
    clock = SimpleNamespace(now=lambda: rig.time)
    rig.context = Context(ward.world, ward.starting_facts(), clock, rig.motions, hold=lambda *_: rig.reason)
    rig.context.emit = lambda event: rig.events.append(event.kind)
    rig.drive = lambda place="station", kind=Drive: kind(ward.step("Drive", [place]), rig.context)
    return rig


def tick(node):
    node.tick_once()
    return node.status


def test_effects_apply_only_once_the_motion_has_ended(rig, ward):
    node, arrived = rig.drive(), ward.formula("near(station)")
    assert (tick(node), rig.context.facts.holds(arrived)) == (Status.RUNNING, False)
    rig.motions[0].ended = True
    assert (tick(node), rig.context.facts.holds(arrived)) == (Status.SUCCESS, True)
    node.stop(Status.INVALID)
    assert (rig.events, rig.motions[0].canceled) == (["started", "succeeded"], False)


def test_a_new_motion_waits_until_an_interrupted_one_has_stopped(rig):
    first, second = rig.drive(), rig.drive("bed_2")
    tick(first)
    first.stop(Status.INVALID)
    tick(second)
    assert [motion.canceled for motion in rig.motions] == [True]
    rig.motions[0].ended = True
    tick(second)
    assert [motion.canceled for motion in rig.motions] == [True, False]


def test_nothing_starts_without_its_precondition(rig):
    assert (tick(rig.drive("pharmacy")), rig.motions) == (Status.FAILURE, [])


def test_a_timeout_cancels_the_motion(rig):
    tick(node := rig.drive())
    rig.time = 121
    assert (tick(node), rig.motions[0].canceled) == (Status.FAILURE, True)


@pytest.mark.parametrize("error", [Failure("dropped", "it fell"), KeyError("a bug")])
def test_a_failed_watch_cancels_the_motion(rig, error):
    class Watchful(Drive):
        def watch(self):
            if self.robot:
                raise error

    tick(node := rig.drive(kind=Watchful))
    assert (tick(node), rig.motions[0].canceled, rig.events) == (Status.FAILURE, True, ["started", "failed"])


def test_a_hold_stops_the_motion_and_does_not_use_up_its_time(rig):
    tick(node := rig.drive())
    rig.reason = "someone is near"
    tick(node)
    rig.motions[0].ended, rig.time = True, 1000
    assert (tick(node), len(rig.motions), rig.motions[0].canceled) == (Status.RUNNING, 1, True)
    rig.reason = None
    tick(node)
    assert rig.events == ["started", "halted", "waiting", "started"]
