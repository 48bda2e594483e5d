"""The part of a mission that concerns its job: reading it, talking about it and running it."""

from concurrent.futures import Future
from dataclasses import replace
from itertools import count

from saytree.controls import Controls
from saytree.events import AgendaSet, Heard, Listener, Replied
from saytree.inbox import outlives_a_run
from saytree.jobs.agenda import Agenda, Rules
from saytree.jobs.dialogue import Dialogue, Utterance
from saytree.jobs.job_run import JobRun
from saytree.jobs.knowledge import first_agenda
from saytree.jobs.supervision import Supervision
from saytree.options import Options
from saytree.planning import Planning
from saytree.result import Reply, Result
from saytree.runs.history import History
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_construction.job import Job
from saytree_llm_planner.instruction import clean_instruction
from saytree_llm_planner.jobs.edits import Edit, is_change
from saytree_tree_engine.plan import Plan


class JobMission:
    def __init__(
        self, job: Job, domain: Domain, options: Options, planning: Planning, controls: Controls, listener: Listener
    ) -> None:
        self.job = job
        self.plan: Plan | None = None
        self.read_back: tuple[str, ...] = ()
        self.is_outdated = False
        """Whether the job has been amended since `plan` was made."""
        self._domain = domain
        self._options = options
        self._planning = planning
        self._controls = controls
        self._listener = listener
        self._dialogue = Dialogue(controls, planning.amendment_reader)
        self._supervision: Supervision | None = None
        self._unjournalled: list[Heard] | None = []
        self._ids = count(1)
        self._notice: tuple[str, ...] = ()

    @property
    def dialogue_s(self) -> float:
        return self._supervision.plan_s if self._supervision else 0.0

    @property
    def agenda(self) -> Agenda | None:
        return self._supervision.agenda if self._supervision else None

    @property
    def has_rules(self) -> bool:
        return self._supervision is not None and self._supervision.agenda.rules != Rules()

    @property
    def is_spoken_to(self) -> bool:
        """Whether words wait that were said since the mission was opened."""
        return bool(self._unjournalled)

    def take_up(self, history: History, facts: Facts) -> None:
        """Go on from a journal, with all that was said and not yet answered."""
        self._ids = count(len(history.timeline) + 1 + max(history.unanswered, default=0))
        self._dialogue.last_exchange = history.last_exchange
        for number, heard in history.unanswered.items():
            if outlives_a_run(heard["text"]):
                after = heard["after"] and self._domain.formula(heard["after"])
                self._dialogue.hear(Utterance(number, heard["text"], after))
        if history.agenda:
            # A robot that has been restarted has lost its settings, and may have been moved.
            agenda = replace(history.agenda, at=None, speed_in_force=1.0, arm_speed_in_force=1.0)
            self._supervision = Supervision(self.job, self._domain, facts, agenda, recovery=self._options.recovery)
            self._supervision.amendments = [reply.said for reply in history.replies if reply.kind == "replan"]
            self._supervision.interruption = "the run was cut off, and then resumed"
            if history.half_painted in {request.location for request in agenda.open}:
                wall = spoken(history.half_painted or "")
                self._notice = (
                    f"The wall at {wall} was left half painted. It will be finished from the last pass known.",
                )

    def say(self, text: str, after: str | None, edits: tuple[Edit, ...], *, is_running: bool) -> Future[Reply]:
        """Words that come with their `edits` skip the model, and until answered do not outlive a crash."""
        condition = None if after is None else self._domain.formula(after, f"after {after!r}")
        is_live = is_running and after is None
        utterance = Utterance(next(self._ids), clean_instruction(text), condition, is_live=is_live, edits=edits)
        heard = Heard(utterance.id, utterance.text, after)
        if edits or (utterance.order and after is None):
            return self._dialogue.hear(utterance)  # a stop waits for nothing, not even the disk
        if self._unjournalled is None:
            self._listener(heard)
        else:
            self._unjournalled.append(heard)
        return self._dialogue.hear(utterance)

    def consult(self, text: str, edits: tuple[Edit, ...], facts: Facts, *, is_hardware: bool) -> Reply:
        """While nothing runs. The next plan is read back whole, so only what loosens a rule needs a yes of its own."""
        state, utterance = self.prepare(facts), Utterance(next(self._ids), clean_instruction(text), edits=edits)
        if utterance.order:
            return Reply(utterance.text, "refused", "Nothing is running.")
        state.needs_approval, before = lambda is_looser: is_hardware and is_looser, state.agenda
        try:
            if edits or not state.is_answer(utterance.text):
                state.proposal = None  # nothing waits for it, so new words take its place
                self._dialogue.read(utterance, state.take_in(utterance))
        except SaytreeError as error:
            utterance.error = error
        reply = state.respond(utterance)
        if is_change(utterance.edits):
            self._dialogue.last_exchange = (utterance.text, utterance.edits)
        if state.agenda != before:
            self.is_outdated = True
            self._listener(AgendaSet(state.agenda))
        self._listener(Replied(utterance.id, reply, utterance.edits))
        return reply

    def take_unjournalled(self) -> list[Heard]:
        """What was said before the journal was open. Later words are emitted as they come."""
        early, self._unjournalled = self._unjournalled or [], None
        return early

    def prepare(self, facts: Facts) -> Supervision:
        """Read the job's documents, and load the model if someone has already spoken."""
        if self._supervision is None:
            agenda = first_agenda(self.job, self._domain, self._planning, self._listener)
            self._supervision = Supervision(self.job, self._domain, facts, agenda, recovery=self._options.recovery)
        if self._dialogue.needs_model:
            self._planning.amendment_reader()
        return self._supervision

    def make_plan(self, facts: Facts) -> Plan:
        supervision = self.prepare(facts)
        supervision.failed.clear()
        scheduled = supervision.schedule()
        supervision.agenda = scheduled.agenda
        self.plan, self.read_back = supervision.plan(scheduled), self._notice + scheduled.read_back
        self.is_outdated = False
        return self.plan

    def run(self, context: Context, *, is_hardware: bool) -> Result:
        assert self._supervision is not None
        assert self.plan is not None
        trusted = self._options.approve_amendments
        self._supervision.needs_approval = lambda is_looser: is_hardware and (is_looser or not trusted)
        run = JobRun(self._supervision, self._dialogue, self._controls, self._listener)
        self._notice, self._supervision.proposal = (), None
        result = run.run(self._domain, context, self.plan, is_hardware=is_hardware, recovery=self._options.recovery)
        if result.status == "canceled":
            self._supervision.interruption = self._controls.fault or "I was told to stop"
        return result
