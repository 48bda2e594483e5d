"""The six tasks of Wang et al.'s Table IV, and harder ones, with every run judged by the simulator's truth.

python benchmarks/manipulation.py
python benchmarks/manipulation.py pick_fr pick_fr_control --seeds 10 --results picks.jsonl
"""

import argparse
import gc
import json
import math
import random
import tempfile
import time
from dataclasses import asdict, dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from statistics import mean

import numpy as np
import yaml
from rich.console import Console
from rich.progress import track
from rich.table import Table

from saytree import Mission, Options
from saytree.events import Event, Stepped
from saytree.platforms import Platform
from saytree_behavior_lib.capabilities import View
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.library import stock_library
from saytree_behavior_lib.world import World
from saytree_simulation.simulator import FAULTS, Simulator

OBJECTS = ("soup_can", "meat_can", "cracker_box", "sugar_box", "mustard_bottle")
SURFACES = ("desk", "shelf", "tray", "bin")


@dataclass(frozen=True)
class Task:
    goal: str
    """`gripped`, `holding`, `at`, or `clear` for all five objects to the shelf."""
    paper: str = ""
    faults: int = 0
    recovery: bool = True
    untold: bool = False
    """Whether the objects start on any surface, and the robot is not told which."""
    anywhere: bool = False
    """Whether three objects start on one surface of the four, and the target is one of them."""
    fallen: bool = False
    drops: bool = False
    """Whether the object slips in mid-drive, over the floor. Then the right outcome is a failure that says so."""


TASKS = {
    "grasp": Task("gripped", "92% in 85.7 s"),
    "pick": Task("holding", "84% in 104.9 s"),
    "pick_fr": Task("holding", "88% in 116.2 s", faults=1),
    "place": Task("at", "76% in 132.7 s"),
    "place_fr": Task("at", "84% in 189.2 s", faults=1),
    "find_fr": Task("holding", "80% in 174.5 s", faults=1, untold=True),
}
TASKS |= {f"{name}_control": replace(task, paper="", recovery=False) for name, task in TASKS.items() if task.faults} | {
    "three_faults": Task("at", faults=3),
    "anywhere": Task("at", anywhere=True),
    "fallen": Task("at", fallen=True),
    "drop": Task("at", drops=True),
    "clear": Task("clear"),
}


@dataclass
class Trial:
    task: str
    seed: int
    goal: str
    faults: list[str]
    claimed: bool = False
    achieved: bool = False
    message: str = ""
    struck: list[str] = field(default_factory=list)
    collided: list[list[str]] = field(default_factory=list)
    toppled: list[str] = field(default_factory=list)
    robot_s: float = 0.0
    cpu_s: float = 0.0
    """From the goal to the result, with the simulator already started."""
    slips_noticed_s: list[float] = field(default_factory=list)
    pose_errors: list[tuple[float, float]] = field(default_factory=list)
    """Millimetres and degrees, of every sighting of an object at rest."""


class Observer:
    """Compares what the robot notices with what happens."""

    def __init__(self, trial: Trial, simulator: Simulator, world: World) -> None:
        self.mission: Mission | None = None
        self._trial = trial
        self._simulator = simulator
        self._world = world
        self._view: View | None = None
        self._slipped_at: list[float] = []
        self._drop_at = math.inf

    def __call__(self, event: Event) -> None:
        trial, simulator, now = self._trial, self._simulator, self._simulator.now()
        if simulator.faults.struck.count("slip") > len(self._slipped_at):
            self._slipped_at.append(now)
        if now >= self._drop_at:
            simulator.inject("slip")
            self._drop_at = math.inf
        if isinstance(event, Stepped):
            step, failure = event.event.step, event.event.failure
            if (
                failure
                and failure.cause in ("dropped", "not_held")
                and len(trial.slips_noticed_s) < len(self._slipped_at)
            ):
                trial.slips_noticed_s.append(now - self._slipped_at[-1])
            is_carrying = step.behavior == "Approach" and step.args[0] in SURFACES
            if TASKS[trial.task].drops and is_carrying and event.event.kind == "started":
                self._drop_at = now + 3
        if self.mission and (view := self.mission.scene.last_view) and view is not self._view:
            self._view = view
            self._score(view)

    def _score(self, view: View) -> None:
        for name in view.sightings.keys() - {self._simulator.truth()["held"]}:
            found, true, body = (
                view.sightings[name].pose,
                self._simulator.physics.pose_of(name),
                self._world.entities[name].body,
            )
            assert body is not None
            # Up to symmetry: a box may be turned end for end, and a can about its axis.
            alignment = np.abs((found.rotation * true.rotation).sum(axis=0))
            degrees = math.degrees(math.acos(min(1, alignment[2] if body.shape == "cylinder" else alignment.min())))
            self._trial.pose_errors.append(
                (round(1000 * math.dist(found.position, true.position), 2), round(degrees, 2))
            )


def attempt(task_name: str, seed: int, folder: Path) -> Trial:
    """The seed takes the objects and the first fault in turn, and draws the rest. A control has its task's draws."""
    task, name, draws = TASKS[task_name], OBJECTS[seed % len(OBJECTS)], random.Random(seed)
    faults = [FAULTS[seed % len(FAULTS)], *draws.choices(FAULTS, k=2)][: task.faults]
    start = draws.choice(SURFACES) if task.anywhere else "desk"
    place = draws.choice([place for place in (*SURFACES, *([] if task.drops else ["aside"])) if place != start])
    places = dict.fromkeys(OBJECTS, "shelf") if task.goal == "clear" else {name: place} if task.goal == "at" else {}
    goal = " and ".join(f"at({each}, {to})" for each, to in places.items()) or f"{task.goal}({name})"

    document = yaml.safe_load((files("saytree_simulation") / "worlds/desk.yaml").read_text())
    together = [name, *draws.sample([other for other in OBJECTS if other != name], 2)]
    document["facts"] = [f"at({each}, {start if each in together else 'desk'})" for each in OBJECTS if not task.untold]
    document["entities"][name]["body"]["fallen"] = task.fallen
    (path := folder / "world.yaml").write_text(yaml.safe_dump(document, sort_keys=False))

    gc.collect()  # the last trial's simulator is large, and Python cannot see how large
    trial, world = Trial(task_name, seed, goal, faults), World(path)
    simulator = Simulator(world, Domain(stock_library(), world).starting_facts(), seed=seed, faults=faults)
    observer = Observer(trial, simulator, world)
    platform = Platform(robot=simulator.robot, clock=simulator.clock, truth=simulator.truth)
    with Mission(Options(world=str(path), recovery=task.recovery), observer, platform) as observer.mission:
        started = time.process_time()
        result = observer.mission.run(goal=goal)
        trial.cpu_s = time.process_time() - started
    truth = result.truth
    assert truth is not None
    is_held = truth["held"] == name and (truth["lifted"] or task.goal == "gripped")
    trial.achieved = places.items() <= truth["at"].items() if places else is_held
    trial.claimed, trial.message, trial.robot_s = result.status == "succeeded", result.message, result.robot_s
    trial.struck, trial.collided, trial.toppled = truth["faults"], truth["collided"], truth["toppled"]
    return trial


def summary(trials: list[Trial]) -> Table:
    table = Table("task", "succeeded", "falsely", "collisions", "faults struck", "robot s", "paper", "x real time")
    for name in dict.fromkeys(trial.task for trial in trials):
        group = [trial for trial in trials if trial.task == name]
        table.add_row(
            name,
            f"{sum(trial.claimed and trial.achieved for trial in group)}/{len(group)}",
            str(sum(trial.claimed and not trial.achieved for trial in group)),
            str(sum(len(trial.collided) for trial in group)),
            str(sum(len(trial.struck) for trial in group)),
            f"{mean(trial.robot_s for trial in group):.1f}",
            TASKS[name].paper,
            f"{sum(trial.robot_s for trial in group) / sum(trial.cpu_s for trial in group):.1f}",
        )
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"of {', '.join(TASKS)} (default: all)")
    parser.add_argument("--seeds", type=int, default=50, help="how many (default: 50)")
    parser.add_argument("--first-seed", type=int, default=7000)
    parser.add_argument("--results", type=Path, help="add each trial to this file, and skip those that it has")
    args = parser.parse_args()
    if args.seeds < 1 or not TASKS.keys() >= set(args.tasks):
        parser.error(f"give 1 or more seeds, and tasks from {', '.join(TASKS)}")

    log = Console(stderr=True, markup=False, soft_wrap=True)
    lines = args.results.read_text().splitlines() if args.results and args.results.exists() else []
    done = {(trial.task, trial.seed): trial for trial in (Trial(**json.loads(line)) for line in lines)}
    cases = [(task, args.first_seed + index) for index in range(args.seeds) for task in args.tasks or TASKS]
    with tempfile.TemporaryDirectory() as folder:
        for case in track([case for case in cases if case not in done], "Running", console=log):
            trial = done[case] = attempt(*case, Path(folder))
            if args.results:
                with args.results.open("a") as results:
                    print(json.dumps(asdict(trial)), file=results)
            if trial.collided or trial.claimed != trial.achieved or (TASKS[trial.task].recovery and not trial.claimed):
                log.print(*case, trial.goal, trial.faults, trial.message or "succeeded", trial.collided)

    trials = [done[case] for case in cases]
    Console(width=120).print(summary(trials))
    if delays := [delay for trial in trials for delay in trial.slips_noticed_s]:
        slips = sum(trial.struck.count("slip") for trial in trials)
        print(f"Slips noticed: {len(delays)} of {slips}, the slowest after {max(delays):.2f} s")
    if errors := [error for trial in trials for error in trial.pose_errors]:
        for label, share in (("median", 0.5), ("95th percentile", 0.95)):
            millimetres, degrees = np.quantile(errors, share, axis=0)
            print(f"Pose error of {len(errors)} sightings, {label}: {millimetres:.1f} mm, {degrees:.1f} degrees")


if __name__ == "__main__":
    main()
