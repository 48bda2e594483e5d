"""The one stream of events that every face of a mission listens to."""

from collections.abc import Callable
from dataclasses import dataclass

from py_trees.behaviour import Behaviour

from saytree_behavior_lib.behavior import StepEvent


@dataclass(frozen=True, slots=True)
class Working:
    """Long work before a run, such as fetching a model."""

    activity: str
    share_done: float | None


@dataclass(frozen=True, slots=True)
class Planned:
    """A plan is about to run. `cause` says why, if it replaces one that failed."""

    read_back: tuple[str, ...]
    cause: str = ""


@dataclass(frozen=True, slots=True)
class Stepped:
    """A behavior started, succeeded, failed or was halted."""

    robot_s: float
    event: StepEvent
    is_recovery: bool = False


@dataclass(frozen=True, slots=True)
class Ticked:
    robot_s: float
    root: Behaviour


@dataclass(frozen=True, slots=True)
class Paused:
    """The robot has come to rest for a pause, or the pause has ended."""

    robot_s: float
    is_paused: bool


Event = Working | Planned | Stepped | Paused | Ticked
Listener = Callable[[Event], None]
"""Called on the thread that ticks the tree, so it must return at once."""
