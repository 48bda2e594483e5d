"""A job's current state, and the reply to each thing that its supervisor says."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from saytree.inbox import ORDER_REPLIES, TOO_EARLY, consent
from saytree.jobs import wording
from saytree.jobs.agenda import PAINT, Agenda
from saytree.jobs.dialogue import Utterance
from saytree.jobs.editing import Editor
from saytree.jobs.knowledge import check_skills
from saytree.jobs.places import Focus
from saytree.jobs.rules import loosens
from saytree.jobs.scheduling import Schedule, schedule
from saytree.result import Reply, Result
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal, SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_construction.job import Job
from saytree_llm_planner.jobs.edits import Verb, is_change
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.task import Perform, Task


@dataclass(frozen=True, slots=True)
class Proposal:
    """An amendment that waits for a yes. It applies only to the diff that was shown."""

    utterance: Utterance
    diff: tuple[str, ...]
    shown_at: float = field(default_factory=time.monotonic)


class Supervision:
    def __init__(self, job: Job, domain: Domain, facts: Facts, agenda: Agenda, *, recovery: bool) -> None:
        self.agenda = agenda
        self.today: Callable[[], datetime] = datetime.now
        self.needs_approval: Callable[[bool], bool] = lambda is_looser: False
        self.failed: dict[int, str] = {}
        self.current: Step | None = None
        """The step that has started and not yet ended."""
        self.interruption = ""
        """Why the robot last stood still."""
        self.amendments: list[str] = []
        self.proposal: Proposal | None = None
        self.plan_s = 0.0
        self._job = job
        self._domain = domain
        self._facts = facts
        self._recovery = recovery
        self._spoken_of: tuple[int, ...] = ()

    def schedule(self, agenda: Agenda | None = None) -> Schedule:
        return schedule(self._job, self._domain, agenda or self.agenda, self.today(), self.failed)

    def plan(self, scheduled: Schedule, facts: Facts | None = None) -> Plan:
        steps = list(scheduled.steps())
        check_skills(self._job, (step.behavior for step in steps))
        plan = plan_task(self._domain, facts or self._facts, Task(tuple(map(Perform, steps))), recovery=self._recovery)
        if plan.verdict.status != "proven":
            raise Refusal(f"the job's tree is {plan.verdict.status}: {plan.verdict}")
        return plan

    def take_in(self, utterance: Utterance) -> Callable[[], None]:
        """Note what its words point at now, and give the verification of its edits, to be run off the tick thread.

        While that runs, only the step under way can end, and the tree that follows is verified again before it runs.
        """
        utterance.focus, agenda, facts = self._focus(), self.agenda, Facts(self._facts)

        def verify() -> None:
            if is_change(utterance.edits):
                self.plan(self.schedule(self._edited(agenda, utterance).agenda), facts)

        return verify

    def is_answer(self, text: str) -> bool:
        """A bare yes never goes to the model, which would read it as the last amendment over again."""
        return consent(text) is True or (self.proposal is not None and consent(text) is False)

    def respond(self, utterance: Utterance) -> Reply:
        """An amendment takes effect here, once it is verified and approved."""
        started, text = time.perf_counter(), utterance.text
        try:
            if utterance.order:
                return self._reply(text, ORDER_REPLIES[utterance.order])
            if not utterance.edits and self.is_answer(text):
                if self.proposal is None:
                    return self._reply(text, "Nothing was asked. The job goes on unchanged.")
                if consent(text) and utterance.precedes(self.proposal.shown_at):
                    return replace(self._reply(text, TOO_EARLY), status="question", diff=self.proposal.diff)
                proposal, self.proposal = self.proposal, None
                if not consent(text):
                    return self._reply(text, "Discarded. The job goes on unchanged.")
                return replace(self._amend(proposal.utterance, approved=proposal.diff), said=text)
            if utterance.error:
                raise utterance.error
            return self._amend(utterance)
        except SaytreeError as error:
            return replace(self._reply(text, str(error)), status=Result.of_error(error).status)
        finally:
            self.plan_s += utterance.model_s + time.perf_counter() - started

    @property
    def _is_painting(self) -> bool:
        return self.current is not None and self.current.behavior == PAINT

    def _focus(self) -> Focus:
        numbers = tuple(request.number for request in self.agenda.open)
        return Focus(numbers[:1], numbers[self._is_painting :], self._spoken_of)

    def _edited(self, agenda: Agenda, utterance: Utterance) -> Editor:
        editor = Editor(self._job, self._domain, agenda, utterance.focus)
        for edit in utterance.edits:
            if edit.verb is not Verb.ASK:
                editor.apply(edit)
        return editor

    def _amend(self, utterance: Utterance, approved: tuple[str, ...] | None = None) -> Reply:
        topics = [edit.places[0] for edit in utterance.edits if edit.verb is Verb.ASK and edit.places]
        if not is_change(utterance.edits):
            return self._reply(utterance.text, " ".join(map(self._answer, topics or ["summary"])))
        editor = self._edited(self.agenda, utterance)
        self._spoken_of = tuple(editor.spoken_of)
        scheduled = self.schedule(self._with_wall_under_way(editor.agenda))
        diff = wording.difference(self.schedule().read_back, scheduled.read_back)
        if diff and diff != approved and self.needs_approval(loosens(self.agenda, scheduled.agenda)):
            if self.proposal:
                raise Question(f"First, yes or no to {self.proposal.utterance.text!r}? Then say this again.")
            self.proposal = Proposal(utterance, diff)
            return replace(
                self._reply(utterance.text, "Apply this change? Say yes or no."), status="question", diff=diff
            )
        self.agenda = scheduled.agenda
        if not diff:
            return self._reply(
                utterance.text, "That changes nothing. " + " ".join(map(self._answer, topics or ["left"]))
            )
        self.amendments.append(utterance.text)
        message = " ".join(["The plan is changed.", *map(self._answer, topics)])
        return replace(self._reply(utterance.text, message), kind="replan", diff=diff)

    def _with_wall_under_way(self, edited: Agenda) -> Agenda:
        """A wall that is being painted, and is still wanted, is finished first. More strokes follow as new work."""
        begun = self.agenda.open[0] if self._is_painting else None
        wanted = next((request for request in edited.open if begun and request.id == begun.id), None)
        if begun is None or wanted is None:
            return edited
        last_id = max(request.id for request in (*edited.open, *edited.done, *edited.skipped))
        extra = [replace(wanted, id=last_id + 1, strokes=wanted.strokes - begun.strokes)] * (
            wanted.strokes > begun.strokes
        )
        rest = [request for request in edited.open if request is not wanted]
        return replace(edited, open=(replace(wanted, strokes=begun.strokes), *extra, *rest))

    def _answer(self, topic: str) -> str:
        """From the record of the run. The model only says what was asked."""
        agenda = self.agenda
        if topic == "left":
            count = len(agenda.open)
            return f"{count} wall{'s' * (count != 1)} left: {wording.walls(agenda.open)}."
        if topic == "done":
            return f"Painted so far: {wording.walls(agenda.done)}."
        if topic == "why":
            return f"The last time I stood still: {self.interruption}." if self.interruption else "I have not stopped."
        if topic == "settings":
            return " ".join(self.schedule().read_back)
        if topic == "now":
            self._spoken_of = self._focus().this
            doing = (
                f"{spoken(self.current.behavior)} {' '.join(map(spoken, self.current.args[:1]))}"
                if self.current
                else ""
            )
            return f"Now: {doing.strip() or 'between steps'}. The next wall is {wording.walls(agenda.open[:1])}."
        said = "; ".join(map(repr, self.amendments)) or "none"
        return " ".join([wording.summary(agenda), f"Amendments: {said}.", *wording.describe_rules(agenda.rules)])

    def _reply(self, said: str, message: str) -> Reply:
        action = self.current or self.schedule().next_step
        return Reply(said, "succeeded", message, "busy" if self.current else "next_action", str(action or ""))
