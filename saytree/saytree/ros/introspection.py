"""py_trees_ros's snapshot streams and blackboard services, for its watchers and its viewer."""

import time
from importlib.util import find_spec
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.behaviours import Running
from py_trees.blackboard import Blackboard
from py_trees.common import Status

from saytree_behavior_lib.facts import Facts
from saytree_robot_bridges.spinning import Spinner

SNAPSHOT_PERIOD_S = 0.1
NEW_WATCHER_S = 2.0


class Introspection:
    """saytree ticks its own trees, so py_trees_ros's tree is only shown each root and never ticked."""

    def __init__(self, spinner: Spinner, node: Any) -> None:
        from py_trees_ros.trees import BehaviourTree

        idle = Running("Waiting for a goal")
        idle.tick_once()
        self._spinner = spinner
        self._tree = BehaviourTree(idle)
        self._tree.setup(node=node)
        self._due = 0.0
        self._opened: dict[Any, float] = {}

    def show(self, root: Behaviour, facts: Facts) -> None:
        if root.status is not Status.RUNNING or time.monotonic() > self._due:
            self._due = time.monotonic() + SNAPSHOT_PERIOD_S
            self._tree.root = root
            Blackboard.set("/facts", sorted(map(str, facts)))  # a copy for the watchers; nothing reads it back
            self._spinner.soon(self._publish)

    def repeat(self) -> None:
        """So that a watcher which attaches between two runs sees the last tree."""
        if self._tree.snapshot_streams or self._tree.blackboard_exchange.views:
            self._spinner.soon(self._publish)

    def _publish(self) -> None:
        """On the spinning thread, where the streams are opened and closed."""
        tree = self._tree
        if tree.root.tip() is None:
            return
        for handler in tree.pre_tick_handlers:
            handler(tree)
        tree.snapshot_visitor.initialise()
        for node in tree.root.iterate():
            if node.status is not Status.INVALID:
                tree.snapshot_visitor.run(node)
        # py_trees_ros closes a view that has no subscriber, and a new watcher takes a moment to be discovered.
        exchange, now = tree.blackboard_exchange, time.monotonic()
        self._opened = {view: self._opened.get(view, now) for view in exchange.views}
        new = [view for view, opened in self._opened.items() if now - opened < NEW_WATCHER_S]
        exchange.views = [view for view in exchange.views if view not in new]
        for handler in tree.post_tick_handlers:
            handler(tree)
        exchange.views += new
        tree.count += 1


def introspection(spinner: Spinner, node: Any) -> Introspection | None:
    return Introspection(spinner, node) if find_spec("py_trees_ros") else None
