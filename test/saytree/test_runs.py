import json
import shutil

import pytest

from helpers import JOB, WARD_OPTIONS, calls, tree_xml
from saytree import InputError, Mission, Options
from saytree.events import Stepped


class Crash(BaseException):
    pass


def cuts_of(run_dir, tmp_path):
    """The run as a crash would have left it after each record, with the next one torn."""
    lines = (run_dir / "journal.jsonl").read_bytes().splitlines(keepends=True)
    is_job = json.loads(lines[0])["site"] is not None
    for kept in range(1 if is_job else 2, len(lines)):
        (folder := tmp_path / f"cut-{kept}").mkdir()
        (folder / "journal.jsonl").write_bytes(b"".join(lines[:kept]) + lines[kept][:25])
        yield folder


def test_a_job_cut_off_anywhere_ends_as_it_would_have(cli, model_server, tmp_path):
    model_server.replies |= {"Skip 2": "skip(2)", "Half speed for 5": "speed(5): 50%", "Paint 1 again": "repeat(1)"}
    said = ("--say", "Skip 2", "--say", "Half speed for 5", "--say-after", "painted(location_3)", "Paint 1 again")
    whole = cli(
        "run", "--job", JOB, *said, "--dry-run", "--run-dir", tmp_path / "run", "--json", *model_server.arguments
    )

    def work(result):
        walls = [step["ports"]["location"] for step in result["steps"] if step["behavior"] == "PaintWall"]
        return walls, {step["speed"] for step in result["steps"] if step["ports"] == {"location": "location_5"}}

    assert work(whole.json) == ([f"location_{number}" for number in (1, 3, 4, 5, 6, 1)], {0.5})
    for folder in cuts_of(tmp_path / "run", tmp_path):
        assert cli("log", folder, "--json").json["status"] == "unfinished"
        resumed = cli("resume", folder, "--json")
        assert (resumed.code, work(resumed.json)) == (0, work(whole.json)), folder.name
        assert cli("log", folder, "--json").json["steps"] == resumed.json["steps"]


@pytest.mark.parametrize("is_synthesized", [True, False])
def test_any_other_run_cut_off_anywhere_repeats_no_step(cli, tmp_path, is_synthesized):
    body = '<Sequence><Drive place="station"/><Repeat num_cycles="3"><Chime/></Repeat><Drive place="bed_2"/></Sequence>'
    (tmp_path / "t.xml").write_bytes(tree_xml(body))
    what = ("--goal", "at(jug, station) and lit(night_light)") if is_synthesized else ("--tree", tmp_path / "t.xml")
    whole = cli("run", *what, *WARD_OPTIONS, "--run-dir", tmp_path / "run", "--json")
    for folder in cuts_of(tmp_path / "run", tmp_path):
        assert cli("resume", folder, "--json").json["steps"] == whole.json["steps"], folder.name


def test_a_journal_from_before_the_later_fields_resumes(cli, tmp_path):
    later = ["vision_model", "vision_base_url", "always_look", "record", "groot_port", "groot_force"]
    whole = cli("run", "--goal", "at(jug, station)", *WARD_OPTIONS, "--run-dir", tmp_path, "--json")
    records = [json.loads(line) for line in (tmp_path / "journal.jsonl").read_text().splitlines()[:5]]
    for fields in (records[0]["options"], *records):
        for name in (*later, "instruction", "answers", "joined", "node"):
            fields.pop(name, None)
    (tmp_path / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    assert cli("resume", tmp_path, "--json").json["steps"] == whole.json["steps"]


def crash_when(wanted):
    def listen(event):
        if isinstance(event, Stepped) and f"{event.event.step} {event.event.kind}" == wanted:
            raise Crash

    return listen


def test_a_held_object_is_still_held_after_a_crash(tmp_path):
    with pytest.raises(Crash), Mission(Options(run_dir=tmp_path), crash_when("Approach(tray) started")) as mission:
        mission.run(goal="at(soup_can, tray)")
    with Mission.reopen(tmp_path) as mission:
        result = mission.run()
    assert (result.status, result.truth["at"]["soup_can"], calls(result).count("Grasp(soup_can)")) == (
        "succeeded",
        "tray",
        1,
    )


def test_a_half_painted_wall_is_named_and_drawn(cli, model_server, tmp_path):
    options = Options(job=JOB, dry_run=True, run_dir=tmp_path / "run", **model_server.options)
    with pytest.raises(Crash), Mission(options, crash_when("PaintWall(location_2, 2) started")) as mission:
        mission.run()
    assert "Painted: 1 (2 strokes)" in cli("log", tmp_path / "run").out
    assert (tmp_path / "run/painted.svg").read_text().count('stroke="#d4a72c"') == 1
    assert "location 2 was left half painted" in cli("resume", tmp_path / "run").err


def test_a_finished_job_can_be_asked_for_more(cli, model_server, tmp_path):
    model_server.replies["Paint 1 again"] = "repeat(1)"
    cli("run", "--job", JOB, "--dry-run", "--run-dir", tmp_path / "run", *model_server.arguments)
    assert "Painted: 1-6, 1 " in cli("resume", tmp_path / "run", "--say", "Paint 1 again").out


def test_two_processes_cannot_drive_one_run(cli, tmp_path):
    with Mission(Options(dry_run=True, run_dir=tmp_path)) as mission:
        mission.run(goal="home()")
        with pytest.raises(InputError, match="another process"):
            Mission.reopen(tmp_path)
    before = (tmp_path / "journal.jsonl").read_bytes()
    assert cli("run", "--goal", "home()", "--dry-run", "--run-dir", tmp_path).code == 2
    assert (cli("resume", tmp_path).code, (tmp_path / "journal.jsonl").read_bytes()) == (0, before)


def test_a_run_does_not_go_on_as_something_else(cli, model_server, tmp_path):
    job = shutil.copytree(JOB, tmp_path / "job")
    cli("run", "--job", job, "--say", "stop", "--dry-run", "--run-dir", tmp_path / "run", *model_server.arguments)
    assert cli("resume", tmp_path / "run", "--seed", "4").code == 2
    locations = job / "painting_locations.json"
    locations.write_text(locations.read_text().replace('"Y": 1.5', '"Y": 1.4'))
    assert "locations have changed" in cli("resume", tmp_path / "run").err


@pytest.mark.parametrize(
    ("old", "new", "message"), [('"version": 1', '"version": 2', "version 2"), ('"type": "plan"', "!", "jsonl:2")]
)
def test_a_damaged_or_newer_journal_is_bad_input(cli, tmp_path, old, new, message):
    cli("run", "--goal", "home()", "--dry-run", "--run-dir", tmp_path)
    journal = tmp_path / "journal.jsonl"
    journal.write_text(journal.read_text().replace(old, new))
    for command in ("log", "resume"):
        run = cli(command, tmp_path)
        assert (run.code, message in run.err) == (2, True)


def test_a_speed_limit_is_back_in_force_before_a_resumed_tree_drives(cli, model_server, tmp_path):
    drives = '<NavigateToLocation location="location_1"/><NavigateToLocation location="location_2"/>'
    (tmp_path / "t.xml").write_bytes(tree_xml(f'<Sequence><SetNavigationSpeed speed="0.25"/>{drives}</Sequence>'))
    what = ("--job", JOB, "--tree", tmp_path / "t.xml", *model_server.arguments)
    cli("run", *what, "--dry-run", "--run-dir", tmp_path / "run")
    for folder in list(cuts_of(tmp_path / "run", tmp_path))[1:]:  # the first has no plan yet
        steps = cli("resume", folder, "--json").json["steps"]
        assert [step["speed"] for step in steps if step["behavior"] == "NavigateToLocation"] == [0.25, 0.25]
