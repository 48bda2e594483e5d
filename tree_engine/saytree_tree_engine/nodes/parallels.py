"""Controls that tick several children in one tick, and let them run together."""

from collections.abc import Mapping
from typing import Any, ClassVar

from py_trees import composites
from py_trees.common import ParallelPolicy

from saytree_tree_engine.nodes.base import Control
from saytree_tree_engine.ports import WHOLE
from saytree_tree_engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, NodeState


class _Together(Control, composites.Parallel):
    remembers = ("successes", "failures")
    interrupts = True
    policy = ParallelPolicy.Base(synchronise=True)
    successes = 0
    failures = 0

    @classmethod
    def check(cls, literals: Mapping[str, Any], children: int) -> None:
        for port, count in literals.items():
            if count > children:
                raise ValueError(f"{port} is {count}, but it has only {children} child{'ren' * (children > 1)}")

    def setup(self, **kwargs: Any) -> None:
        """py_trees would validate a policy of its own here."""

    def _counts(self) -> list[int]:
        counts = {port: self.read(port) for port in self.port_types}
        try:
            self.check(counts, len(self.children))
        except ValueError as error:
            raise self.error(str(error)) from error
        self.become(RUNNING)
        return list(counts.values())

    def _threshold(self, count: int) -> int:
        """-1 is all the children, -2 all but one, and so on."""
        return count if count >= 0 else max(len(self.children) + count + 1, 0)

    def _advance(self, index: int) -> bool:
        """Tick a child that has not completed, and say whether it is skipped."""
        child = self.children[index]
        if child.state is SUCCESS or child.state is FAILURE:
            return False
        result = child.execute()
        self.successes += result is SUCCESS
        self.failures += result is FAILURE
        return result is SKIPPED

    def _end(self, result: NodeState) -> NodeState:
        self.start_over()
        return result


class Parallel(_Together):
    port_types: ClassVar = {"success_count": WHOLE.defaulting("-1"), "failure_count": WHOLE.defaulting("1")}

    def on_tick(self) -> NodeState:
        success_count, failure_count = self._counts()
        needed, fatal, total = self._threshold(success_count), self._threshold(failure_count), len(self.children)
        skipped = 0
        for index in range(total):
            skipped += self._advance(index)
            if self.successes + (skipped if success_count < 0 else 0) >= needed:
                return self._end(SUCCESS)
            if total - self.failures < needed or self.failures == fatal:
                return self._end(FAILURE)
        return SKIPPED if skipped == total else RUNNING


class ParallelAll(_Together):
    """Lets every child end before it judges."""

    port_types: ClassVar = {"max_failures": WHOLE.defaulting("1")}

    def on_tick(self) -> NodeState:
        fatal, total = self._threshold(*self._counts()), len(self.children)
        skipped = sum(map(self._advance, range(total)))
        if skipped == total:
            return SKIPPED
        if skipped + self.successes + self.failures < total:
            return RUNNING
        return self._end(FAILURE if self.failures >= fatal else SUCCESS)
