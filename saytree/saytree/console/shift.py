"""One mission as the console holds it: with its pictures, and the folder of its present run."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from saytree.console.board import Board
from saytree.console.chat import Chat
from saytree.console.narrator import Narrator
from saytree.console.phase import Phase
from saytree.console.robot.scene import Scene
from saytree.console.robot.watch import Watch
from saytree.events import Event, Finished, Listener, Paused
from saytree.mission import Mission
from saytree.result import Result
from saytree_behavior_lib.extras import install_command, missing_modules
from saytree_llm_planner.examples import example_sentences
from saytree_tree_engine.plan import Plan

JOB_EXAMPLES = ("Skip location {}", "Drive at half speed", "Keep 2 m away from workers", "What is left?")


class Shift:
    """Making one only reads files. The robot is not touched until `start`."""

    def __init__(self, open_mission: Callable[[Listener], Mission], phase: Phase, folder: Path | None) -> None:
        self.folder = folder
        self.narrator: Narrator | None = None
        self._phase = phase
        self._watch: Watch | None = None
        self.mission = open_mission(self._listen)

    def start(self, board: Board, chat: Chat, scene: Scene) -> Narrator:
        """Harmless once it has started, and may be tried again if the robot did not answer."""
        if self.narrator is None:
            board.post(work=None)
            self._watch = Watch(self.mission, board, scene)
            self.narrator = Narrator(self.mission, board, chat)
            board.post(setup=self._setup(has_camera=self._watch.has_camera))
        return self.narrator

    def execute(self, plan: Plan, new_folder: Path | None) -> Result:
        """For a plan that a person has approved. Without `new_folder` it carries the present run on."""
        if new_folder:
            self.mission.begin_run(new_folder)
            self.folder = new_folder
        return self.mission.execute(plan, lambda read_back: True)

    def close(self) -> None:
        if self._watch:
            self._watch.close()
        self._watch = self.narrator = None
        self.mission.close()

    def _listen(self, event: Event) -> None:
        if narrator := self.narrator:
            narrator.listen(event)
        if isinstance(event, Paused):
            self._phase.note_pause(event.is_paused)
        elif isinstance(event, Finished):
            self._phase.let_go()

    def _setup(self, *, has_camera: bool) -> dict[str, Any]:
        mission, options, job = self.mission, self.mission.options, self.mission.job
        examples = (
            [each.format(job.locations[-1].number) for each in JOB_EXAMPLES]
            if job
            else example_sentences(mission.domain)
        )
        return {
            "robot": Path(options.robot_name).stem,
            "place": ", ".join(room.title for room in job.rooms) if job else mission.domain.world.file.path.stem,
            "mode": "real robot" if mission.platform.is_hardware else "dry run" if options.dry_run else "simulated",
            "can_restart": options.is_simulated,
            "is_job": job is not None,
            "has_camera": has_camera,
            "faults": mission.platform.faults,
            "examples": examples,
            "missing": {extra: install_command(extra) for extra in ("bim", "voice") if missing_modules(extra)},
        }
