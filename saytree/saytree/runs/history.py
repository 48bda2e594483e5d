"""A run as its journal tells it: what was done, and what is left."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from saytree.events import Joined
from saytree.jobs.agenda import PAINT, SET_ARM_SPEED, SET_SPEED, Agenda
from saytree.options import Options
from saytree.result import Reply, Result, StepRecord
from saytree.runs.journal import VERSION, Record, read_records
from saytree.runs.records import check_record
from saytree_behavior_lib.documents import first_problem
from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_behavior_lib.formula import Atom
from saytree_llm_planner.jobs.amendments import Exchange
from saytree_llm_planner.jobs.edits import is_change, parse_edit

AGENDA = TypeAdapter(Agenda)
OPTIONS = TypeAdapter(Options)
OF_ONE_SITTING: dict[str, Any] = {"record": None, "groot_port": None, "groot_force": False}
"""Options that a resumed run does not inherit."""


@dataclass
class History:
    folder: Path
    header: Record = field(default_factory=dict)
    result: Result = field(default_factory=lambda: Result("unfinished"))
    """Without `steps` and `replies`, which grow in the lists below."""
    steps: list[StepRecord] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    facts: dict[str, None] = field(default_factory=dict)
    settings: dict[str, Atom] = field(default_factory=dict)
    """The last call of each behavior that sets a speed."""
    plan: Record | None = None
    task_left: Any = None
    cuts: list[Any] = field(default_factory=list)
    """For a tree that was not synthesized: in order, each place where it was left, with whether that leaf was done, and
    each tree that was joined to it."""
    agenda: Agenda | None = None
    unanswered: dict[int, Record] = field(default_factory=dict)
    last_exchange: Exchange | None = None
    unfinished_step: Atom | None = None
    timeline: list[Record] = field(default_factory=list)
    _cut_is_new: bool = True
    _too_late: set[int] = field(default_factory=set)
    """Words that outlived their plan. A resume hears them again; any other plan leaves them behind."""

    @property
    def options(self) -> Options:
        try:
            return OPTIONS.validate_python(self.header["options"] | OF_ONE_SITTING)
        except ValidationError as error:
            raise InputError(f"the run's options are damaged: {first_problem(error)[0]}", str(self.folder)) from error

    @property
    def half_painted(self) -> str | None:
        step = self.unfinished_step
        return step.args[0] if step and step.name == PAINT else None

    def whole_result(self) -> Result:
        return replace(self.result, steps=tuple(self.steps), replies=tuple(self.replies), run_dir=str(self.folder))

    def _take(self, record: Record) -> None:
        kind = record["type"]
        self.timeline.append(record)
        totals = {name: record[name] for name in ("robot_s", "model_calls", "plan_s") if name in record}
        self.result = replace(self.result, **totals)
        for fact in record.get("forgotten", ()):
            self.facts.pop(fact, None)
        self.facts |= dict.fromkeys(record.get("learnt", ()))
        if kind == "step":
            self._take_step(record)
        elif kind == "plan":
            self._take_plan(record)
        elif kind == "agenda":
            self.agenda = AGENDA.validate_python(record["agenda"])
            self.unanswered.pop(record["answers"], None)
        elif kind in ("run", "heard"):
            self.unanswered |= {words["id"]: words for words in record.get("heard", [record])}
            self._too_late.discard(record.get("id"))
        elif kind == "reply":
            self._take_reply(record)
        elif kind == "finished":
            self.result = replace(
                self.result, status=record["status"], message=record["message"], truth=record["truth"]
            )

    def _take_plan(self, record: Record) -> None:
        self.result = replace(self.result, status="unfinished", message="", truth=None)
        self._cut_is_new = True
        if not (record["continues"] and self.plan):
            self.plan, self.task_left, self.cuts = record, record["task"], []
        if joined := record.get("joined"):
            self.plan = self.plan | {"goal": record["goal"]}
            self.cuts.append(Joined(joined["xml"].encode("latin-1"), joined["is_first"]))
        if not record["is_job"]:
            for number in (record.get("answers"), *self._too_late):
                self.unanswered.pop(number or 0, None)
            self._too_late.clear()

    def _take_step(self, record: Record) -> None:
        call, kind = Atom(record["behavior"], tuple(record["args"])), record["event"]
        self.task_left = record.get("task_left", self.task_left)
        if "position" in record:
            self.cuts[len(self.cuts) - (not self._cut_is_new) :] = [(record["position"], kind == "succeeded")]
            self._cut_is_new = False
        if kind == "started" and call.name not in (SET_SPEED, SET_ARM_SPEED):
            self.unfinished_step = call
        if record["recovery"]:
            self.result = replace(self.result, recoveries=self.result.recoveries + 1)
        if kind != "succeeded":
            return
        self.steps.append(StepRecord(call.name, record["ports"], record["speed"]))
        self.unfinished_step = None if call == self.unfinished_step else self.unfinished_step
        if call.name in (SET_SPEED, SET_ARM_SPEED):
            self.settings[call.name] = call
        if self.agenda and self.plan and self.plan["is_job"]:
            self.agenda = self.agenda.after(call)

    def _take_reply(self, record: Record) -> None:
        reply = Reply(**record["reply"] | {"diff": tuple(record["reply"]["diff"])})
        self.replies.append(reply)
        if reply.status == "canceled":
            self._too_late.add(record["answers"])
        else:
            self.unanswered.pop(record["answers"], None)
        if is_change(edits := tuple(map(parse_edit, record["edits"]))):
            self.last_exchange = (reply.said, edits)


def read_history(folder: Path) -> History:
    history = History(folder)
    for where, record in read_records(folder):
        if not history.header:
            if record.get("type") != "run" or record.get("version") != VERSION:
                found = record.get("version", "none")
                raise InputError(f"a journal of version {found}; this saytree reads version {VERSION}", where)
            history.header = record
        try:
            check_record(record)
            history._take(record)
        except ValidationError as error:
            raise InputError(f"a damaged record: {first_problem(error)[0]}", where) from error
        except (TypeError, ValueError, IndexError, SaytreeError) as error:
            raise InputError(f"a damaged record: {error}", where) from error
    if not history.header:
        raise InputError("holds no run: it ended before anything was written, so nothing has moved", str(folder))
    return history
