"""What carries over from one turn to the next: what "it" means, and a question that awaits its answer."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from saytree_behavior_lib.errors import Question
from saytree_llm_planner.intent.skills import Action

Choices = list[tuple[str, ...]]
"""Sets of entities, any one of which is what the person means."""

PHRASES_REMEMBERED = 8


class Doubt(Question):
    """A question whose answer settles one point of a reading: one of `candidates`, or with none of them yes or no."""

    def __init__(self, message: str, point: Hashable, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.point = point
        self.candidates = tuple(candidates)


@dataclass
class Request:
    instruction: str
    restatement: str
    is_remedy: bool = False
    """Whether that is no restatement, but the robot's own idea of what would help."""
    answers: dict[Hashable, Choices | bool] = field(default_factory=dict)

    def confirm(self, question: str) -> bool:
        """The person's yes or no, which is asked for if it has not been given."""
        if question not in self.answers:
            raise Doubt(question, question)
        return bool(self.answers[question])


@dataclass
class Conversation:
    spoken_of: list[Choices] = field(default_factory=list)
    """The latest last."""
    last_command: tuple[Action, tuple[Choices, ...]] | None = None
    origins: dict[str, str] = field(default_factory=dict)
    """Where each thing was before the robot was last asked for it."""
    speaker_at: str | None = None
    pending: tuple[Request, Doubt] | None = None
