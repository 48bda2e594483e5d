"""Compare the verifier's verdicts on small generated trees with what running each in every way finds.

usage: python benchmarks/verifier.py [--trees N] [--first SEED] [--leaves N]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from rich.progress import track

sys.path.insert(0, str(Path(__file__).parent.parent / "test"))
from exhaustive import judge


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=2_000)
    parser.add_argument("--first", type=int, default=100_000)
    parser.add_argument("--leaves", type=int, default=3)
    options = parser.parse_args()
    tally = Counter()
    for seed in track(range(options.first, options.first + options.trees), "Running", transient=True):
        plan, fault = judge(seed, options.leaves)
        kind = f"{plan.verdict.status}, and {'bad' if fault else 'good'} in execution"
        tally[kind] += 1
        if (plan.verdict.status == "proven") == bool(fault) and tally[kind] <= 3:
            print(f"seed {seed}, goal {plan.goal}: {kind}: {fault or plan.verdict}", plan.xml.decode(), sep="\n")
    print(*(f"{count:,} {kind}" for kind, count in sorted(tally.items())), sep="\n")
    return bool(tally["proven, and bad in execution"])


if __name__ == "__main__":
    sys.exit(main())
