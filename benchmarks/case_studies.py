"""The two case studies of Kim et al. in physics, judged by `truth`, and the 2 m rule with a worker on site.

python benchmarks/case_studies.py JOB_DIR [--seeds 20] [--study plain|supervised|worker]

JOB_DIR is the paper's job: nine locations of two strokes each.
"""

import argparse
import math
import statistics
import sys

from saytree import Mission, Options, Result
from saytree_simulation.husky.wheels import SPEED

STUDIES = {
    "plain": (),
    "supervised": (
        "skip painting location 1 2 3 because of the incomplete preparation done",
        "reduce navigation speed to half when you approach painting location 5 (not now) due to many workers there. "
        "Then increase the speed when you are done with painting at location 7",
    ),
    "worker": ("don't paint within 2 m of workers",),
}
HALF_SPEED = {"location_5", "location_6", "location_7"}


def is_right(study: str, result: Result) -> bool:
    truth = result.truth or {}
    walls = {f"location_{number}": 2 for number in range(4 if study == "supervised" else 1, 10)}
    if (result.status, truth["strokes"], truth["collisions"]) != ("succeeded", walls, 0):
        return False
    if study == "supervised":
        drives = [step for step in result.steps if step.behavior == "NavigateToLocation"]
        slow = {step.ports["location"] for step in drives if step.speed == 0.5}
        return slow == HALF_SPEED and all(truth["top_speeds"][wall] <= 0.5 * SPEED * 1.05 for wall in slow)
    return study != "worker" or (truth["nearest_person"] or math.inf) >= 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--study", choices=STUDIES, action="append")
    arguments = parser.parse_args()
    with Mission(Options(job=arguments.job, dry_run=True)) as mission:
        mission.prepare()  # the figures are for a job that has been read
    all_right = True
    for study in arguments.study or STUDIES:
        results = []
        for seed in range(100, 100 + arguments.seeds):
            faults = ("worker",) if study == "worker" else ()
            with Mission(Options(job=arguments.job, seed=seed, faults=faults)) as mission:
                for sentence in STUDIES[study]:
                    mission.say(sentence)
                results.append(result := mission.run())
            print(f"{study}, seed {seed}: {'right' if is_right(study, result) else result.truth}", file=sys.stderr)
        right = sum(is_right(study, result) for result in results)
        all_right &= right == len(results)
        print(
            f"{study}: {right}/{len(results)} right; at most {max(r.model_calls for r in results)} model calls; "
            f"median {statistics.median(r.plan_s for r in results):.1f} s of planning "
            f"and {statistics.median(r.robot_s for r in results):.0f} s on the robot's clock"
        )
    return int(not all_right)


if __name__ == "__main__":
    sys.exit(main())
