"""Running a plan that a person may speak to. The robot stands still from their words until they are settled."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from py_trees.common import Status as NodeStatus

from saytree.amending.fitting import Fit, Fitter
from saytree.amending.placement import Placement, placement_of
from saytree.controls import Controls
from saytree.events import Event, Listener, Planned, Replied, Stepped
from saytree.execution import Execution
from saytree.inbox import ORDER_REPLIES, SIMULATED_TICK_S, TOO_EARLY, TOO_LATE, Inbox, Words, consent
from saytree.jobs.agenda import SET_ARM_SPEED, SET_SPEED
from saytree.jobs.wording import difference
from saytree.no_go import ZoneKeeper
from saytree.options import Options
from saytree.read_back import Reader
from saytree.result import Reply, Result, Status
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_llm_planner.words import NEGATION, tokens
from saytree_tree_engine.continuation import continuation
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.tree import Call

ANSWER_WAIT_S = 300.0
"""After waiting this long for an answer, the run ends and can be resumed."""
_FITTED = {
    "first": "I will do that first.",
    "afterwards": "I will do that afterwards.",
    "instead": "I will do that instead.",
}


@dataclass
class Instruction(Words):
    placement: Placement | None = None
    fit: Fit | None = None
    read_back: tuple[str, ...] = ()
    diff: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Setting:
    """What stays the same from one plan of a mission to the next."""

    domain: Domain
    options: Options
    reader: Reader
    understand: Callable[[str, Facts], Plan]
    inbox: Inbox[Instruction]
    controls: Controls
    listener: Listener


class PlanRun:
    def __init__(self, setting: Setting, plan: Plan, context: Context, speed: float, *, is_hardware: bool) -> None:
        self._setting = setting
        self._facts = context.facts
        self._is_hardware = is_hardware
        self._zones = ZoneKeeper(context)
        context = replace(context, hold=self._hold)
        self._execution = Execution(setting.domain, context, self._on_event, setting.controls, speed)
        self._plan = plan
        self._limits: Sequence[Step] = ()
        self._is_outdated = False
        self._last_step: Stepped | None = None
        self._under_way: set[Step] = set()
        self._open: Instruction | None = None
        """The words whose question, or whose change, waits for an answer."""
        self._asked_at = self._open_until = 0.0
        self._ending: tuple[Status, str] | None = None
        self._replies: list[Reply] = []

    def run(self, limits: Sequence[Step] = ()) -> Result:
        """`limits` are the speeds that an earlier sitting set. A restarted robot has lost them, so they come first."""
        setting = self._setting
        on_replan = self._on_replan if setting.options.recovery else None
        try:
            self._zones.adopt({})
            outcome = self._restore(limits)
            while outcome[0] == "unfinished" and not self._ending:
                self._is_outdated = False
                outcome = self._execution.pursue(self._plan, on_replan, self._go_on, self._must_wait)
        finally:
            for words in setting.inbox.abandon():
                is_obeyed = words.order == "stop" and setting.controls.stopped
                self._send(words, *(("succeeded", ORDER_REPLIES["stop"]) if is_obeyed else ("canceled", TOO_LATE)))
        return replace(self._execution.result(*self._ending or outcome), replies=tuple(self._replies))

    def _restore(self, limits: Sequence[Step]) -> tuple[Status, str]:
        self._limits = limits
        for step in limits:
            if self._execution.tick_to_end(Call(step, ""), shown=False).status is NodeStatus.FAILURE:
                return "failed", self._execution.progress.trouble
        self._limits = ()
        return "unfinished", ""

    def _is_spoken_to(self) -> bool:
        return self._setting.inbox.is_pending(self._facts) or self._open is not None

    def _hold(self, step: Step, is_under_way: bool) -> str | None:
        is_next = not (is_under_way or step in self._limits)
        return "someone has spoken" if is_next and self._is_spoken_to() else None

    def _must_wait(self) -> bool:
        """A step that has used up its precondition, as by letting go, could not start afresh, so it ends first."""
        return self._is_spoken_to() and all(self._facts.holds(step.requires) for step in self._under_way)

    def _go_on(self) -> bool:
        """Answer what is ready, and say whether this tree is still the one to tick."""
        inbox = self._setting.inbox
        if trespass := self._zones.trespass():
            self._ending = ("failed", trespass)
        if self._execution.is_standing_still and not self._ending:
            patience_s = 0.0 if self._is_hardware else SIMULATED_TICK_S
            if inbox.is_pending(self._facts):
                if words := inbox.next_ready(self._take_in, self._is_answer, patience_s):
                    self._respond(words)
            elif self._open and time.monotonic() >= self._open_until:
                self._ending = ("question", self._open.reply.result().message)
        return not (self._ending or self._is_outdated)

    def _take_in(self, words: Instruction) -> Callable[[], None]:
        setting, facts, plan, last_step = self._setting, Facts(self._facts), self._plan, self._last_step
        words.placement, text = placement_of(words.text)
        if self._open and not self._open.fit:
            words.placement = words.placement or self._open.placement

        def fit_in() -> None:
            new, rest = setting.understand(text, facts), self._rest_of(plan, last_step, facts)
            fit = Fitter(setting.domain, facts, recovery=setting.options.recovery).fit(rest, new, words.placement)
            words.fit, words.read_back = fit, setting.reader.read_back(fit.plan)
            words.diff = difference(setting.reader.read_back(rest), words.read_back)

        return fit_in

    def _rest_of(self, plan: Plan, last_step: Stepped | None, facts: Facts) -> Plan:
        if task := (last_step and last_step.task_left) or plan.task:
            return plan_task(self._setting.domain, facts, task, recovery=self._setting.options.recovery)
        root = plan.root
        if last_step and last_step.position is not None:
            root = continuation(root, last_step.position, is_done=last_step.event.kind == "succeeded")
        return replace(plan, root=root, premises=frozenset(facts))

    def _is_answer(self, text: str) -> bool:
        """A yes to the planner's own question is for the planner."""
        if self._open is None:
            return consent(text) is not None
        return consent(text) is False or (consent(text) is True and self._open.fit is not None)

    def _respond(self, words: Instruction) -> None:
        asked = self._open
        if words.order:
            self._open = None if words.order == "resume" else asked
            self._send(words, "succeeded", ORDER_REPLIES[words.order])
        elif words.error:
            self._decline(words)
        elif words.fit and words.diff and self._needs_approval(words.fit.plan):
            self._ask(words, "Apply this change? Say yes or no.")
        elif words.fit:
            self._adopt(words, words, "the verifier")
        elif asked and consent(words.text) and words.precedes(self._asked_at):
            self._send(words, "question", TOO_EARLY, asked.diff)
        elif asked and consent(words.text):
            self._adopt(asked, words, "a person")
        elif not (asked or consent(words.text)):  # "No!" or "Cancel" out of the blue is about what the robot is doing
            self._ask(words, "Say stop to end the run, resume to go on, or what to do instead.")
        else:
            self._open = None
            self._send(words, "succeeded", f"{'Discarded' if asked else 'Nothing was asked'}. The plan is unchanged.")

    def _decline(self, words: Instruction) -> None:
        """Words that may have been meant to prevent something must not be passed over."""
        error = words.error
        if isinstance(error, Question) or (isinstance(error, Refusal) and NEGATION & set(tokens(words.text))):
            self._ask(words, str(error))
        elif isinstance(error, Refusal):
            self._send(words, "refused", str(error))
        else:
            self._ending = ("failed", f"{words.text!r} could not be read: {error}")
            self._send(words, "canceled", f"{error}. {TOO_LATE}")

    def _ask(self, words: Instruction, question: str) -> None:
        self._open, self._asked_at = words, time.monotonic()
        self._open_until = self._asked_at + ANSWER_WAIT_S * (words.is_live or self._is_hardware)
        self._send(words, "question", question, words.diff)

    def _needs_approval(self, plan: Plan) -> bool:
        if plan.verdict.status != "proven":
            return True
        speed = self._execution.progress.speed
        may_be_faster = (
            step.behavior == SET_ARM_SPEED or (step.behavior == SET_SPEED and float(step.args[0]) > speed)
            for step in plan.steps
            if step.contract.quantities
        )
        return self._is_hardware and (not self._setting.options.approve_amendments or any(may_be_faster))

    def _adopt(self, change: Instruction, words: Instruction, approved_by: str) -> None:
        assert change.fit is not None
        self._open = None
        if not change.diff:
            self._send(words, "succeeded", "That changes nothing.")
            return
        plan, joined = change.fit.plan, change.fit.joined
        planned = Planned(plan, change.read_back, f"you said {change.text!r}", approved_by, answers=words.id)
        self._setting.listener(replace(planned, continues=bool(joined and not self._plan.task), joined=joined))
        self._plan, self._last_step, self._is_outdated = plan, None, True
        self._send(words, "succeeded", _FITTED[change.fit.placement], change.diff)

    def _send(self, words: Instruction, status: Status, message: str, diff: tuple[str, ...] = ()) -> None:
        reply = Reply(
            words.text, status, message, "replan" if diff and status == "succeeded" else "next_action", "", diff
        )
        self._replies.append(reply)
        try:
            self._setting.listener(Replied(words.id, reply, ()))
        finally:
            words.reply.set_result(reply)

    def _on_replan(self, plan: Plan, cause: str) -> None:
        self._plan, self._last_step = plan, None
        self._setting.listener(Planned(plan, self._setting.reader.read_back(plan), cause))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Stepped):
            (self._under_way.add if event.event.kind == "started" else self._under_way.discard)(event.event.step)
            if event.task_left or event.position is not None:
                self._last_step = event
        self._setting.listener(event)
