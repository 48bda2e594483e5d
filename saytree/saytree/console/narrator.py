"""From a mission's events to what the page shows. It runs on the thread that ticks, so it only posts."""

import time
from itertools import islice

from py_trees.common import Status

from saytree.console import wording
from saytree.console.board import Board
from saytree.console.chat import Chat
from saytree.console.robot.site import work
from saytree.console.tree import LiveTree
from saytree.events import AgendaSet, Compiled, Debugged, Event, Finished, Paused, Planned, Stepped, Ticked, Working
from saytree.jobs.agenda import PAINT
from saytree.mission import Mission
from saytree_tree_engine.tree import Node

QUIET_PERIOD_S = 0.05
"""Between two readings of a tree in which no behavior starts or ends."""
MAX_FACTS = 200
_WALL_STATES = {"started": "painting", "succeeded": "painted", "halted": "half painted", "failed": "failed"}


class Narrator:
    def __init__(self, mission: Mission, board: Board, chat: Chat) -> None:
        self._mission = mission
        self._board = board
        self._chat = chat
        self._vocabulary = wording.Vocabulary(mission.domain)
        self._touched: dict[str, str] = {}
        self._tree: LiveTree | None = None
        self._next_reading = 0.0
        board.post(tree=None, nodes=None, doing=None, robot_s=None, facts=self._facts())
        self._show_work()

    def show(self, root: Node | None) -> None:
        """A tree that has not begun, or none."""
        if not (self._tree and self._tree.definition is root):
            self._tree = tree = LiveTree(root, self._vocabulary) if root else None
            self._board.post(tree=tree and tree.drawing, nodes=tree and tree.state)
        self._next_reading = 0.0
        self._show_work()

    def listen(self, event: Event) -> None:
        match event:
            case Ticked() if self._tree:
                self._on_tick(event, self._tree)
            case Compiled():
                self._board.post(working=None)
                self.show(event.root.definition)
            case Debugged():
                self._chat.add("step", str(event), "waiting")
            case Stepped():
                self._on_step(event)
            case Working():
                self._board.post(working={"activity": event.activity, "share": event.share_done})
            case Planned() if event.cause and event.answers is None:
                self._chat.add("reply", f"Planning again, since {event.cause}", "question", lines=event.read_back)
            case AgendaSet():
                self._show_work()
            case Paused(is_paused=True) | Finished() if self._tree:
                self._tree.note_halt()
                self._board.post(nodes=self._tree.state, doing=None, facts=self._facts())

    def _on_tick(self, tick: Ticked, tree: LiveTree) -> None:
        if (now := time.monotonic()) >= self._next_reading or tick.root.status is not Status.RUNNING:
            self._next_reading = now + QUIET_PERIOD_S
            tree.read(tick.root)
            self._board.post(nodes=tree.state, robot_s=int(tick.robot_s), facts=self._facts())

    def _on_step(self, stepped: Stepped) -> None:
        event, step = stepped.event, stepped.event.step
        name = self._vocabulary.step(step.behavior, step.values)
        tone = "recovering" if stepped.is_recovery else event.kind
        self._next_reading = 0.0
        if event.kind == "failed" and self._tree:
            self._tree.note_failure(event.node.parent, str(event.failure))
        if event.kind in ("started", "waiting"):
            self._board.post(doing=wording.step_news(name, event.kind, event.reason))
        is_plain_to_see = tone == "started" or event.reason.endswith("has spoken")
        if not is_plain_to_see and (tone != "succeeded" or step.senses is None):
            self._chat.add("step", wording.step_news(name, tone, str(event.failure or event.reason)), tone)
        if step.behavior == PAINT and event.kind in _WALL_STATES:
            self._touched[step.args[0]] = _WALL_STATES[event.kind]
            self._show_work()

    def _show_work(self) -> None:
        self._board.post(work=work(self._mission.agenda, self._touched))

    def _facts(self) -> list[str]:
        return [*map(str, islice(self._mission.facts, MAX_FACTS))]
