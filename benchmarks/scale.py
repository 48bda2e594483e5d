"""How time and memory grow with a job's locations and rooms, a world's entities, a library's behaviors and
a building model's rooms.

usage: python benchmarks/scale.py [--only WORD] [--no-memory]

Each figure is for a whole dry run in this process, from reading the files to the result, or for writing a job from a
building model. A scripted server stands in for the language model, and a job's specification has been read beforehand.
"""

import argparse
import gc
import json
import os
import shutil
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import yaml
from shapely import box

from saytree import Mission, Options
from saytree_construction.bim.job_folder import write_job
from saytree_construction.bim.layout import lay_out
from saytree_construction.bim.model import Model

sys.path.insert(0, str(Path(__file__).parent.parent / "test"))
from construction.ifc_models import Storey
from helpers import JOB, ModelServer

AMENDMENTS = {"Skip the odd ones": "skip(odd)", "Put 1 to 89 back": "restore(1 to 89)", "Reverse all": "reverse(all)"}


def job(folder, server, rooms, walls, amendments=()):
    shutil.copytree(JOB, folder, dirs_exist_ok=True)
    records = [
        {
            "Area": f"Room {room}",
            "Room_Location": {"X": 5 * room, "Y": 0},
            "Painting_Location": [
                {"Sequence": room * walls + n + 1, "X": 5 * room + 1, "Y": n, "Orientation": 0, "stroke_time": 2}
                for n in range(walls)
            ],
        }
        for room in range(rooms)
    ]
    (folder / "painting_locations.json").write_text(json.dumps(records))
    waits = (f"Room {room},Room {room + 1}\n" for room in range(rooms - 1))
    (folder / "schedule.csv").write_text("Room,After\n" + "".join(waits))

    def run():
        with Mission(Options(job=folder, dry_run=True, **server.options)) as mission:
            for words in amendments:
                mission.say(words)
            result = mission.run()
        assert [reply.kind for reply in result.replies] == ["replan"] * len(amendments), result.replies
        return result

    return run


def errand(folder, entities, behaviors):
    """Each behavior works a kind of thing of its own."""
    library = {
        "facts": {"near": {"args": "thing"}} | {f"done_{n}": {"args": "thing"} for n in range(behaviors)},
        "behaviors": {"Go": {"tag": "go", "ports": {"to": "thing"}, "effects": "not near(_) and near(to)"}},
    }
    for n in range(behaviors - 1):
        contract = {"ports": {"it": "thing"}, "requires": "near(it)", "effects": f"done_{n}(it)"}
        library["behaviors"][f"Work{n}"] = {"tag": f"work {n}", **contract}
    things = {f"thing_{n}": {"is": "thing"} for n in range(entities)}
    world = {"entities": things, "facts": [f"done_0({name})" for name in things]}
    for name, document in (("library", library), ("world", world)):
        (folder / f"{name}.yaml").write_text(yaml.dump(document, Dumper=yaml.CSafeDumper))

    def run():
        with Mission(Options(library=folder / "library.yaml", world=folder / "world.yaml", dry_run=True)) as mission:
            return mission.run(goal="done_1(thing_1) and done_2(thing_2)")

    return run


def storey(folder, rooms):
    """Furnished rooms in rows of five, with doorways to their neighbours."""
    model = Storey()
    for n in range(rooms):
        x, y = 5.2 * (n % 5), 5.2 * (n // 5)
        model.room(f"R{n}", box(x, y, x + 5, y + 5))
        model.add("IfcSlab", box(x - 0.1, y - 0.1, x + 5.1, y + 5.1), -0.2, 0)
        model.add("IfcFurniture", box(x + 0.2, y + 4.4, x + 1.4, y + 5), top=0.9)
        walls = model.add("IfcWall", box(x - 0.1, y - 0.1, x + 5.1, y + 5.1) - box(x, y, x + 5, y + 5))
        for doorway in (box(x - 0.1, y + 1, x + 5.1, y + 2.4), box(x + 3, y - 0.1, x + 4.4, y + 5.1)):
            model.opening(walls, doorway, 0, 2.1)
    path = model.save(folder)

    def run():
        building = Model(path)
        layout = lay_out(building, [], if_possible=building.spaces)
        assert len(layout.rooms) == rooms, layout.notes
        write_job(layout, Path(tempfile.mkdtemp(dir=folder)))

    return run


SERIES = {
    "locations, in 3 rooms": ((90, 900), lambda folder, server, n: job(folder, server, 3, n // 3)),
    "locations, with 3 amendments": ((90, 900), lambda folder, server, n: job(folder, server, 3, n // 3, AMENDMENTS)),
    "rooms, each waiting for the next": ((100, 1_000), lambda folder, server, n: job(folder, server, n, 1)),
    "entities": ((1_000, 10_000), lambda folder, _, n: errand(folder, n, 10)),
    "behaviors": ((100, 1_000), lambda folder, _, n: errand(folder, 10, n)),
    "rooms of a building model": ((10, 100), lambda folder, _, n: storey(folder, n)),
}


def seconds(run):
    gc.collect()
    started = time.process_time()
    result = run()
    assert result is None or result.status == "succeeded", result.message
    return time.process_time() - started


def megabytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--no-memory", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        os.environ["SAYTREE_CACHE"] = scratch
        server.replies |= AMENDMENTS
        server.default = "plan"
        for title, (sizes, make) in SERIES.items():
            if options.only not in title:
                continue
            runs = [make(Path(tempfile.mkdtemp(dir=scratch)), server, size) for size in sizes]
            runs[0]()
            gc.freeze()
            line = f"{sizes[0]:,} and {sizes[1]:,} {title}"
            for unit, measure in (("s of CPU", seconds), ("MB", megabytes))[: 2 - options.no_memory]:
                small, large = map(measure, runs)
                line += f" | {small:.2f} and {large:.2f} {unit} ({large / small:.1f} times)"
            print(line, flush=True)


if __name__ == "__main__":
    main()
