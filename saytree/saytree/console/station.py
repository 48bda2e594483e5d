"""What operators do, as calls of one mission. Slow calls go to one thread, in order."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from saytree.console.board import Board
from saytree.console.chat import Chat
from saytree.console.chores import Chores
from saytree.console.offers import Offers
from saytree.console.past_runs import PastRuns, title_of
from saytree.console.phase import Phase
from saytree.console.robot.scene import Scene
from saytree.console.shift import Shift
from saytree.console.wording import sentence
from saytree.inbox import consent, urgent_order
from saytree.mission import Mission
from saytree.options import Options
from saytree.result import Reply
from saytree.runs.history import OF_ONE_SITTING, read_history
from saytree_behavior_lib.errors import Refusal, SaytreeError
from saytree_llm_planner.instruction import clean_instruction
from saytree_llm_planner.jobs.edits import Edit
from saytree_tree_engine.plan import Plan

CLOSING_S = 15.0
_MODELS = ("model", "base_url", "model_timeout_s", "vision_model", "vision_base_url")
_OF_THE_CONSOLE = (*_MODELS, "pace", "approve_amendments", *OF_ONE_SITTING)
"""The options that a resumed run takes from the console, in place of its own."""


class Station:
    """A method that cannot do what it is asked now raises Refusal. What comes of the rest appears in the chat."""

    def __init__(self, options: Options, board: Board, scene: Scene) -> None:
        self.options = replace(options, run_dir=None)
        self.runs = PastRuns(options)
        self.phase = Phase(board)
        self._board = board
        self._scene = scene
        self._chat = Chat(board)
        self._offers = Offers(self._chat)
        self._unanswered: set[Future[Reply]] = set()
        self.shift = self._new_shift(self.options)
        self._chores = Chores(self._chat)

    def start(self) -> None:
        self.shift.start(self._board, self._chat, self._scene)
        if self.shift.mission.job:
            self.propose()
        self._load_model()

    def say(self, text: str, ticket: str = "", edits: tuple[Edit, ...] = ()) -> None:
        """`ticket` is of the offer that the speaker sees, for a yes or a no. With `edits`, the words only name them."""
        words = clean_instruction(text)
        order, is_running = urgent_order(words), self.phase.running is not None
        if order:
            {"stop": self.stop, "pause": self.phase.pause, "resume": self.phase.resume}[order]()
        is_resting_job = self.shift.mission.job is not None and not is_running
        if order == "resume" and is_resting_job and not self._offers.is_open:
            self.propose()
        elif order and (order == "stop" or not is_running):
            self._chat.add("said", words)
            hint = " To start the plan, approve it." * self._offers.is_open
            self._chat.add("reply", "Stopping." if is_running else f"Nothing is running.{hint}")
        elif (is_yes := consent(words)) is not None and (ticket or self._offers.is_open or is_resting_job):
            self.answer(ticket, is_yes)
        elif is_running:
            self._say_to_run(words, edits)
        elif is_resting_job:
            self._consult(words, edits, self._offers.is_open)
        else:
            self.propose(words)

    def propose(self, words: str | None = None) -> None:
        """Offer a plan for the words, or for what is left."""
        self._think(words, partial(self._plan, words))

    def answer(self, ticket: str, is_approved: bool) -> None:
        self._offers.answer(ticket, is_approved)

    def stop(self) -> None:
        self.phase.stop()
        self._offers.withdraw("withdrawn")

    def inject(self, fault: str) -> None:
        if fault not in self._board.get("setup")["faults"] or self.phase.name == "starting":
            raise Refusal(f"This robot has no fault {fault!r} to inject.")
        self.shift.mission.platform.inject(fault)
        self._chat.add("step", f"Injected {fault}. It strikes at its next chance.", "injected")

    def open(self, options: Options, note: str) -> None:
        """Change to another robot, world or job."""
        self._change(partial(self._new_shift, options), note)

    def history(self) -> list[dict[str, Any]]:
        return self.runs.newest(at_rest=None if self.phase.running else self.shift.folder)

    def resume(self, folder: Path) -> None:
        """Offer the plan for what is left of a run."""
        history, is_present = read_history(folder), folder == self.shift.folder
        if is_present and self.shift.mission.job:
            self.propose()
            return
        if not any(run["name"] == folder.name and run["can_resume"] for run in self.history()):
            raise Refusal("That run is done or under way, or is another robot's, or the real robot has worked since.")
        changes = {name: getattr(self.options, name) for name in _OF_THE_CONSOLE}
        reopen = partial(Shift, partial(Mission.reopen, folder, **changes), self.phase, folder)
        self._change(reopen, f"Taking up the run where it ended: {title_of(history)}", is_locked=is_present)

    def close(self) -> None:
        """Leave the robot at rest."""
        self.stop()
        self._chores.end(CLOSING_S if self.phase.running else 0)
        self.shift.close()

    def _new_shift(self, options: Options) -> Shift:
        return Shift(partial(Mission, options), self.phase, None)

    def _change(self, make: Callable[[], Shift], note: str, *, is_locked: bool = False) -> None:
        """Bad files leave the present mission as it is, unless it holds a journal or a port that the new one needs."""

        def change() -> None:
            if must_go_first := is_locked or self.options.groot_port is not None:
                self.shift.close()
            try:
                shift = make()
            except SaytreeError:
                self.shift = self._new_shift(self.shift.mission.options) if must_go_first else self.shift
                raise
            if not must_go_first:
                self.shift.close()
            self.shift, self._unanswered = shift, set()
            shift.start(self._board, self._chat, self._scene)
            self._chat.add("reply", note)
            if shift.mission.job or shift.folder:
                self._plan(None, stops)

        stops = self.phase.stops
        self.phase.begin("starting")
        self._offers.withdraw("withdrawn")
        self._chores.put(change, self.phase.end)
        self._load_model()

    def _load_model(self) -> None:
        self._chores.put(lambda: self.shift.mission.prepare(), partial(self._board.post, working=None))

    def _think(self, words: str | None, work: Callable[[int], None]) -> None:
        """`work` is told how often Stop had been pressed, and makes the next offer."""
        stops = self.phase.stops
        self.phase.begin("planning")
        self._offers.withdraw("replaced")
        if words:
            self._chat.add("said", words)
        self._chores.put(partial(work, stops), self.phase.end)

    def _consult(self, words: str, edits: tuple[Edit, ...], must_offer: bool) -> None:
        """A job at rest answers at once, so that the plan that is approved already has the change."""

        def consult(stops: int) -> None:
            self.shift.start(self._board, self._chat, self._scene)
            reply = self.shift.mission.consult(words, edits=edits)
            if not self._tell(reply, lambda word: self._consult(word, (), must_offer)) and (must_offer or reply.diff):
                self._plan(None, stops)

        self._think(words, consult)

    def _plan(self, words: str | None, stops: int) -> None:
        """Without words, for the job or the reopened run."""
        shift, narrator = self.shift, self.shift.start(self._board, self._chat, self._scene)
        plan = shift.mission.plan(words)
        if plan.verdict.status == "rejected":
            raise SaytreeError(f"the tree is rejected: {plan.verdict}")

        def settle(is_approved: bool) -> None:
            if is_approved:
                if obstacle := shift.mission.platform.release():
                    raise Refusal(f"the robot may not move: {obstacle}")
                self.phase.begin("running", shift.mission, stops)
                self._chores.put(partial(self._run, plan, is_new=bool(words or not shift.folder)), self.phase.end)
            else:
                narrator.show(None)

        lines = shift.mission.read_back(plan)
        entry = self._chat.add("plan", "Plan", plan.verdict.status, lines=lines, words=words)
        narrator.show(plan.root)
        self._offers.make(entry, settle)
        if stops != self.phase.stops:
            self._offers.withdraw("withdrawn")

    def _run(self, plan: Plan, *, is_new: bool) -> None:
        try:
            result = self.shift.execute(plan, self.runs.new_folder() if is_new else None)
        finally:
            self._offers.withdraw("withdrawn")
        run = Path(result.run_dir).name if result.run_dir else None
        totals = {"robot_s": round(result.robot_s), "recoveries": result.recoveries}
        self._chat.add("result", sentence(result.message), result.status, run=run, **totals)

    def _say_to_run(self, words: str, edits: tuple[Edit, ...] = ()) -> None:
        if consent(words) and self._unanswered:  # it would be taken for a change that nobody has seen
            raise Refusal("I am still reading what was said. Wait for my reply, then say yes or no.")
        said = self._chat.add("said", words, is_waiting=True)
        # An approved plan may still be waiting for its thread, and then the words must wait for it.
        future = self.shift.mission.say(words, keep=self.phase.running is not None, edits=edits)
        self._unanswered.add(future)
        future.add_done_callback(partial(self._on_reply, said))

    def _on_reply(self, said: int, future: Future[Reply]) -> None:
        self._unanswered.discard(future)
        self._chat.change(said, is_waiting=False)
        # Only a job keeps its question open.
        if not self._tell(future.result(), self._say_to_run) and self.phase.running and not self.shift.mission.job:
            self._offers.withdraw("replaced")

    def _tell(self, reply: Reply, answer: Callable[[str], None]) -> bool:
        """Whether it is a change that waits for a yes or a no, which then goes to `answer`."""
        entry = self._chat.add("reply", sentence(reply.message), reply.status, diff=reply.diff)
        if is_offer := reply.status == "question" and bool(reply.diff):
            self._offers.make(entry, lambda is_approved: answer("Yes" if is_approved else "No"))
        return is_offer
