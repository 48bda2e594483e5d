"""One robot in one world: give it instructions, goals, trees or its job, one after another."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, Self

from saytree.controls import Controls
from saytree.events import Event, Finished, Listener, Planned, Stepped, Working
from saytree.execution import Execution
from saytree.jobs.job_mission import JobMission
from saytree.loading import load_job_and_domain
from saytree.options import Options
from saytree.planning import Planning
from saytree.platforms import Platform, open_platform
from saytree.read_back import Reader
from saytree.result import Reply, Result
from saytree.runs.history import History, read_history
from saytree.runs.journal import Journal
from saytree.runs.recorder import Recorder
from saytree.runs.resuming import known_facts, plan_left, saved_state, site_of
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Handle
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.scene import Scene
from saytree_llm_planner.instruction import clean_instruction
from saytree_llm_planner.model import ModelError
from saytree_tree_engine.plan import Plan, plan_task, plan_tree
from saytree_tree_engine.task import Achieve, Task

Approver = Callable[[tuple[str, ...]], bool]
"""Shown a plan's read-back, says whether a person approves it. Asked on hardware, and of any unproven tree."""


class Mission:
    """The model and the robot start when they are first needed. Close the mission, or use it in `with`."""

    def __init__(
        self, options: Options | None = None, listener: Listener | None = None, platform: Platform | None = None
    ) -> None:
        """`platform` is a robot that the caller has already connected, in place of the one that the options name."""
        self.options = options = options or Options()
        self.job, self.domain = load_job_and_domain(options)
        self._listener = listener
        self._platform = platform
        self._planning = Planning(options, self.domain, self._emit)
        self._reader = Reader(self.domain)
        self._controls = Controls()
        self._busy = Lock()
        self._stopping: list[Handle[Any]] = []
        self._recorder = Recorder(options, lambda: self.facts, self._totals, self._robot_state)
        self._history: History | None = None
        self._continuation: Plan | None = None
        self._earlier = Result("unfinished")
        self._plan_s = self._robot_s = 0.0
        self.start_over(self.domain.starting_facts())

    @classmethod
    def reopen(cls, run_dir: str | Path, listener: Listener | None = None, **changes: Any) -> Self:
        """Take up a run where its journal ends; `run()` then carries it on. `changes` replace its stored options."""
        journal = Journal(Path(run_dir), is_new=False)
        try:
            history = read_history(Path(run_dir))
            mission = cls(replace(history.options, **changes), listener)
            mission._take_up(history, journal)
        except BaseException:
            journal.close()
            raise
        return mission

    @property
    def platform(self) -> Platform:
        if self._platform is None:
            if not self.options.dry_run:
                self._emit(Working("Starting the robot", None))
            self._platform = open_platform(self.options, self.domain)
            if self._history and (world := saved_state(self._history).get("world")):
                self._platform.restore(world)
        return self._platform

    @property
    def scene(self) -> Scene:
        """Where the robot believes things are."""
        return self._scene

    def start_over(self, facts: Facts) -> None:
        """Forget all that has happened, and believe these facts. Nothing moves."""
        self.facts = facts
        """What the robot believes now."""
        self._scene, self._speed = Scene(), 1.0
        self._job_mission: JobMission | None = None
        if job := self.job:
            self._job_mission = JobMission(job, self.domain, self.options, self._planning, self._controls, self._emit)

    def prepare(self) -> None:
        """Fetch and load the model now, so that the first words are answered quickly."""
        if self._job_mission:
            self._job_mission.prepare(self.facts)
            self._planning.amendment_reader()
        else:
            self._planning.planner()

    def plan(self, instruction: str | None = None, *, goal: str | None = None, tree: str | Path | None = None) -> Plan:
        """A tree and its verdict: from words, a goal formula, or a tree file with or without a goal. Nothing moves.

        With none of them, it is for what is left of the job or of a reopened run.
        Raises Refusal, Question, ModelError or InputError.
        """
        recovery = self.options.recovery
        if instruction is not None:
            if goal is not None or tree is not None:
                raise InputError("an instruction goes with neither a goal nor a tree")
            words = clean_instruction(instruction)
            planner = self._planning.planner()
            self._emit(Working("Planning", None))
            return self._timed(lambda: planner.plan(words, self.facts))
        formula = None if goal is None else self.domain.formula(goal, "the goal")
        if tree is not None:
            return self._timed(lambda: plan_tree(self.domain, self.facts, read_bytes(Path(tree)), str(tree), formula))
        if formula is not None:
            return self._timed(lambda: plan_task(self.domain, self.facts, Task((Achieve(formula),)), recovery=recovery))
        job, history = self._job_mission, self._history
        if job and not (history and history.plan and not history.plan["is_job"]):
            job.prepare(self.facts)
            return self._timed(lambda: job.make_plan(self.facts))
        if history:
            self._continuation = self._timed(lambda: plan_left(history, self.domain, self.facts, recovery=recovery))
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
            self._controls.clear()
            self._busy.release()

    def run(
        self,
        instruction: str | None = None,
        *,
        goal: str | None = None,
        tree: str | Path | None = None,
        approve: Approver | None = None,
    ) -> Result:
        """`plan`, then `execute`. Bad input raises InputError; every other outcome is in the result."""
        history = self._history if (instruction, goal, tree) == (None, None, None) else None
        is_spoken_to = self._job_mission and self._job_mission.is_spoken_to
        if history and history.result.status == "succeeded" and not is_spoken_to:
            return history.whole_result()
        before = self._totals()
        if self.options.run_dir and self._job_mission:
            self._begin_journal()  # a job can be resumed even from before its first plan
        _ = self.platform  # so that a bad world or fault is reported before the model loads
        try:
            result = self.execute(self.plan(instruction, goal=goal, tree=tree), approve)
        except (Refusal, Question, ModelError) as error:
            self._controls.clear()
            result = self._finish(Result.of_error(error))
        if history:
            self._history = read_history(history.folder)
            return self._history.whole_result()
        spent = {name: total - before[name] for name, total in self._totals().items()}
        return replace(result, plan_s=spent["plan_s"], model_calls=int(spent["model_calls"]))

    def say(self, text: str, *, after: str | None = None) -> Future[Reply]:
        """Speak to the job, from any thread, before or while it runs: now, or once the formula `after` holds."""
        if self._job_mission is None:
            raise InputError("there is no job to speak to; give one with --job")
        return self._job_mission.say(text, after)

    def stop(self) -> None:
        """Bring the robot to rest and cancel the run under way, or about to start. Safe from any thread or signal."""
        self._controls.stopped = True

    def pause(self) -> None:
        """Bring the robot to rest until `resume`, which starts the interrupted behavior afresh."""
        self._controls.paused = True

    def resume(self) -> None:
        self._controls.paused = False

    def close(self) -> None:
        self._planning.close()
        self._recorder.close()
        if self._platform:
            self._platform.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _execute(self, plan: Plan, approve: Approver | None) -> Result:
        if plan.premises != frozenset(self.facts):
            return Result("refused", "the facts have changed since this plan was verified; plan again")
        if plan.verdict.status == "rejected":
            return Result("failed", f"the tree is rejected: {plan.verdict}")
        job = self._job_of(plan)
        if self._job_mission and self._job_mission.has_rules and not job:
            return Result("refused", "the job's standing rules are in force, and only the job keeps them; amend it")
        platform, read_back, is_proven = self.platform, self.read_back(plan), plan.verdict.status == "proven"
        needs_person = platform.is_hardware or not is_proven
        if needs_person and not (approve and approve(read_back)):
            why = "this is a real robot" if is_proven else f"the tree is unproven ({plan.verdict})"
            return Result("question", f"{why}, so a person must approve the plan: {' '.join(read_back)}")
        continues = plan is self._continuation and plan.task is None
        self._begin_journal()
        self._emit(Planned(plan, read_back, "", "a person" if needs_person else "the verifier", bool(job), continues))
        robot, clock = platform.robot, platform.clock
        context = Context(self.domain.world, self.facts, clock, robot, self._scene, stopping=self._stopping)
        if job:
            return job.run(context, is_hardware=platform.is_hardware)
        execution = Execution(self.domain, context, self._emit, self._controls, self._speed)
        return execution.run(plan, self._announce_replan if self.options.recovery else None)

    def _job_of(self, plan: Plan) -> JobMission | None:
        return self._job_mission if self._job_mission and plan is self._job_mission.plan else None

    def _announce_replan(self, plan: Plan, cause: str) -> None:
        self._emit(Planned(plan, self.read_back(plan), cause))

    def _finish(self, result: Result) -> Result:
        if self.options.run_dir:
            self._begin_journal()
        journal = self._recorder.journal
        result = replace(result, truth=self.platform.truth(), run_dir=str(journal.folder) if journal else None)
        self._earlier = replace(self._earlier, robot_s=self._earlier.robot_s + result.robot_s)
        self._robot_s = 0.0
        self._emit(Finished(result))
        return result

    def _begin_journal(self) -> None:
        heard = self._job_mission.take_unjournalled() if self._job_mission else []
        self._recorder.begin(site_of(self.job, self.domain), heard)

    def _take_up(self, history: History, journal: Journal) -> None:
        self.start_over(known_facts(history, self.job, self.domain))
        self._history, self._earlier = history, history.result
        if scene := saved_state(history).get("scene"):
            self._scene = Scene.from_json(scene)
        if self._job_mission:
            self._job_mission.take_up(history, self.facts)
        self._recorder.go_on(journal, self.facts if history.plan else ())

    def _emit(self, event: Event) -> None:
        self._robot_s = getattr(event, "robot_s", self._robot_s)
        if isinstance(event, Stepped):
            self._speed = event.speed
        self._recorder.record(event)
        if self._listener:
            self._listener(event)

    def _timed(self, make_plan: Callable[[], Plan]) -> Plan:
        started = time.perf_counter()
        try:
            return make_plan()
        finally:
            self._plan_s += time.perf_counter() - started

    def _totals(self) -> dict[str, float]:
        """Over the whole run, earlier sittings included."""
        dialogue_s = self._job_mission.dialogue_s if self._job_mission else 0.0
        return {
            "robot_s": round(self._earlier.robot_s + self._robot_s, 3),
            "model_calls": self._earlier.model_calls + self._planning.model_calls,
            "plan_s": self._earlier.plan_s + self._plan_s + dialogue_s,
        }

    def _robot_state(self) -> dict[str, Any]:
        return {"scene": self._scene.as_json(), "world": self.platform.snapshot()}
