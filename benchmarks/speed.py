"""Wall-clock seconds of each feature through Python, the command line, ROS and the console, on small and large inputs.

usage: python benchmarks/speed.py [--through python cli ros console peers] [--scales 1 10]

Runs are dry, and a scripted server stands in for the model. Each figure is one run, whose result is checked.
The ROS nodes log each step to standard error.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import scale
import yaml
from shapely import box
from websockets.sync.client import connect

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))

from construction.ifc_models import Storey
from helpers import ModelServer
from ros.nodes import SAYTREE, nodes_up
from ros.ros_types import LASTING_CACHE, plain_environment
from saytree import Mission, Options
from saytree.runs.history import read_history
from saytree.runs.report import picture, timeline
from saytree_construction.bim.job_folder import write_job
from saytree_construction.bim.layout import lay_out
from saytree_construction.bim.model import Model

FEATURES = ("start-up", "plan", "check", "dry run", "job", "log", "bim")
GOALS, LOCATIONS, ROOMS = 30, 90, 2
WORDS = "stamp all parcels"
PATIENCE_S = 120
LIBRARY = {
    "facts": {"near": {"args": "parcel"}, "stamped": {"args": "parcel"}},
    "behaviors": {
        "Go": {"tag": "go to a parcel", "ports": {"to": "parcel"}, "effects": "not near(_) and near(to)"},
        "Stamp": {"tag": "stamp a parcel", "ports": {"it": "parcel"}, "requires": "near(it)", "effects": "stamped(it)"},
    },
}


class Inputs:
    """The files of one size."""

    def __init__(self, folder, server, times):
        self.folder, self.tree, self.run_dir = folder, folder / "tree.xml", folder / "run"
        model = server.options
        self.errand = {"library": folder / "library.yaml", "world": folder / "world.yaml", **model}
        self.job = {"job": folder / "job", **model}
        parcels = [f"parcel_{n}" for n in range(GOALS * times)]
        self.goal = " and ".join(f"stamped({parcel})" for parcel in parcels)
        self.errand["library"].write_text(yaml.safe_dump(LIBRARY))
        self.errand["world"].write_text(yaml.safe_dump({"entities": {name: {"is": "parcel"} for name in parcels}}))
        with Mission(Options(dry_run=True, **self.errand)) as mission:
            self.tree.write_bytes(mission.plan(goal=self.goal).xml)
        scale.job(folder / "job", server, 3, LOCATIONS * times // 3)
        succeeds(job=folder / "job", run_dir=self.run_dir, **model)
        storey, self.rooms = Storey(), [f"R{n}" for n in range(ROOMS * times)]
        storey.walls(box(0, 0, 4 * len(self.rooms), 4))
        for n, name in enumerate(self.rooms):
            storey.room(name, box(4 * n, 0, 4 * n + 4, 4))
        self.ifc = storey.save(folder)


def succeeds(goal=None, **options):
    with Mission(Options(dry_run=True, **options)) as mission:
        result = mission.run(goal=goal)
    assert result.status == "succeeded", result.message


def flags(options):
    return ["--dry-run", *(f"--{name.replace('_', '-')}={value}" for name, value in options.items())]


class Stopwatch:
    def __init__(self):
        self.seconds = defaultdict(list)
        self.start()

    def start(self):
        self._started = time.perf_counter()

    def read(self, feature):
        self.seconds[feature].append(time.perf_counter() - self._started)

    @contextmanager
    def timing(self, feature):
        self.start()
        yield
        self.read(feature)


def python(inputs, watch):
    with watch.timing("start-up"):
        given = {name: str(value) for name, value in inputs.errand.items()}
        program = f"from saytree import Mission, Options; Mission(Options(dry_run=True, **{given})).close()"
        subprocess.run([sys.executable, "-P", "-c", program], check=True)
    for feature, tree in (("plan", None), ("check", inputs.tree)):
        with watch.timing(feature), Mission(Options(dry_run=True, **inputs.errand)) as mission:
            assert mission.plan(goal=inputs.goal, tree=tree).verdict.status == "proven"
    with watch.timing("dry run"):
        succeeds(inputs.goal, **inputs.errand)
    with watch.timing("job"):
        succeeds(**inputs.job)
    with watch.timing("log"):
        history = read_history(inputs.run_dir)
        assert list(timeline(history))
        assert picture(history)
    with watch.timing("bim"):
        model = Model(inputs.ifc)
        write_job(lay_out(model, [*map(model.find, inputs.rooms)]), inputs.folder / "by_python")


def cli(inputs, watch):
    errand = ["--goal", inputs.goal, *flags(inputs.errand)]
    commands = (
        ["--help"],
        ["plan", *errand],
        ["check", inputs.tree, *errand],
        ["run", *errand],
        ["run", *flags(inputs.job)],
        ["log", inputs.run_dir],
        ["bim", inputs.ifc, *(f"--room={room}" for room in inputs.rooms), "--out", inputs.folder / "by_cli"],
    )
    for feature, words in zip(FEATURES, commands, strict=True):
        with watch.timing(feature):
            done = subprocess.run([*SAYTREE, *words], input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def ros(inputs, watch):
    def send(nodes, until_read_back=None, **fields):
        def hear(feedback):
            if feedback.read_back and features:
                watch.read(features.pop())

        features = [until_read_back] if until_read_back else []
        watch.start()
        result = nodes.client.send(fields, hear, lambda feedback: True)
        assert result.status == "succeeded", result.message
        assert result.steps

    @contextmanager
    def up(options):
        with nodes_up(*flags(options), environment=plain_environment()) as nodes:
            nodes.client.trigger("stop")  # it does nothing, once the executor is there to answer
            yield nodes

    watch.start()
    with up(inputs.errand) as nodes:
        watch.read("start-up")
        send(nodes, "plan", goal=inputs.goal)
        watch.read("dry run")
    with up(inputs.errand) as nodes:  # afresh, since the goal now holds
        send(nodes, "check", goal=inputs.goal, tree=inputs.tree.read_text())
    with up(inputs.job) as nodes:
        send(nodes, job=True)
        watch.read("job")


class Page:
    """Makes the requests that the console's page makes."""

    def __init__(self, url, socket):
        self._url, self._socket, self._board = url, socket, {}
        self.await_ready()

    def request(self, path, body=None):
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        with urlopen(Request(f"{self._url}api/{path}", data, {"Content-Type": "application/json"})) as reply:
            return json.load(reply)

    def await_ready(self):
        while self._board.get("phase") != "ready":
            self._board |= json.loads(self._socket.recv())

    def await_entry(self, key):
        """The next entry of the conversation that has this key."""
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            self._board |= (news := json.loads(self._socket.recv()))
            for name, entry in news.items():
                if name.startswith("chat/") and entry and entry.get(key):
                    self.await_ready()
                    return entry
        raise TimeoutError([entry for name, entry in self._board.items() if name.startswith("chat/")])

    def approve(self, offer):
        self.request("answer", {"ticket": offer["ticket"], "verdict": "approve"})
        result = self.await_entry("run")
        assert result["tone"] == "succeeded", result
        return result["run"]


@contextmanager
def console_page(options):
    command = [*SAYTREE, "console", "--port=0", "--json", *flags(options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with connect(f"ws{url.removeprefix('http')}api/state", max_size=None, max_queue=None) as socket:
                yield Page(url, socket)
        finally:
            process.terminate()


def console(inputs, watch):
    watch.start()
    with console_page(inputs.errand) as page:
        watch.read("start-up")
        watch.start()
        page.request("say", {"text": WORDS})
        offer = page.await_entry("ticket")
        watch.read("plan")
        page.approve(offer)
        watch.read("dry run")
    with console_page(inputs.job) as page:
        with watch.timing("job"):
            page.request("propose", {})
            run = page.approve(page.await_entry("ticket"))
        with watch.timing("log"):
            assert page.request(f"runs/{run}")
        with watch.timing("bim"):
            model = page.request("buildings", inputs.ifc.read_bytes())
            page.request(f"buildings/{model['key']}/job", {"rooms": [room["guid"] for room in model["rooms"]]})


INTERFACES = {each.__name__: each for each in (python, cli, ros, console)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--through", nargs="+", choices=[*INTERFACES, "peers"], default=[*INTERFACES, "peers"])
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    given = parser.parse_args()
    watches = {name: Stopwatch() for name in INTERFACES if name in given.through}
    with tempfile.TemporaryDirectory() as scratch, ModelServer() as server:
        Path(scratch, "interfaces").symlink_to(Path(LASTING_CACHE, "interfaces"))
        os.environ.update(SAYTREE_CACHE=scratch, XDG_STATE_HOME=scratch, ROS_LOG_DIR=scratch)
        server.replies[WORDS] = WORDS
        for times in given.scales:
            inputs = Inputs(Path(tempfile.mkdtemp(dir=scratch)), server, times)
            for name, watch in watches.items():
                print(
                    f"{GOALS * times} goals, {LOCATIONS * times} locations, {ROOMS * times} rooms: {name}", flush=True
                )
                INTERFACES[name](inputs, watch)
    print("seconds", *watches, sep=" | ")
    for feature in FEATURES:
        cells = (" / ".join(f"{each:.2f}" for each in watch.seconds[feature]) for watch in watches.values())
        print(feature, *cells, sep=" | ", flush=True)
    if "peers" in given.through:
        subprocess.run([sys.executable, Path(__file__).with_name("trees.py"), "--repeats=1"], check=True)


if __name__ == "__main__":
    main()
