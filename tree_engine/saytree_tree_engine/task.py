"""What is to be done, in terms of facts. A task is the input of synthesis."""

from __future__ import annotations

from dataclasses import dataclass

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.formula import Formula, Literal


@dataclass(frozen=True, slots=True)
class Achieve:
    """Make a formula hold. Its parts may be met in any order, and hold together at the end."""

    goal: Formula


@dataclass(frozen=True, slots=True)
class Perform:
    """Run a behavior that leaves no fact behind, such as waving."""

    step: Step


@dataclass(frozen=True, slots=True)
class Choose:
    """Sense a condition when its turn comes, and take one of two ways."""

    condition: Formula | Step
    """A step is a question, such as VisualQA. No fact foretells or keeps its answer."""
    then: tuple[Stage, ...]
    otherwise: tuple[Stage, ...] = ()


Stage = Achieve | Perform | Choose


@dataclass(frozen=True, slots=True)
class Task:
    """Stages in order. A goal must still hold at the end unless a later stage has to undo it."""

    stages: tuple[Stage, ...]
    never: tuple[Literal, ...] = ()
    """What no behavior may bring about."""

    def forbids(self, step: Step) -> Literal | None:
        return next((literal for literal in self.never if step.effect.establishes(literal)), None)
