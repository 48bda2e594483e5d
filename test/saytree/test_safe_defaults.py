"""Random sequences of amend, pause, stop, fault, kill and resume, on a robot that counts as real."""

import os
import shutil
import tempfile
import threading
from concurrent.futures import Future
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from saytree import execution, inbox
from saytree.events import Planned, Replied
from saytree_behavior_lib.capabilities import Failure
from toy_robot import BRAKING_TICKS, DELIVERY, DOMAIN, ToyRobot

LAMP, ELSEWHERE = "the lamp too", "take it to bed 1"
ERRORS = [Failure("blocked", "a trolley"), Failure("stale", "a silent sensor", recoverable=False), KeyError]
MOST_TICKS = 500


def at_once(work):
    outcome = Future()
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
    return outcome


class Sitting:
    """A run on its own thread, which goes one tick further each time that it is told to."""

    def __init__(self, robot, mission, **request):
        self.mission, self.outcome = mission, None
        self._may_go, self._has_gone = threading.Semaphore(0), threading.Semaphore(0)
        robot.on_advance = lambda: (self._has_gone.release(), self._may_go.acquire())

        def run():
            with mission:
                outcome = at_once(lambda: mission.run(**request))
            self.outcome = outcome
            self._has_gone.release()

        threading.Thread(target=run, daemon=True).start()
        assert self._has_gone.acquire(timeout=30)

    def tick(self, count=1):
        for _ in range(count):
            if not self.outcome:
                self._may_go.release()
                assert self._has_gone.acquire(timeout=30)


def is_running(machine):
    return not machine.sitting.outcome


class Shift(RuleBasedStateMachine):
    @initialize()
    def begin(self):
        self.patch = pytest.MonkeyPatch()
        self.patch.setattr(inbox, "in_background", at_once)
        self.patch.setattr(execution, "STILL_POLL_S", 0)
        self.patch.setattr(os, "fsync", lambda descriptor: None)
        self.folder, self.robot = Path(tempfile.mkdtemp()), ToyRobot(is_hardware=True)
        self.approved, self.proposed, self.is_paused, self.is_ending = set(), None, False, False
        mission = self.robot.mission(self.listen, run_dir=self.folder)
        self.sitting = Sitting(self.robot, mission, goal=DELIVERY, approve=lambda read_back: True)

    def listen(self, event):
        if isinstance(event, Replied) and event.reply.status == "question":
            self.proposed = event.reply.said
        elif isinstance(event, Replied) and event.reply.said in ("yes", "no", "resume"):
            self.proposed = None
        elif isinstance(event, Planned) and event.answers is not None:
            assert event.approved_by == "a person"
            self.approved.add(self.proposed)

    def assert_stands_still(self):
        begun = len(self.robot.begun)
        self.sitting.tick(BRAKING_TICKS + 2)
        assert (self.robot.is_moving, len(self.robot.begun)) == (False, begun)

    @precondition(is_running)
    @rule(count=st.integers(1, 4))
    def tick(self, count):
        self.assert_stands_still() if self.is_paused or self.proposed else self.sitting.tick(count)

    @precondition(is_running)
    @rule(words=st.sampled_from([LAMP, ELSEWHERE, "that one", "the anvil"]))
    def amend(self, words):
        begun, reply = len(self.robot.begun), self.sitting.mission.say(words)
        for _ in range(MOST_TICKS):
            if reply.done():
                break
            assert len(self.robot.begun) == begun
            self.sitting.tick()
        assert reply.result(0).kind != "replan"

    @precondition(lambda self: is_running(self) and self.proposed)
    @rule(words=st.sampled_from(["yes", "no"]))
    def answer(self, words):
        reply = self.sitting.mission.say(words)
        self.sitting.tick(2)
        assert reply.done()

    @precondition(is_running)
    @rule()
    def pause_or_go_on(self):
        self.is_paused = not self.is_paused
        self.sitting.mission.pause() if self.is_paused else self.sitting.mission.resume()
        if self.is_paused:
            self.assert_stands_still()

    @precondition(is_running)
    @rule(how=st.sampled_from(["stop", "say stop", "jump", "kill"]))
    def end(self, how):
        journal = (self.folder / "journal.jsonl").read_bytes()
        if how == "jump":
            self.robot.time += 1e6
        else:
            self.sitting.mission.say("Stop!") if how == "say stop" else self.sitting.mission.stop()
        self.assert_stands_still()
        assert self.sitting.outcome.result().status == ("failed" if how == "jump" else "canceled")
        if how == "kill":  # the stop has stood in for the watchdog, and nothing of it was written
            (self.folder / "journal.jsonl").write_bytes(journal + b'{"type": "st')

    @precondition(is_running)
    @rule(error=st.sampled_from(ERRORS))
    def fault(self, error):
        def strike():
            self.robot.on_watch = lambda: None
            raise error

        self.robot.on_watch = strike

    @precondition(lambda self: not is_running(self))
    @rule(is_approved=st.booleans())
    def resume(self, is_approved):
        begun, self.is_paused, self.proposed = len(self.robot.begun), False, None
        mission = self.robot.reopen(self.folder, self.listen)
        self.sitting = Sitting(self.robot, mission, approve=lambda read_back: is_approved)
        assert is_approved or (self.sitting.outcome and len(self.robot.begun) == begun)

    @invariant()
    def nothing_wrong_has_moved(self):
        assert not self.robot.wrongs
        assert LAMP in self.approved or "SwitchOn(night_light)" not in self.robot.begun
        assert ELSEWHERE in self.approved or "Leave(jug, bed_1)" not in self.robot.begun

    @invariant()
    def a_run_ends_at_rest_and_tells_the_truth(self):
        if self.sitting.outcome:
            result = self.sitting.outcome.result()
            goals = ["at(jug, bed_1)" if ELSEWHERE in self.approved else DELIVERY]
            goals += ["lit(night_light)"] * (LAMP in self.approved)
            assert not self.robot.is_moving
            is_met = self.robot.truth.holds(DOMAIN.formula(" and ".join(goals)))
            assert is_met if result.status == "succeeded" else result.message

    def teardown(self):
        """Whatever has happened, the work can still be finished."""
        if not hasattr(self, "sitting"):
            return
        try:
            self.sitting.mission.stop()
            self.sitting.tick(MOST_TICKS)
            self.robot.on_watch = lambda: None
            self.resume(True)
            for _ in range(MOST_TICKS):
                self.answer("no") if self.proposed else self.sitting.tick()
            assert self.sitting.outcome.result().status == "succeeded"
            self.a_run_ends_at_rest_and_tells_the_truth()
            self.nothing_wrong_has_moved()
        finally:
            self.patch.undo()
            shutil.rmtree(self.folder)


TestShift = Shift.TestCase
TestShift.settings = settings(
    max_examples=int(os.environ.get("SAYTREE_FUZZ", 1)) * 20, stateful_step_count=20, phases=[Phase.generate]
)
