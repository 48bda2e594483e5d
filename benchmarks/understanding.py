"""Right, wrong and declined for each suite of instructions, with the time to a verified tree: `intent` beside `xml`.

python benchmarks/understanding.py [SUITE_DIR ...] [--job DIR] [--xml-every N] [--model M] [--base-url URL]
python benchmarks/understanding.py --growth

A suite is a folder with cases.jsonl, and with library.yaml and world.yaml unless it is for the stock desk. The default
is every folder in benchmarks/suites, each first scored unseen; that of painting needs --job, the job of Kim et al.
Those in benchmarks/tuning were tuned on. `xml` is slow, so it gets every Nth case, and the last column compares the two
planners' medians on just those. --growth times the same sentences in worlds of 100 and 1,000 entities.
"""

import argparse
import random
import statistics
import sys
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import yaml

from saytree import Mission, Options
from saytree.evaluation import Outcome, evaluate, read_cases
from saytree.scores import Score

SUITES = Path(__file__).parent / "suites"
HEADER = (
    "| suite | planner | executable | right | wrong actions | needless declines | declined as it must | median | 95% "
    "| xml takes |"
)


def run(options: Options, cases: Path, every: int = 1) -> list[Outcome]:
    outcomes = []
    with Mission(options) as mission:
        for outcome in evaluate(mission, read_cases(cases, mission)[::every]):
            outcomes.append(outcome)
            note = f"{outcome.grade} {outcome.result.plan_s:.2f} s {outcome.case.id} ({outcome.case.kind})"
            print(
                note,
                *([] if outcome.grade == "right" else [repr(outcome.case.say), outcome.why[:150]]),
                file=sys.stderr,
            )
    return outcomes


def row(suite: str, planner: str, outcomes: list[Outcome], ratio: str = "") -> str:
    score = Score.of(outcomes)
    impossible = [outcome.grade == "right" for outcome in outcomes if outcome.case.must_decline]
    cells = [
        f"{score.executable} of {score.feasible}",
        f"{score.grades['right']} of {score.cases} ({score.grades['right'] / score.cases:.0%})",
        score.grades["wrong"],
        score.grades["declined"],
        f"{sum(impossible)} of {len(impossible)}" if impossible else "",
        f"{score.median_s:.2f} s",
        f"{score.p95_s:.1f} s",
    ]
    return f"| {' | '.join(map(str, [suite, planner, *cells, ratio]))} |"


def compare(folder: Path, options: Options, xml_every: int) -> None:
    cases = folder / "cases.jsonl"
    outcomes = run(options, cases)
    print(row(folder.name, "intent", outcomes), flush=True)
    if xml_every and not options.job:
        by_xml = run(replace(options, planner="xml"), cases, xml_every)
        ratio = Score.of(by_xml).median_s / Score.of(outcomes[::xml_every]).median_s
        print(row(folder.name, "xml", by_xml, f"{ratio:.1f} times as long"), flush=True)


def growth(options: Options) -> None:
    office = SUITES.parent / "tuning" / "office"
    colours = ["red", "green", "blue", "black", "white", "grey", "brown", "pink", "purple", "golden"]
    materials = ["steel", "wooden", "plastic", "rubber", "paper", "glass", "copper", "woollen", "ceramic", "leather"]
    nouns = ["ring", "plate", "hook", "rod", "spool", "clamp", "bracket", "funnel", "hinge", "tile"]
    for size in (100, 1000):
        world = yaml.safe_load((office / "world.yaml").read_bytes())
        stock = random.Random(0).sample(list(product(colours, materials, nouns)), size - len(world["entities"]))
        world["entities"] |= {"_".join(words): {"is": ["item", "part"]} for words in stock}
        world["facts"] += [f"at({'_'.join(words)}, cupboard)" for words in stock]
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
            yaml.safe_dump(world, file)
            file.flush()
            outcomes = run(
                replace(options, library=office / "library.yaml", world=file.name), office / "cases.jsonl", 4
            )
        mean_s = statistics.mean(outcome.result.plan_s for outcome in outcomes)
        print(f"{size} entities: {Score.of(outcomes)}; mean {mean_s:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", type=Path, default=sorted(SUITES.iterdir()))
    parser.add_argument("--job")
    parser.add_argument("--xml-every", type=int, default=10, help="0 leaves xml out")
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    arguments = parser.parse_args()
    options = Options(dry_run=True, model=arguments.model, base_url=arguments.base_url)
    if arguments.growth:
        growth(options)
        return
    print(HEADER, "|---" * (HEADER.count("|") - 1) + "|", sep="\n")
    for folder in arguments.suites:
        if (folder / "library.yaml").exists():
            compare(
                folder,
                replace(options, library=folder / "library.yaml", world=folder / "world.yaml"),
                arguments.xml_every,
            )
        elif folder.name != "painting":
            compare(folder, options, arguments.xml_every)
        elif arguments.job:
            compare(folder, replace(options, job=arguments.job), 0)


if __name__ == "__main__":
    main()
