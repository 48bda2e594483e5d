"""What a tick returns, and what ends a tree in mid-tick."""

from enum import IntEnum

from saytree_behavior_lib.errors import InputError


class NodeState(IntEnum):
    """BehaviorTree.CPP's statuses, by its numbers. py_trees has no SKIPPED, and does not return to IDLE."""

    IDLE = 0
    RUNNING = 1
    SUCCESS = 2
    FAILURE = 3
    SKIPPED = 4


# A module's constant is read several times faster than an enum's member.
IDLE, RUNNING, SUCCESS, FAILURE, SKIPPED = NodeState
COMPLETED = frozenset({SUCCESS, FAILURE})


class TreeError(InputError):
    """A tree cannot go on, as when a script reads an entry that was never written."""

    def __init__(self, reason: str, where: str) -> None:
        super().__init__(reason, where)
        self.reason = reason
        self.where = where
