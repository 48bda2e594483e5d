"""What has succeeded and failed so far in one run."""

from collections import Counter

from saytree.jobs.agenda import SET_SPEED
from saytree.result import StepRecord
from saytree_behavior_lib.behavior import StepEvent
from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.facts import Facts


class Progress:
    def __init__(self, facts: Facts, speed: float) -> None:
        self.speed = speed
        self.recoveries = 0
        self.trouble = ""
        """The latest failure that was not expected, in words."""
        self.hopeless = False
        self.is_cut_short = False
        """Whether a rehearsal ended before its tree did."""
        self.answers: list[str] = []
        """Each question that a behavior put to the camera, with its answer."""
        self.facts = facts
        self._done: list[tuple[Step, float]] = []
        self._failures: Counter[Step] = Counter()
        self._reasons: dict[Step, str] = {}
        self._last_action: Step | None = None
        self._expected_to_succeed = True
        self._recovering = False

    @property
    def succeeded(self) -> list[Step]:
        return [step for step, _ in self._done]

    @property
    def records(self) -> tuple[StepRecord, ...]:
        return tuple(StepRecord(step.behavior, step.values, speed) for step, speed in self._done)

    def record(self, event: StepEvent) -> bool:
        """Take in an event, and say whether it is the start of a recovery."""
        step = event.step
        is_no = event.failure is not None and event.failure.cause == "no"
        if step.contract.asks and (is_no or event.kind == "succeeded"):
            answer = event.node.feedback_message or "(a dry run has no camera)"
            self.answers.append(f"{step.ports[step.contract.asks]} {answer}")
            self._expected_to_succeed = False
        if event.kind == "succeeded":
            self.speed = float(step.args[0]) if step.behavior == SET_SPEED and step.contract.quantities else self.speed
            self._done.append((step, self.speed))
        elif event.kind == "started":
            self._expected_to_succeed = step.senses is None or self.facts.holds(step.senses)
            if step.senses is None:
                self._last_action = step
                is_recovery, self._recovering = self._recovering, False
                self.recoveries += is_recovery
                return is_recovery
        elif event.failure and (step.senses is None or self._expected_to_succeed or not event.failure.recoverable):
            self.trouble = f"{step} failed: {event.failure}"
            self.hopeless |= not event.failure.recoverable
            self._recovering = True
            # A condition that fails after an action tells against that action.
            culprit = step if step.senses is None else self._last_action or step
            self._failures[culprit] += 1
            self._reasons[culprit] = self.trouble
        return False

    def exhausted(self) -> dict[Step, str]:
        """The steps that have used up their attempts, each with its last failure."""
        return {
            step: f"{self._reasons[step]} (attempt {count} of {step.contract.attempts})"
            for step, count in self._failures.items()
            if count >= step.contract.attempts
        }
