"""Kill a simulated painting job at random moments, resume it each time, and check the end against an unbroken run.

python benchmarks/kills.py JOB_DIR [--kills 100] [-- more options of `saytree run`, such as --say]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

SAYTREE = [sys.executable, "-m", "saytree"]
LONGEST_LIFE_S = 3.0


def walls(result: dict) -> list[tuple[str, int, float]]:
    """Each painted wall, with its strokes and the speed of the last drive to it."""
    painted, speed = [], 1.0
    for step in result["steps"]:
        if step["behavior"] == "NavigateToLocation":
            speed = step["speed"]
        elif step["behavior"] == "PaintWall":
            painted.append((step["ports"]["location"], step["ports"]["strokes"], speed))
    return painted


def run_with_kills(options: list[str], folder: Path, dice: random.Random) -> tuple[dict, Counter[str | None]]:
    """The final result, and for each kill the wall that was being painted, if any."""
    journal, kills = folder / "journal.jsonl", Counter[str | None]()
    command = [*SAYTREE, "run", *options, "--run-dir", str(folder), "--json"]
    while True:
        size = journal.stat().st_size if journal.exists() else 0
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **pipes) as process:
            # The clock starts with the first new record: a kill before it would test only start-up.
            while process.poll() is None and not (journal.exists() and journal.stat().st_size > size):
                time.sleep(0.01)
            try:
                return json.loads(process.communicate(timeout=dice.uniform(0, LONGEST_LIFE_S))[0]), kills
            except subprocess.TimeoutExpired:
                process.kill()
        records = [json.loads(line) for line in journal.read_bytes().split(b"\n")[:-1]]
        last = next((record for record in reversed(records) if record["type"] == "step"), {})
        is_painting = last.get("behavior") == "PaintWall" and last["event"] != "succeeded"
        kills[last["args"][0] if is_painting else None] += 1
        command = [*SAYTREE, "resume", str(folder), "--json"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job")
    parser.add_argument("--kills", type=int, default=100)
    arguments, more = parser.parse_known_args()
    options = ["--job", arguments.job, *(word for word in more if word != "--")]
    dice, kills, runs, wrong = random.Random(0), Counter[str | None](), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        unbroken = [*SAYTREE, "run", *options, "--run-dir", f"{scratch}/unbroken", "--json"]
        expected = json.loads(subprocess.check_output(unbroken, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        while kills.total() < arguments.kills:
            runs += 1
            result, killed = run_with_kills([*options, "--seed", str(runs)], Path(scratch) / str(runs), dice)
            strokes, asked = result.get("truth", {}).get("strokes", {}), expected["truth"]["strokes"]
            # Only a wall that a kill left half painted may have more paint than was asked for.
            is_painted = strokes.keys() == asked.keys() and all(
                asked[wall] <= strokes[wall] <= asked[wall] * (1 + killed[wall]) for wall in asked
            )
            is_right = result["status"] == "succeeded" and walls(result) == walls(expected) and is_painted
            wrong += not (is_right and result["truth"]["collisions"] == 0)
            kills += killed
            print(f"run {runs}: {killed.total()} kills, {'right' if is_right else result}", file=sys.stderr)
    print(f"{kills.total()} kills ({kills.total() - kills[None]} in mid-wall) in {runs} runs; {wrong} ended wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
