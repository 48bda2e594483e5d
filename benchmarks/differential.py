"""Tick generated trees in saytree and in BehaviorTree.CPP, and show where they differ.

usage: python benchmarks/differential.py [--trees N] [--first SEED]
"""

import argparse
import sys
from itertools import zip_longest
from pathlib import Path

from rich.progress import track

sys.path.insert(0, str(Path(__file__).parent.parent / "test"))
from differential import compare

SHOWN = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=100_000)
    options = parser.parse_args()
    differing, errors, lines = [], 0, 0
    for seed in track(range(options.first, options.first + options.trees), "Comparing", transient=True):
        xml, ours, theirs = compare(seed)
        errors += theirs[-1] == "error"
        lines += len(theirs)
        if ours != theirs:
            differing.append((len(xml), seed, xml, ours, theirs))
    for _, seed, xml, ours, theirs in sorted(differing)[:SHOWN]:
        index, (mine, other) = next(each for each in enumerate(zip_longest(ours, theirs)) if each[1][0] != each[1][1])
        print(f"seed {seed}: {xml}", *ours[:index][-3:], f"saytree: {mine}", f"BehaviorTree.CPP: {other}", sep="\n  ")
    print(f"{len(differing)} of {options.trees:,} trees differ, in {lines:,} events; {errors} trees end in an error")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
