"""What came of an instruction."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from saytree_behavior_lib.errors import Question, Refusal, SaytreeError

Status = Literal["succeeded", "failed", "refused", "question", "canceled", "unfinished"]
STOPPED = "stopped on request"


@dataclass(frozen=True, slots=True)
class StepRecord:
    behavior: str
    ports: Mapping[str, str | float]
    speed: float = 1.0
    """The share of normal driving speed in force."""


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer to a supervisor: words for the person, and structure for a program."""

    said: str
    status: Status
    message: str
    kind: Literal["next_action", "busy", "replan"] = "next_action"
    action: str = ""
    """The behavior that is under way, or else comes next."""
    diff: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    status: Status
    message: str = ""
    model_calls: int = 0
    plan_s: float = 0.0
    """From words to verified tree, with the model already loaded."""
    robot_s: float = 0.0
    """Time on the robot's clock."""
    recoveries: int = 0
    steps: tuple[StepRecord, ...] = ()
    """The behaviors that succeeded, in order."""
    truth: Mapping[str, Any] | None = None
    """What the simulator's physics says afterwards. Nothing that plans, senses or acts reads it."""
    replies: tuple[Reply, ...] = ()
    run_dir: str | None = None

    @classmethod
    def of_error(cls, error: SaytreeError) -> "Result":
        declined: Status = "refused" if isinstance(error, Refusal) else "question"
        return cls(declined if isinstance(error, Refusal | Question) else "failed", str(error))

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self) | {"plan_s": round(self.plan_s, 4), "robot_s": round(self.robot_s, 2)}
        return {name: value for name, value in fields.items() if value is not None}
