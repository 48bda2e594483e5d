"""Pick, or pick and place, each object of the desk world on many seeds, and judge every run by the simulator's truth.

python benchmarks/picks.py --fault slip
python benchmarks/picks.py --to tray bin --seeds 4
"""

import argparse
import gc
import resource
import sys
import time
from dataclasses import dataclass
from itertools import product

from rich.console import Console
from rich.progress import track
from rich.table import Table

from saytree import Mission, Options

OBJECTS = ("soup_can", "meat_can", "cracker_box", "sugar_box", "mustard_bottle")


@dataclass(frozen=True)
class Trial:
    name: str
    claimed: bool
    achieved: bool
    collisions: int
    recoveries: int
    robot_s: float
    cpu_s: float
    """From the goal to the result, with the simulator already started."""


def attempt(name: str, place: str | None, seed: int, faults: tuple[str, ...], console: Console) -> Trial:
    gc.collect()  # the last trial's simulator is large, and Python cannot see how large
    # The pick is a goal of its own, or putting an object where it already is would take no work.
    goals = [f"holding({name})", *([f"at({name}, {place})"] if place else [])]
    with Mission(Options(seed=seed, faults=faults)) as mission:
        mission.platform.clock.advance()
        started = time.process_time()
        results = [mission.run(goal=goal) for goal in goals]
        cpu_s = time.process_time() - started
    result, truth = results[-1], results[-1].truth
    assert truth is not None
    achieved = truth["at"].get(name) == place if place else truth["held"] == name and truth["lifted"]
    claimed = all(result.status == "succeeded" for result in results)
    if not (claimed and achieved) or truth["collisions"] or len(truth["faults"]) < len(faults):
        console.print(f"{goals[-1]}, seed {seed}: {result.status}: {result.message}; {truth}", markup=False)
    recoveries, robot_s = sum(result.recoveries for result in results), sum(result.robot_s for result in results)
    return Trial(name, claimed, achieved, truth["collisions"], recoveries, robot_s, cpu_s)


def summary(trials: list[Trial]) -> Table:
    table = Table("object", "succeeded", "falsely", "collisions", "recoveries", "robot s", "x real time")
    for label in (*dict.fromkeys(trial.name for trial in trials), "all"):
        group = [trial for trial in trials if label in (trial.name, "all")]
        robot_s = sum(trial.robot_s for trial in group)
        table.add_row(
            label,
            f"{sum(trial.claimed and trial.achieved for trial in group)}/{len(group)}",
            str(sum(trial.claimed and not trial.achieved for trial in group)),
            str(sum(trial.collisions for trial in group)),
            str(sum(trial.recoveries for trial in group)),
            f"{robot_s / len(group):.1f}",
            f"{robot_s / sum(trial.cpu_s for trial in group):.1f}",
        )
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--objects", nargs="+", default=OBJECTS, choices=OBJECTS, metavar="NAME")
    parser.add_argument("--to", nargs="+", default=[None], metavar="PLACE", help="also place it at each of these")
    parser.add_argument("--fault", action="append", default=[], metavar="KIND", help="repeatable")
    parser.add_argument("--seeds", type=int, default=20, help="how many (default: 20)")
    parser.add_argument("--first-seed", type=int, default=2000)
    args = parser.parse_args()
    if args.seeds < 1:
        parser.error("--seeds must be 1 or more")

    log = Console(stderr=True)
    cases = list(product(args.objects, args.to, range(args.first_seed, args.first_seed + args.seeds)))
    trials = [attempt(*case, tuple(args.fault), log) for case in track(cases, "Running", console=log)]
    Console(width=100).print(summary(trials))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"Peak memory: {peak:.0f} MiB")


if __name__ == "__main__":
    main()
