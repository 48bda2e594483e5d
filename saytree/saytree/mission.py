"""One robot in one world: give it instructions, goals, trees or its job, one after another."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from threading import Lock, RLock
from typing import Any, Self

from saytree.amending.hearing import Hearing
from saytree.amending.plan_run import PlanRun, Setting
from saytree.approval import Approver, approved_by
from saytree.controls import Controls
from saytree.embodiment import Embodiment
from saytree.events import Finished, Listener, Planned, Working
from saytree.inbox import Inbox
from saytree.jobs.agenda import Agenda
from saytree.jobs.job_mission import JobMission
from saytree.ledger import Ledger, Totals
from saytree.loading import load_job_and_domain
from saytree.options import Options
from saytree.planning import Planning
from saytree.platforms import Platform, open_platform
from saytree.read_back import Reader
from saytree.result import STOPPED, Reply, Result
from saytree.runs.history import History, read_history
from saytree.runs.journal import Journal
from saytree.runs.recorder import Recorder
from saytree.runs.resuming import known_facts, plan_left, saved_state, site_of
from saytree.sight import Sight
from saytree.stream import Stream
from saytree.understanding import Planner, Understanding
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.scene import Scene
from saytree_llm_planner.instruction import clean_instruction
from saytree_llm_planner.jobs.edits import Edit
from saytree_llm_planner.model import ModelError
from saytree_tree_engine.plan import Plan, plan_task, plan_tree
from saytree_tree_engine.task import Achieve, Task

Answerer = Callable[[str], str | None]
"""Shown the planner's question, gives a person's answer, or None if there is none."""


class Mission:
    """The model and the robot start when they are first needed. Close the mission, or use it in `with`."""

    def __init__(
        self,
        options: Options | None = None,
        listener: Listener | None = None,
        platform: Platform | None = None,
        planner: Planner | None = None,
    ) -> None:
        """`platform` is a robot that the caller has already connected, and `planner` turns words into a plan. Each
        takes the place of the one that the options name."""
        self.options = options = options or Options()
        self.job, self.domain = load_job_and_domain(options)
        self._body = body = Embodiment(self.domain, platform, self._start_robot)
        self._controls = controls = Controls()
        self._busy, self._speaking = Lock(), RLock()
        self._history: History | None = None
        self._continuation: Plan | None = None
        self._ledger = ledger = Ledger(
            lambda: self._planning.model_calls, lambda: self._job.dialogue_s if self._job else 0.0
        )
        library = self.domain.library
        self._recorder = Recorder(options, library, lambda: self.facts, ledger.totals, body.state, controls.fail)
        self._stream = Stream(options, lambda: body.platform, ledger, self._recorder, listener)
        self._emit = emit = self._stream.emit
        self._planning = Planning(options, self.domain, emit)
        self._words = words = Understanding(self._planning, ledger, planner)
        self._sight = Sight(options, emit)
        self._reader = reader = Reader(self.domain)
        self._setting = Setting(self.domain, options, reader, words.plan, Inbox(controls, words.load), controls, emit)
        self._hearing = Hearing(self._setting)
        self.start_over(self.domain.starting_facts())
        self._closing = ExitStack()
        for close in (body.close, self._recorder.close, self._sight.close, self._planning.close):
            self._closing.callback(close)
        if options.groot_port is not None:
            self._closing.callback(self._stream.serve_groot(options.groot_port, library, controls))

    @classmethod
    def reopen(
        cls,
        run_dir: str | Path,
        listener: Listener | None = None,
        platform: Platform | None = None,
        planner: Planner | None = None,
        **changes: Any,
    ) -> Self:
        """Take up a run where its journal ends; `run()` then carries it on. `changes` replace its stored options."""
        with ExitStack() as undo:
            journal = undo.enter_context(closing(Journal(Path(run_dir), is_new=False)))
            history = read_history(Path(run_dir))
            mission = cls(replace(history.options, **changes), listener, platform, planner)
            undo.callback(mission.close)
            mission._take_up(history, journal)
            undo.pop_all()
        return mission

    @property
    def platform(self) -> Platform:
        return self._body.platform

    @property
    def scene(self) -> Scene:
        """Where the robot believes things are."""
        return self._body.scene

    @property
    def agenda(self) -> Agenda | None:
        """The job's walls and rules, once its documents have been read."""
        return self._job.agenda if self._job else None

    def start_over(self, facts: Facts) -> None:
        """Forget all that has happened, and believe these facts. Nothing moves."""
        self.facts = facts
        """What the robot believes now."""
        self._body.scene, self._stream.speed = Scene(), 1.0
        self._hearing.end()
        self._planning.forget()
        self._job: JobMission | None = None
        if job := self.job:
            self._job = JobMission(job, self.domain, self.options, self._planning, self._controls, self._emit)

    @property
    def model_outages(self) -> int:
        """How many requests the model's server has not answered."""
        return self._planning.model_outages

    def begin_run(self, folder: str | Path) -> None:
        """Journal the next plan as a run of its own, in this folder. The robot and what it believes carry on."""
        self._recorder.move_to(Path(folder))
        self._ledger.begin_run()
        self._history = self._continuation = None

    def prepare(self) -> None:
        """Fetch and load the model now, so that the first words are answered quickly."""
        if self._job:
            self._job.prepare(self.facts)
            self._planning.amendment_reader()
        else:
            self._words.load()

    def plan(self, instruction: str | None = None, *, goal: str | None = None, tree: str | Path | None = None) -> Plan:
        """A tree and its verdict: from words, a goal formula, or a tree file with or without a goal. Nothing moves.

        With none of them, it is for what is left of the job or of a reopened run.
        Raises Refusal, Question, ModelError or InputError.
        """
        if instruction is not None:
            if goal is not None or tree is not None:
                raise InputError("an instruction goes with neither a goal nor a tree")
            words = clean_instruction(instruction)
            self._words.load()
            self._emit(Working("Planning", None))
            return self._words.plan(words, self.facts)
        formula = None if goal is None else self.domain.formula(goal, "the goal")
        history, recovery = self._history, self.options.recovery
        if self._job and (goal, tree) == (None, None) and not (history and history.plan and not history.plan["is_job"]):
            self._job.prepare(self.facts)
            with self._ledger.planning():
                return self._job.make_plan(self.facts)
        with self._ledger.planning():
            if tree is not None:
                return plan_tree(self.domain, self.facts, read_bytes(Path(tree)), Path(tree), formula)
            if formula is not None:
                return plan_task(self.domain, self.facts, Task((Achieve(formula),)), recovery=recovery)
            if history:
                self._continuation = plan_left(history, self.domain, self.facts, recovery=recovery)
                return self._continuation
        raise InputError("give an instruction, a goal, a tree or a job")

    def read_back(self, plan: Plan) -> tuple[str, ...]:
        """The plan in plain words."""
        job = self._job_of(plan)
        return job.read_back if job else self._reader.read_back(plan)

    def execute(self, plan: Plan, approve: Approver | None = None) -> Result:
        """Run a plan made since the robot last acted. A rejected tree never runs."""
        if not self._busy.acquire(blocking=False):
            return Result("refused", "the robot is busy with another plan")
        try:
            return self._finish(self._execute(plan, approve))
        finally:
            with self._speaking:
                self._end_sitting()
                self._busy.release()

    def run(
        self,
        instruction: str | None = None,
        *,
        goal: str | None = None,
        tree: str | Path | None = None,
        approve: Approver | None = None,
        answer: Answerer | None = None,
    ) -> Result:
        """`plan`, then `execute`. Bad input raises InputError; every other outcome is in the result."""
        history = self._history if (instruction, goal, tree) == (None, None, None) else None
        if history and history.result.status == "succeeded" and not (self._job or self._hearing).is_spoken_to:
            self._hearing.end()
            return history.whole_result()
        before = self._ledger.totals()
        if self._recorder.is_named and self._job and (instruction, goal, tree) == (None, None, None):
            self._begin_journal()  # a job can be resumed even from before its first plan
        if instruction is not None:
            clean_instruction(instruction)  # so that bad words start no model
            self._words.warm_up()
        _ = self.platform  # so that a bad world or fault is reported before the model is waited for
        try:
            result = self.execute(self._plan_with_answers(instruction, goal, tree, answer), approve)
        except (Refusal, Question, ModelError) as error:
            if self._busy.locked():  # the controls and the journal are those of the plan under way
                return Result.of_error(error)
            self._end_sitting()
            result = self._finish(Result.of_error(error))
        if history:
            self._history = read_history(history.folder)
            return replace(self._history.whole_result(), status=result.status, message=result.message)
        spent = self._ledger.totals().less(before)
        return replace(result, plan_s=spent.plan_s, model_calls=spent.model_calls)

    def say(
        self, text: str, *, after: str | None = None, keep: bool = True, edits: tuple[Edit, ...] = ()
    ) -> Future[Reply]:
        """Speak to the job, or else to the plan, from any thread: now, or once the formula `after` holds.

        What is said while nothing runs is kept for the next run. Without `keep` it is refused.
        For a job, `edits` are what the words mean, so that the model is not asked.
        """
        if edits and not self._job:
            raise InputError("only a job takes edits; give one with --job")
        with self._speaking:
            is_running = self._busy.locked()
            if self._job and (keep or is_running):
                return self._job.say(text, after, edits, is_running=is_running)
            if keep or is_running:
                return self._hearing.say(text, after)
        refusal: Future[Reply] = Future()
        refusal.set_result(Reply(text, "refused", "Nothing is running."))
        return refusal

    def consult(self, text: str, *, edits: tuple[Edit, ...] = ()) -> Reply:
        """Ask or amend a job that is not running, and wait for the reply. After a change, plan again."""
        if not self._job:
            raise InputError("only a job can be consulted; give one with --job")
        if self._busy.locked():
            raise Refusal("the job is running; speak to it with `say`")
        return self._job.consult(text, edits, self.facts, is_hardware=self.platform.is_hardware)

    def stop(self) -> None:
        """Bring the robot to rest and cancel the run under way, or about to start. Safe from any thread or signal."""
        self._controls.stopped = True
        self._body.interrupt()

    def pause(self) -> None:
        """Bring the robot to rest until `resume`, which starts the interrupted behavior afresh."""
        self._controls.paused = True

    def resume(self) -> None:
        self._controls.paused = False

    def close(self) -> None:
        self._hearing.end()
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start_robot(self) -> Platform:
        if not self.options.dry_run:
            self._emit(Working("Starting the robot", None))
        return open_platform(self.options, self.domain)

    def _plan_with_answers(
        self, instruction: str | None, goal: str | None, tree: str | Path | None, answer: Answerer | None
    ) -> Plan:
        while True:
            try:
                return self.plan(instruction, goal=goal, tree=tree)
            except Question as question:
                if not (instruction := instruction and answer and answer(str(question))):
                    raise

    def _execute(self, plan: Plan, approve: Approver | None) -> Result:
        if plan.premises != frozenset(self.facts):
            return Result("refused", "the facts have changed since this plan was verified; plan again")
        if plan.verdict.status == "rejected":
            return Result("failed", f"the tree is rejected: {plan.verdict}")
        job = self._job_of(plan)
        if job and job.is_outdated:
            return Result("refused", "the job has been amended since this plan was made; plan again")
        if self._job and self._job.has_rules and not job:
            return Result("refused", "the job's standing rules are in force, and only the job keeps them; amend it")
        platform, read_back = self.platform, self.read_back(plan)
        try:
            approver = approved_by(plan, read_back, approve, is_hardware=platform.is_hardware)
        except Question as question:
            return Result.of_error(question)
        settings = self._history.settings.values() if self._history and plan is self._continuation else ()
        limits = [self.domain.checked_step(*call) for call in settings]
        platform = self._sight.equip(platform, plan)
        self._begin_journal()
        planned = Planned(plan, read_back, "", approver, bool(job))
        words = self._words.words_of(plan)
        self._emit(replace(planned, continues=plan is self._continuation and plan.task is None, instruction=words))
        context = self._body.context(platform, self.facts, self._controls.fail)
        if job:
            return job.run(context, is_hardware=platform.is_hardware)
        return PlanRun(self._setting, plan, context, self._stream.speed, is_hardware=platform.is_hardware).run(limits)

    def _job_of(self, plan: Plan) -> JobMission | None:
        return self._job if self._job and plan is self._job.plan else None

    def _finish(self, result: Result) -> Result:
        if self._recorder.is_named:
            self._recorder.begin(site_of(self.job, self.domain), self._job.take_unjournalled() if self._job else [])
        if self._controls.fault and result.status == "canceled":
            result = replace(result, status="failed", message=result.message.replace(STOPPED, self._controls.fault, 1))
        journal = self._recorder.journal
        result = replace(result, truth=self.platform.truth(), run_dir=str(journal.folder) if journal else None)
        self._ledger.end_plan(result.robot_s)
        self._emit(Finished(result))
        return result

    def _end_sitting(self) -> None:
        self._hearing.end()
        self._controls.clear()

    def _begin_journal(self) -> None:
        with self._speaking:
            heard = self._job.take_unjournalled() if self._job else self._hearing.begin()
            self._recorder.begin(site_of(self.job, self.domain), heard)

    def _take_up(self, history: History, journal: Journal) -> None:
        self.start_over(known_facts(history, self.job, self.domain))
        self._history, earlier = history, history.result
        self._ledger.go_on_from(Totals(earlier.robot_s, earlier.model_calls, earlier.plan_s))
        self._body.take_up(saved_state(history))
        if self._job:
            self._job.take_up(history, self.facts)
        else:
            self._hearing.take_up(history)
        self._recorder.go_on(journal, self.facts if history.plan else ())
