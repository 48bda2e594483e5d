"""How soon a status change shows on the console's page, how soon Stop reaches the robot, and how a large tree pans.

    python benchmarks/console_latency.py [--count 30] [--model local] [--nodes 1000] [--no-scene]

The console and the simulated Husky are in this process, and the page is in Chromium; all read the machine's one clock.
The model is kept busy all the while: with --model, that one reads sentences without a break; by default a process
that spins stands in for it. The job's own documents are read by the tests' scripted server either way.
"""

import argparse
import json
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))  # for the tests' scripted model and operator

from console.browsing import Operator, launch
from helpers import JOB, ModelServer
from saytree import Mission, Options
from saytree.cli.console import PACE
from saytree.console.server import serving
from saytree.events import Stepped
from saytree.runs.recorder import Recorder

NODES_A_WALL = 8
NOW = "performance.timeOrigin + performance.now()"
STAMPS = f"""() => {{
    addEventListener("pointerdown", (event) => (window.pressed = performance.timeOrigin + event.timeStamp), true);
    const stamp = () => {{
        if (window.shown || !document.querySelector("#live-tree .action.running")) return;
        window.shown = requestAnimationFrame(() => (window.drawn = {NOW}));
    }};
    new MutationObserver(stamp).observe(document.querySelector("#live-tree"), {{ subtree: true, attributes: true }});
}}"""
PAN = """async () => {
    const tree = document.querySelector("#live-tree [role=tree]"), { x, y } = tree.getBoundingClientRect(), gaps = [];
    const mouse = (type, step) => tree.dispatchEvent(
        new MouseEvent(type, { bubbles: true, view: window, clientX: x + 200, clientY: y + 400 - 12 * step }));
    mouse("mousedown", 0);
    for (let step = 1, last = await new Promise(requestAnimationFrame); step <= 120; step++) {
        mouse("mousemove", step % 60);
        gaps.push(-last + (last = await new Promise(requestAnimationFrame)));
    }
    mouse("mouseup", 0);
    return gaps;
}"""


def keep_model_busy(model: str | None, is_ready) -> None:
    if model is None:
        is_ready.set()
        while True:
            pass
    with Mission(Options(model=model, dry_run=True)) as mission:
        mission.prepare()
        is_ready.set()
        while is_ready.is_set():
            thing = random.choice(mission.domain.world.tagged("object")).replace("_", " ")
            mission.run(f"Please bring the {thing} to the {random.choice(['tray', 'shelf', 'bin'])}, then go home")


def long_job(folder: Path, walls: int) -> Path:
    """One straight wall, with a painting location every metre."""
    shutil.copytree(JOB, folder)
    places = [{"X": n, "Y": 3, "Orientation": 1.5708, "stroke_time": 2, "Sequence": n + 1} for n in range(walls)]
    room = {"Area": "Hall", "Room_Location": {"X": walls - 1, "Y": 2, "Orientation_Radians": 0}}
    (folder / "painting_locations.json").write_text(json.dumps([room | {"Painting_Location": places}]))
    (folder / "task_specification.md").write_text("Paint each wall.")
    return folder


def report(what: str, milliseconds: list[float]) -> None:
    median, high, most = np.percentile(milliseconds, [50, 95, 100])
    print(f"{what}: median {median:.1f} ms, 95th percentile {high:.1f} ms, most {most:.1f} ms (n={len(milliseconds)})")


def note_times() -> dict[str, float]:
    """When a motion first started, a stop came, and the motion was halted. The journal hears just after the cancel."""
    happened, record, stop = {}, Recorder.record, Mission.stop

    def stamped(recorder, event):
        if isinstance(event, Stepped) and event.event.step.contract.occupies:
            happened.setdefault(event.event.kind, time.time() * 1000)
        record(recorder, event)

    def stamped_stop(mission):
        happened.setdefault("stop", time.time() * 1000)
        stop(mission)

    Recorder.record, Mission.stop = stamped, stamped_stop
    return happened


def measure(operator: Operator, happened: dict[str, float], count: int) -> None:
    page = operator.page
    page.evaluate(STAMPS)
    changes, stops, halts = [], [], []
    for _ in range(count):
        expect(operator.button("Approve")).to_be_visible()
        happened.clear()
        page.evaluate("window.shown = window.drawn = null")
        operator.press("Approve")
        changes.append(page.wait_for_function("window.drawn", polling=100).json_value() - happened["started"])
        page.wait_for_timeout(random.uniform(200, 500))
        operator.press("Stop")
        operator.sees_state("Ready")
        if "halted" in happened:  # else it fell between two behaviors
            stops.append(happened["halted"] - page.evaluate("window.pressed"))
            halts.append(happened["halted"] - happened["stop"])
        operator.press("Carry on")
    report("from a behavior's start to the frame that shows it", changes)
    report("from the press on Stop to the canceled command", stops)
    report("of that, from its arrival at the mission", halts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--model")
    parser.add_argument("--no-scene", action="store_true", help="leave out the 3D view")
    arguments = parser.parse_args()
    happened, is_ready = note_times(), multiprocessing.Event()
    busy = multiprocessing.Process(target=keep_model_busy, args=(arguments.model, is_ready), daemon=True)
    busy.start()
    while not is_ready.wait(1):
        if not busy.is_alive():
            sys.exit("the model did not load")
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as scripted, sync_playwright() as playwright:
        os.environ["SAYTREE_CACHE"] = scratch
        job = long_job(Path(scratch, "job"), arguments.nodes // NODES_A_WALL)
        with serving(Options(job=job, pace=PACE, run_dir=Path(scratch, "runs"), **scripted.options)) as console:
            context = launch(playwright).new_context(viewport={"width": 1440, "height": 900})
            operator = Operator(context, console.url, with_scene=not arguments.no_scene)
            measure(operator, happened, arguments.count)
            is_ready.clear()
            busy.join(10 if arguments.model else 0)
            busy.terminate()
            nodes = operator.page.evaluate("import('/static/js/state.js').then(({ state }) => state.tree.nodes.length)")
            operator.press("Unfold all")
            report(f"a frame while panning {nodes:,} unfolded nodes", operator.page.evaluate(PAN))
            operator.press("Fit to view")
            report("the same with all of them in view", operator.page.evaluate(PAN))


if __name__ == "__main__":
    main()
