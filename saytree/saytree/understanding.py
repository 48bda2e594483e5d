"""Words to a plan, one sentence at a time, whichever thread asks."""

from collections.abc import Callable
from threading import RLock

from saytree.ledger import Ledger
from saytree.planning import Planning
from saytree_behavior_lib.facts import Facts
from saytree_tree_engine.plan import Plan

Planner = Callable[[str, Facts], Plan]
"""Raises Refusal, Question or ModelError."""


class Understanding:
    def __init__(self, planning: Planning, ledger: Ledger, planner: Planner | None) -> None:
        self._planning = planning
        self._ledger = ledger
        self._planner = planner
        self._latest: tuple[Plan, str] | None = None
        # A run that was stopped may have left the planner reading its last words.
        self._turn = RLock()

    def warm_up(self) -> None:
        """Start the model, without waiting for it."""
        if self._planner is None:
            self._planning.warm_up()

    def load(self) -> Planner:
        with self._turn:
            return self._planner or self._planning.planner().plan

    def plan(self, words: str, facts: Facts) -> Plan:
        planner = self.load()
        with self._turn, self._ledger.planning():
            self._latest = planner(words, facts), words
            return self._latest[0]

    def words_of(self, plan: Plan) -> str | None:
        return self._latest[1] if self._latest and self._latest[0] is plan else None
