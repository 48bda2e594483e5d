"""Breakpoints, and results that are forced on a node."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.runtime import Watcher
from saytree_tree_engine.status import COMPLETED, RUNNING, NodeState

BEFORE, AFTER = 0, 1
BREAK, REPLACE = 0, 1

Wish = Literal["SUCCESS", "FAILURE", "SKIPPED"]
"""SKIPPED leaves the node to its own result."""


class Place(BaseModel):
    model_config = ConfigDict(strict=True)

    uid: int
    position: Literal[0, 1]

    @property
    def key(self) -> tuple[int, int]:
        return self.uid, self.position


class Hook(Place):
    enabled: bool
    mode: Literal[0, 1]
    once: bool
    desired_status: Wish


class Release(Place):
    desired_status: Wish
    remove_when_done: bool


@dataclass(frozen=True, slots=True)
class HookHost:
    is_attended: Callable[[], bool]
    """Whether the client is still there. Hooks are off while it is not."""
    hold: Callable[[TreeNode, Callable[[], bool]], None]
    """Keeps the robot at rest while its second argument says so."""
    on_reached: Callable[[TreeNode], None]
    on_forced: Callable[[TreeNode, NodeState], None]
    on_deserted: Callable[[TreeNode], None]


class Hooks(Watcher):
    """The client's thread replaces entries of `table` and calls `release`. The thread that ticks does the rest."""

    def __init__(self, host: HookHost) -> None:
        self.table: dict[tuple[int, int], Hook] = {}
        self._host = host
        self._reached: dict[tuple[int, int], Hook] = {}
        self._held_at: tuple[int, int] | None = None
        self._release: Release | None = None

    def release(self, release: Release) -> None:
        if release.key == self._held_at:
            self._release = release
        elif release.remove_when_done:
            self.table.pop(release.key, None)

    def before_tick(self, node: TreeNode) -> NodeState | None:
        hook = self._active((node.uid, BEFORE)) if self.table else None
        # Standing still halts a behavior, so one that was stopped on every tick would never get anywhere.
        if hook is None or (hook.mode == BREAK and node.state is RUNNING and self._reached.get(hook.key) is hook):
            return None
        return self._reach(hook, node)

    def after_tick(self, node: TreeNode, result: NodeState) -> NodeState | None:
        hook = self._active((node.uid, AFTER)) if self.table and result in COMPLETED else None
        return None if hook is None else self._reach(hook, node)

    def _active(self, key: tuple[int, int]) -> Hook | None:
        hook = self.table.get(key)
        return hook if hook and hook.enabled and self._host.is_attended() else None

    def _reach(self, hook: Hook, node: TreeNode) -> NodeState | None:
        self._reached[hook.key] = hook
        if hook.mode == REPLACE:
            self._host.on_reached(node)
            wish, is_spent = hook.desired_status, hook.once
        elif release := self._hold(hook.key, node):
            wish, is_spent = release.desired_status, hook.once or release.remove_when_done
        else:
            return None
        if is_spent:
            self.table.pop(hook.key, None)
        if wish == "SKIPPED":
            return None
        self._host.on_forced(node, NodeState[wish])
        return NodeState[wish]

    def _hold(self, key: tuple[int, int], node: TreeNode) -> Release | None:
        self._release, self._held_at = None, key
        self._host.on_reached(node)
        self._host.hold(node, lambda: self._release is None and self._active(key) is not None)
        self._held_at = None
        if self._release is None and not self._host.is_attended():
            self._host.on_deserted(node)
        return self._release
