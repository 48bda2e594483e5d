"""Writes a mission's events to its journal, each before anything that depends on it."""

import json
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import Any

from platformdirs import user_state_path

from saytree.events import (
    AgendaSet,
    Compiled,
    Debugged,
    Event,
    Finished,
    Heard,
    Paused,
    Planned,
    Replied,
    Stepped,
    Ticked,
)
from saytree.groot.btlog import TreeLogger
from saytree.ledger import Totals
from saytree.options import Options
from saytree.runs.history import AGENDA, OF_ONE_SITTING, OPTIONS
from saytree.runs.journal import VERSION, Journal
from saytree_behavior_lib.errors import SaytreeError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Atom
from saytree_behavior_lib.library import Library
from saytree_tree_engine.task import Task
from saytree_tree_engine.task_json import task_to_json

STATE_FILE = "robot.json"
"""Beside the journal: where things were last seen and, for a simulated robot, its whole world."""
STATE_EVERY_S = 2.0


class Recorder:
    def __init__(
        self,
        options: Options,
        library: Library,
        facts: Callable[[], Facts],
        totals: Callable[[], Totals],
        robot_state: Callable[[], Mapping[str, Any]],
        on_fault: Callable[[str], None],
    ) -> None:
        """`on_fault` is told why something could not be written. It is kept, and written as soon as it can be."""
        self.journal: Journal | None = None
        self._options = options
        self._library = library
        self._trees: TreeLogger | None = None
        self._facts = facts
        self._totals = totals
        self._robot_state = robot_state
        self._on_fault = on_fault
        self._folder = Path(options.run_dir) if options.run_dir else None
        self._unwritten: deque[tuple[str, Mapping[str, Any]]] = deque()
        self._known: set[Atom] = set()
        self._task_left: Task | None = None
        self._state_saved_s, self._state = 0.0, ""
        self._lock = RLock()

    @property
    def is_named(self) -> bool:
        """Whether a folder was named for the run."""
        return self._folder is not None

    def move_to(self, folder: Path) -> None:
        """End this run. The next begins there."""
        self.close()
        self._folder = folder

    def begin(self, site: Mapping[str, Any] | None, heard: Sequence[Heard]) -> None:
        """Start a new run, unless one is open. A dry run is kept only where a folder is named.

        What was `heard` beforehand goes in the first record, so that no crash can leave the job without it.
        """
        options = self._options
        if self.journal or (options.dry_run and self._folder is None):
            for words in heard:
                self.record(words)
            return
        name = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        folder = self._folder or user_state_path("saytree") / "runs" / name
        self.go_on(Journal(folder, is_new=True, is_durable=not options.dry_run), ())
        stored = OPTIONS.dump_python(
            replace(options.with_absolute_paths(), run_dir=None, **OF_ONE_SITTING), mode="json"
        )
        self._append("run", {"version": VERSION, "options": stored, "site": site, "heard": [*map(asdict, heard)]})

    def go_on(self, journal: Journal, journalled: Iterable[Atom]) -> None:
        self.journal = journal
        self._known, self._state = set(journalled), ""
        self._trees = TreeLogger(journal.folder, self._library, self._on_fault)

    def record(self, event: Event) -> None:
        if self.journal is None or (trees := self._trees) is None:
            return
        if isinstance(event, Ticked | Debugged | Finished):
            trees.flush()
        match event:
            case Stepped():
                self._save_state(event.robot_s)
                # One wait for the disk serves a whole tick, unless something is about to move.
                may_move = event.event.kind == "started" and event.event.step.senses is None
                self._append("step", self._step_fields(event, trees) | self._news(), sync=may_move)
            case Compiled():
                trees.follow(event.root.tree)
            case Debugged():
                self._append("debug", asdict(event))
            case Ticked():
                self._write()
                if abs(event.robot_s - self._state_saved_s) > STATE_EVERY_S:
                    self._save_state(event.robot_s)
            case Planned():
                self._task_left = None
                self._append("plan", _plan_fields(event) | self._news())
            case AgendaSet():
                tree = {"xml": event.plan.xml.decode()} if event.plan else {}
                agenda = AGENDA.dump_python(event.agenda, mode="json")
                self._append("agenda", {"agenda": agenda, "answers": event.answers, **tree})
            case Heard():
                self._append("heard", asdict(event))
            case Replied():
                edits = [*map(str, event.edits)]
                self._append("reply", {"reply": asdict(event.reply), "answers": event.answers, "edits": edits})
            case Paused():
                self._append("pause", {"paused": event.is_paused})
            case Finished(result):
                self._append("finished", {"status": result.status, "message": result.message, "truth": result.truth})

    def close(self) -> None:
        with self._lock:
            self._write()
            if self.journal:
                self.journal.close()
            self._unwritten.clear()
            self.journal = None

    def _append(self, kind: str, fields: Mapping[str, Any], *, sync: bool = True) -> None:
        with self._lock:  # words arrive on another thread
            if self.journal:
                self._unwritten.append((kind, {**self._totals()._asdict(), **fields}))
                self._write(sync=sync)

    def _write(self, *, sync: bool = True) -> None:
        with self._lock:
            try:
                while self.journal and self._unwritten:
                    self.journal.append(*self._unwritten[0])
                    self._unwritten.popleft()
                if self.journal and sync:
                    self.journal.sync()
            except SaytreeError as error:
                self._on_fault(str(error))

    def _step_fields(self, stepped: Stepped, trees: TreeLogger) -> dict[str, Any]:
        event, step = stepped.event, stepped.event.step
        fields = {
            "event": event.kind,
            "behavior": step.behavior,
            "args": step.args,
            "ports": step.values,
            "speed": stepped.speed,
            "recovery": stepped.is_recovery,
            "reason": str(event.failure or event.reason) or None,
            "cause": event.failure and event.failure.cause,
            "request": stepped.request,
            "position": stepped.position,
            "node": trees.place_of(event.node.parent),
        }
        if stepped.task_left and stepped.task_left != self._task_left:
            fields["task_left"] = task_to_json(stepped.task_left)
        self._task_left = stepped.task_left
        return {name: value for name, value in fields.items() if value is not None}

    def _news(self) -> dict[str, Any]:
        before, self._known = self._known, set(self._facts())
        changes = {"forgotten": before - self._known, "learnt": self._known - before}
        return {name: sorted(map(str, facts)) for name, facts in changes.items() if facts}

    def _save_state(self, robot_s: float) -> None:
        self._state_saved_s = robot_s
        if self.journal is None or self._options.dry_run:
            return
        if (state := json.dumps({"version": VERSION, **self._robot_state()})) != self._state:
            partial = self.journal.folder / f"{STATE_FILE}.partial"
            try:
                partial.write_text(state, "utf-8")
                partial.replace(self.journal.folder / STATE_FILE)
                self._state = state
            except OSError as error:
                self._on_fault(f"{self.journal.folder}: cannot write {STATE_FILE}: {error.strerror}")


def _plan_fields(event: Planned) -> dict[str, Any]:
    plan = event.plan
    return {
        "read_back": event.read_back,
        "cause": event.cause,
        "approved_by": event.approved_by,
        "is_job": event.is_job,
        "continues": event.continues,
        "instruction": event.instruction,
        "answers": event.answers,
        "joined": event.joined and {"xml": event.joined.xml.decode("latin-1"), "is_first": event.joined.is_first},
        # Latin-1 maps bytes to text one for one, whatever encoding the tree itself declares.
        "xml": plan.xml.decode("latin-1"),
        "goal": None if plan.goal is None else str(plan.goal),
        "task": task_to_json(plan.task) if plan.task and not event.is_job else None,
    }
