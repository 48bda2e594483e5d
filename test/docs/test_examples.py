"""Each page's examples are run in order, in one folder. A block that begins by naming a file is saved as that file.

Runs are dry, and a scripted server reads the words. What needs ROS, a download, a port or a film is only parsed.
"""

import json
import re
import shlex
import shutil
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
import yaml
from shapely import box

from construction.ifc_models import Storey
from construction.job_files import square_room, write_job
from docs.pages import PAGES, ROOT, blocks
from helpers import JOB, tree_xml
from saytree import Mission, Options
from saytree.cli import main, make_parser
from saytree.evaluation import read_cases
from saytree.loading import load_domain
from saytree_behavior_lib.library import load_library
from saytree_behavior_lib.world import World
from saytree_construction.job import load_job

RUNNABLE = {"run", "plan", "check", "log", "resume", "bim"}
READINGS = {"skip 1 and 2": "skip(1 and 2)", "half speed from now on": "speed(all): 50%"}
"""Any other sentence is a plain command as it stands."""


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    storey = Storey()
    storey.walls(box(0, 0, 9, 3))
    for number, title in enumerate(["Hall", "Living Room", "Kitchen"]):
        storey.room(f"A10{number + 1}", box(3 * number, 0, 3 * number + 3, 3), title)
    return storey.save(tmp_path_factory.mktemp("house"))


@pytest.fixture
def reader(model_server, house, tmp_path, monkeypatch):
    """With the files that the manual takes its reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(house, "house.ifc")
    shutil.copytree(JOB, "JOB_DIR")
    Path("navigate.xml").write_bytes(tree_xml('<FollowPath path="{path}"/>'))
    with Mission(Options(dry_run=True, run_dir="RUN_DIR")) as mission:
        mission.run(goal="near(shelf)")
    journal = Path("RUN_DIR/journal.jsonl")
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:3]))  # as a crash leaves it
    model_server.replies |= READINGS
    model_server.default = lambda: model_server.requests[-1]["messages"][-1]["content"]
    return Reader(model_server)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem)
def test_the_examples_work(page, reader):
    for block in blocks(page):
        print(f"{page.name}:{block.map[0] + 1}")
        _save_if_named(block.content)
        getattr(reader, block.info or "text")(block.content)


class Reader:
    """Has a method for each language of code block."""

    def __init__(self, server):
        self._server = server

    def python(self, text):
        exec(text, {"__name__": "__main__"})

    def xml(self, text):
        Path("example.xml").write_bytes(text.encode() if "<root" in text else tree_xml(text))
        with Mission(Options(dry_run=True)) as mission:
            verdict = mission.plan(tree="example.xml").verdict
        assert verdict.status == "proven" or "<!-- pick.xml -->" in text, verdict

    def yaml(self, text):
        (path := Path("example.yaml")).write_text(text)
        match yaml.safe_load(text):
            case {"stock": True}:
                load_domain(Options(library=path))
            case {"behaviors": _}:
                load_library(path)
            case {"entities": _}:
                World(path)
            case {"building_to_map": _}:
                _load_job_with("site.yaml", text)
            case None:
                assert (ROOT / text.partition("$schema=")[2].strip()).is_file()
            case _:
                pytest.fail("no loader is known for this YAML")

    def json(self, text):
        if "say" in (document := json.loads(text)):
            Path("cases.jsonl").write_text(text)
            for block in blocks(ROOT / "docs/behaviors.md"):
                _save_if_named(block.content)
            with Mission(Options(library="library.yaml", world="world.yaml", dry_run=True)) as mission:
                assert read_cases(Path("cases.jsonl"), mission)
        else:
            _load_job_with("robot_profile.json" if "Skill" in document else "painting_locations.json", text)

    def csv(self, text):
        _load_job_with("schedule.csv", text)

    def sh(self, text):
        for line in text.replace("\\\n", "").splitlines():
            assert self._type(line)[0] in (0, None), line

    def text(self, text):
        self.sh("\n".join(re.findall(r"^\$ (.*)", text, re.MULTILINE)))

    def console(self, text):
        """One command, and exactly what it prints."""
        line, _, output = text.removeprefix("$ ").partition("\n")
        assert self._type(line)[1] == output

    def _type(self, line):
        """The exit status and output, if the line is one to run."""
        program, *words = shlex.split(line, comments=True) or [""]
        if Path(program).name != "saytree":
            return None, None
        *words, _, output_file = words if ">" in words else [*words, ">", "output.txt"]
        words = [word for word in words if word != "&"]
        given = make_parser().parse_args(words)
        if given.command not in RUNNABLE or given.record or given.groot_port or given.model != "local":
            return None, None
        for _ in given.fault:
            del words[(at := words.index("--fault")) : at + 2]
        speaks = given.command == "run" and (given.say or given.say_after)
        with redirect_stdout(StringIO()) as output:
            status = main([*words, "--dry-run", *self._server.arguments, *["--json"] * bool(speaks)])
        print(output.getvalue())
        Path(output_file).write_text(output.getvalue())
        if speaks:
            assert {reply["status"] for reply in json.loads(output.getvalue())["replies"]} == {"succeeded"}, line
        return status, output.getvalue()


def _save_if_named(text):
    if named := re.match(r"(?:#|<!--) (\w+\.\w+)( -->)?\n", text):
        Path(named[1]).write_text(text)


def _load_job_with(name, text):
    shutil.rmtree(folder := Path("example"), ignore_errors=True)
    folder.mkdir()
    write_job(folder, *(square_room(title, 5 * n) for n, title in enumerate(["Kitchen", "Hall", "Living room"])))
    (folder / name).write_text(text)
    load_job(folder)
