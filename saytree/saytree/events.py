"""The one stream of events that every face of a mission listens to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a command that only shows a result need not load the engine
    from saytree.jobs.agenda import Agenda
    from saytree.result import Reply, Result
    from saytree_behavior_lib.behavior import StepEvent
    from saytree_llm_planner.jobs.edits import Edit
    from saytree_tree_engine.continuation import Position
    from saytree_tree_engine.nodes.base import TreeNode
    from saytree_tree_engine.plan import Plan
    from saytree_tree_engine.task import Task


@dataclass(frozen=True, slots=True)
class Working:
    """Long work before a run, such as fetching a model."""

    activity: str
    share_done: float | None


@dataclass(frozen=True, slots=True)
class Joined:
    """A tree that runs before or after what is left of another."""

    xml: bytes
    is_first: bool


@dataclass(frozen=True, slots=True)
class Planned:
    """A plan is about to run."""

    plan: Plan
    read_back: tuple[str, ...]
    cause: str = ""
    """Why it replaces another, if it does."""
    approved_by: str = "the verifier"
    is_job: bool = False
    continues: bool = False
    """Whether it is the rest of a tree that was cut off."""
    instruction: str | None = None
    """The words that it was planned from."""
    answers: int | None = None
    """The id of the words, said in mid-run, that brought it about."""
    joined: Joined | None = None


@dataclass(frozen=True, slots=True)
class Stepped:
    """A behavior started, succeeded, failed, was halted or is waiting."""

    robot_s: float
    event: StepEvent
    is_recovery: bool = False
    speed: float = 1.0
    task_left: Task | None = None
    """In a synthesized tree, what would have to be planned if the run ended here."""
    position: Position | None = None
    """In any other tree, where the behavior is."""
    request: int | None = None
    """In a job, the request that it serves."""


@dataclass(frozen=True, slots=True)
class Heard:
    """Someone has spoken to the run, or will once `after` holds."""

    id: int
    text: str
    after: str | None


@dataclass(frozen=True, slots=True)
class AgendaSet:
    """A job's agenda, at the start and whenever it or its tree changes."""

    agenda: Agenda
    plan: Plan | None = None
    answers: int | None = None
    """The id of the words that changed it."""


@dataclass(frozen=True, slots=True)
class Replied:
    answers: int
    reply: Reply
    edits: tuple[Edit, ...]


@dataclass(frozen=True, slots=True)
class Finished:
    result: Result


@dataclass(frozen=True, slots=True)
class Compiled:
    """A tree is about to get its first tick."""

    root: TreeNode
    stand_still: Callable[[Callable[[], bool]], None]
    """For a watcher, in mid-tick: bring the robot to rest, and wait while the argument says so, or until a stop."""


@dataclass(frozen=True, slots=True)
class Debugged:
    """Groot2 holds the robot at a node, or has forced its result."""

    node: str
    outcome: str
    """BREAKPOINT, SUCCESS or FAILURE."""

    def __str__(self) -> str:
        if self.outcome == "BREAKPOINT":
            return f"Groot2 holds the robot at {self.node}"
        return f"Groot2 forced {self.outcome} on {self.node}"


@dataclass(frozen=True, slots=True)
class Ticked:
    robot_s: float
    root: TreeNode


@dataclass(frozen=True, slots=True)
class Paused:
    """The robot has come to rest for a pause, or the pause has ended."""

    robot_s: float
    is_paused: bool


Event = Working | Planned | Stepped | Paused | Compiled | Ticked | Debugged | Heard | AgendaSet | Replied | Finished
Listener = Callable[[Event], None]
"""Called on the thread that ticks the tree, so it must return at once. Working and Heard may come from others."""
