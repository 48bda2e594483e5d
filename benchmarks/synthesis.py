"""Time synthesis with verification, on generated worlds and goals of growing size.

usage: python benchmarks/synthesis.py [--repeats N] [--only WORD]

Each figure is the least CPU time of N plans, each on a domain that is freshly loaded, so that nothing is cached.
"""

import argparse
import random
import time
from itertools import combinations, islice
from pathlib import Path

import yaml

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.library import load_library
from saytree_behavior_lib.world import World
from saytree_tree_engine.plan import plan_task
from saytree_tree_engine.synthesis import synthesize
from saytree_tree_engine.task import Achieve, Task

LIBRARY = Path(__file__).parent.parent / "test/fixtures/ward/library.yaml"
SIZES = (10, 100, 1_000)


def world_of(items):
    """One place for every four items, which lie at random. A tenth of the places need the key."""
    dice, places = random.Random(items), max(items // 4, 4)
    entities = {f"item_{n}": {"is": ["item"]} for n in range(items)} | {"key": {"is": ["item"]}}
    entities |= {f"place_{n}": {"is": ["place", "lockable"] if n % 10 == 9 else ["place"]} for n in range(places)}
    entities |= {"station": {"is": ["place"]}, "lamp": {"is": ["lamp"]}}
    facts = [
        "near(station)",
        "at(key, station)",
        *(f"at(item_{n}, place_{dice.randrange(places)})" for n in range(items)),
    ]
    return yaml.safe_dump({"entities": entities, "facts": facts}).encode()


def deliveries(count):
    return [f"at(item_{n}, station)" for n in range(count)]


def any_two(count):
    return " or ".join(f"({a} and {b})" for a, b in islice(combinations(deliveries(count), 2), 500))


SERIES = {
    "n goals, in any order": lambda n: (n, [" and ".join(deliveries(n))]),
    "n goals, one after another": lambda n: (n, deliveries(n)),
    "any one of n things": lambda n: (n, [" or ".join(deliveries(n))]),
    "any two of n things (at most 500 pairs)": lambda n: (n, [any_two(n)]),
    "two goals in a world of n entities": lambda n: (n * 4 // 5, ["at(item_1, station) and lit(lamp)"]),
}


def least_ms(repeats, prepare, work):
    times = []
    for _ in range(repeats):
        prepared = prepare()
        started = time.process_time()
        work(*prepared)
        times.append(time.process_time() - started)
    return 1000 * min(times)


def measure(repeats, items, goals):
    content = world_of(items)

    def load():
        return Domain(load_library(LIBRARY), World(Path("world.yaml"), content))

    def prepare():
        domain = load()
        return domain, domain.starting_facts(), Task(tuple(Achieve(domain.formula(goal)) for goal in goals))

    def plan(*arguments):
        assert plan_task(*arguments).verdict.status == "proven"

    return least_ms(repeats, prepare, plan), least_ms(repeats, prepare, synthesize), least_ms(repeats, tuple, load)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    print("ms to plan and verify (synthesis alone; loading the files)", *(f"n = {n:,}" for n in SIZES), sep=" | ")
    for title, case in SERIES.items():
        if options.only in title:
            cells = ("{:.1f} ({:.1f}; {:.1f})".format(*measure(options.repeats, *case(n))) for n in SIZES)
            print(title, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
