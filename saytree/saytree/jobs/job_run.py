"""Running a job: tick its tree, keep its rules, and swap the tree when the agenda changes."""

from dataclasses import replace
from datetime import datetime, timedelta

from py_trees.common import Status as NodeStatus

from saytree.controls import Controls
from saytree.events import AgendaSet, Event, Listener, Paused, Replied, Stepped
from saytree.execution import Execution
from saytree.inbox import SIMULATED_TICK_S, TOO_LATE
from saytree.jobs import wording
from saytree.jobs.agenda import NAVIGATE, PAINT
from saytree.jobs.dialogue import Dialogue, Utterance
from saytree.jobs.rules import RuleKeeper
from saytree.jobs.supervision import Supervision
from saytree.result import STOPPED, Reply, Result, Status
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.formula import Atom
from saytree_llm_planner.jobs.edits import is_change
from saytree_tree_engine.plan import Plan

MOST_WAIT_S = 1800.0
"""After waiting this long for a rule or an answer, the run ends and can be resumed."""


class JobRun:
    def __init__(self, supervision: Supervision, dialogue: Dialogue, controls: Controls, listener: Listener) -> None:
        self.replies: list[Reply] = []
        self._state = supervision
        self._dialogue = dialogue
        self._controls = controls
        self._listener = listener
        self._is_outdated = False
        self._waiting_since: float | None = None
        self._ending: tuple[Status, str] | None = None

    def run(self, domain: Domain, context: Context, plan: Plan, *, is_hardware: bool, recovery: bool) -> Result:
        state = self._state
        if not is_hardware:
            began, began_s = datetime.now(), context.clock.now()
            state.today = lambda: began + timedelta(seconds=context.clock.now() - began_s)
        self._domain, self._context, self._is_hardware = domain, context, is_hardware
        self._rules = RuleKeeper(context, state.today)
        speed = state.agenda.speed_in_force
        self._execution = Execution(domain, replace(context, hold=self._hold), self._on_event, self._controls, speed)
        self._adopt()
        try:
            while not self._run_tree(plan, recovery):
                scheduled = state.schedule()
                state.agenda = scheduled.agenda
                plan = state.plan(scheduled)
                self._adopt(plan)
        finally:
            state.proposal = None  # a later run must neither wait for its yes nor take one
            for utterance in self._dialogue.abandon():
                self._send(utterance, self._too_late(utterance))
        return replace(self._execution.result(*self._outcome()), replies=tuple(self.replies))

    def _run_tree(self, plan: Plan, recovery: bool) -> bool:
        """Tick one tree until it ends or is outdated, and say whether the run is over."""
        state, progress = self._state, self._execution.progress
        self._is_outdated = False
        root = self._execution.tick_to_end(plan.root, go_on=self._go_on)
        state.current = None
        if root.status is NodeStatus.FAILURE or progress.hopeless:
            self._give_up(progress.trouble)
            if progress.hopeless or not recovery:
                self._ending = ("failed", progress.trouble)
        while self._is_waiting_for_words() and not (self._controls.stopped or self._ending):
            self._go_on()
            self._context.clock.advance()
        return bool(self._controls.stopped or self._ending or not state.schedule().next_step)

    def _give_up(self, trouble: str) -> None:
        """One wall that cannot be done must not cost the others. If it was the room's turn, the room goes."""
        agenda = self._state.agenda
        for first in agenda.open[:1]:
            is_room = first.room not in agenda.prepared_rooms and agenda.visits_room
            lost = [request for request in agenda.open if request.room == first.room] if is_room else [first]
            self._state.failed |= dict.fromkeys((request.id for request in lost), trouble)
        scan_failed = agenda.walls_since_scan == agenda.scan_every
        self._state.agenda = replace(agenda, at=None, walls_since_scan=0 if scan_failed else agenda.walls_since_scan)

    def _outcome(self) -> tuple[Status, str]:
        scheduled = self._state.schedule()
        report = " ".join([wording.summary(scheduled.agenda), *wording.held_back(scheduled.agenda, scheduled.held)])
        if self._controls.stopped:
            return "canceled", f"{STOPPED}. {report}"
        if self._ending:
            return self._ending[0], f"{self._ending[1]}. {report}"
        if not scheduled.held:
            return "succeeded", report
        return "failed" if self._state.failed.keys() & scheduled.held.keys() else "question", report

    def _is_waiting_for_words(self) -> bool:
        return self._dialogue.is_pending(self._context.facts) or self._state.proposal is not None

    def _hold(self, step: Step, is_under_way: bool) -> str | None:
        if reason := self._rules.objection(step):
            return reason
        if step == self._state.current and is_under_way:
            return None
        is_superseded = self._is_outdated and step != self._state.current
        is_told = self._is_waiting_for_words() or self._controls.stopped or self._controls.paused
        return "the supervisor has spoken" if is_told or is_superseded else None

    def _go_on(self) -> bool:
        """Called before each tick: answer what is ready, and say whether this tree is still the one to tick."""
        state, now = self._state, self._context.clock.now()
        # A simulator that ran flat out would starve the model, and do the whole step before a person had finished.
        patience_s = 0.0 if self._is_hardware else SIMULATED_TICK_S
        if self._is_waiting_for_words() and (
            heard := self._dialogue.next_ready(state.take_in, state.is_answer, patience_s)
        ):
            self._respond(heard)
        if trespass := self._rules.zones.trespass():
            self._ending = ("failed", trespass)
        if state.proposal and self._waiting_since is None and state.current is None:
            self._waiting_since = now
        if self._waiting_since is not None and not self._dialogue.is_pending(self._context.facts):
            closed_s = 60.0 * self._rules.minutes_until_open()
            if now - self._waiting_since > MOST_WAIT_S or closed_s > (MOST_WAIT_S if self._context.robot else 0):
                cause = state.interruption or "no answer came"
                self._ending = ("question", f"{cause}; resume the run when it may go on")
        return not self._ending and not (self._is_outdated and state.current is None)

    def _respond(self, heard: Utterance) -> None:
        state = self._state
        if heard.error and not isinstance(heard.error, Refusal | Question):
            # The words may have been "don't paint 3". A resumed run reads them again.
            self._ending = ("failed", f"{heard.text!r} could not be read: {heard.error}")
            self._send(heard, Reply(heard.text, "canceled", f"{heard.error}. {TOO_LATE}"))
            return
        before = state.agenda
        reply = state.respond(heard)
        if is_change(heard.edits):
            self._dialogue.last_exchange = (heard.text, heard.edits)
        if state.agenda != before:
            self._is_outdated = True
            self._adopt(answers=heard.id)
            self._carry_on_if_wanted()
        self._send(heard, reply)

    def _carry_on_if_wanted(self) -> None:
        """Leave the running step alone if it is still the next one. Settings that come before it apply at once."""
        settings = []
        for step in self._state.schedule().steps():
            if not step.contract.occupies:
                settings.append(step)
            elif step == self._state.current and all(map(self._execution.run_beside, settings)):
                return
            else:
                break
        self._state.current = None

    def _adopt(self, plan: Plan | None = None, answers: int | None = None) -> None:
        self._listener(AgendaSet(self._state.agenda, plan, answers))
        try:
            self._rules.adopt(self._state.agenda.rules)
        except Failure as failure:  # a robot that cannot keep a rule must not go on without it
            self._ending = ("failed", str(failure))

    def _send(self, heard: Utterance, reply: Reply) -> None:
        self.replies.append(reply)
        self._listener(Replied(heard.id, reply, heard.edits))
        heard.reply.set_result(reply)

    def _too_late(self, utterance: Utterance) -> Reply:
        if utterance.order == "stop" and self._controls.stopped:
            return self._state.respond(utterance)
        return Reply(utterance.text, "canceled", TOO_LATE)

    def _on_event(self, event: Event) -> None:
        state = self._state
        if isinstance(event, Paused) and event.is_paused:
            state.interruption = "I was told to pause"
        if isinstance(event, Stepped):
            step, kind = event.event.step, event.event.kind
            event = replace(
                event, request=state.agenda.open[0].id if step.behavior == PAINT and state.agenda.open else None
            )
            if kind == "waiting" and self._rules.objection(step):
                state.interruption = event.event.reason
                self._waiting_since = self._waiting_since or self._context.clock.now()
            elif kind == "failed":
                state.interruption = self._execution.progress.trouble
            elif kind == "started" and step.contract.occupies:
                state.current, self._waiting_since = step, None
                state.agenda = replace(state.agenda, at=None) if step.behavior == NAVIGATE else state.agenda
            elif kind == "succeeded":
                state.current = None if step.contract.occupies else state.current
                state.agenda = state.agenda.after(Atom(step.behavior, step.args))
        self._listener(event)
