import json
import subprocess
import sys

import pytest

from construction.job_files import EAST, room, square_room, write_job
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_construction.job import Location, Profile, load_job
from saytree_construction.rooms import MAX_LOCATIONS


def test_a_job_is_read_in_sequence_order(tmp_path):
    study = square_room("Guest_room", first=5)
    study["Painting_Location"].reverse()
    job = load_job(write_job(tmp_path, study))
    assert [(one.name, one.title, one.stance) for one in job.rooms] == [("guest_room", "Guest room", (2, 2, 0))]
    assert [location.number for location in job.locations] == [5, 6, 7, 8]
    assert job.locations[0] == Location("location_5", 5, (3, 2, EAST), 2, "guest_room")
    assert job.profile == Profile("7", "Roller", ("Wall_painting",), ("paintWall", "scanRoom"))
    assert (job.specification, job.guideline) == ("Scan, then paint.\n", "")


def test_the_papers_job(shared):
    job = load_job(shared / "suites/painting/job")
    assert [location.number for location in job.locations] == list(range(1, 10))
    assert job.locations[4] == Location("location_5", 5, (12.29, 5.88, 0), 2, "living_room")


@pytest.mark.parametrize(("first", "numbers"), [(1, [5, 6, 7, 8]), (11, [11, 12, 13, 14])])
def test_numbers_are_unique_over_the_job(tmp_path, first, numbers):
    job = load_job(write_job(tmp_path, square_room("A"), square_room("B", 5, first)))
    assert [location.number for location in job.locations] == [1, 2, 3, 4, *numbers]


def test_any_title_gives_a_name_of_its_own(tmp_path):
    titles = ["Bedroom", "bedroom", 101, "Location 1", "Küche (EG)", "???", "not"]
    job = load_job(write_job(tmp_path, *map(square_room, titles)))
    names = ["bedroom", "bedroom_2", "room_101", "room_location_1", "küche_eg", "room", "room_not"]
    assert [one.name for one in job.rooms] == names


def test_files_as_windows_and_people_write_them(tmp_path):
    entry = {"x": "3.0", "y": " 2 ", "ORIENTATION": "0", "Stroke Time": 3.0, "sequence": "1", "Mark": "P1"}
    record = {"AREA": " Study ", "room location": {"x": 2, "y": 2}, "Painting_Locations": [entry]}
    for name, text in {
        "Painting Locations.JSON": json.dumps(record, indent="\t"),
        "RobotProfile.json": '{"robot_id": 7, "Skills": "paintWall; scanRoom"}',
        "Task-Specification.TXT": "Scan.\nPaint.",
        "interaction_guidelines.md": "Be brief.",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    job = load_job(tmp_path)
    assert job.locations == (Location("location_1", 1, (3, 2, 0), 3, "study"),)
    assert (job.profile.id, job.profile.skills) == ("7", ("paintWall", "scanRoom"))
    assert (job.specification, job.guideline) == ("Scan.\nPaint.", "Be brief.")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": "east"}, r"json:\d\d: .*1.X: input should be a valid number"),
        ({"X": float("nan")}, "finite"),
        ({"X": 12290}, "give metres"),
        ({"Surfce": "Ceiling"}, "did you mean Surface"),
        ({"strokes": 3}, "given twice"),
        ({"Y": None}, "Y: field required"),
        ({"Orientation": 90}, "radians, not degrees"),
        ({"stroke_time": 0}, "greater than or equal to 1"),
        ({"stroke_time": 1.5}, "valid integer"),
        ({"stroke_time": True}, "not true or false"),
        ({"Sequence": 1}, r"json:\d\d: Sequence 1 is used twice in Study"),
    ],
)
def test_a_bad_location_is_named(tmp_path, change, cause):
    study = square_room("Study")
    study["Painting_Location"][1] |= change
    with pytest.raises(InputError, match=cause):
        load_job(write_job(tmp_path, study))


@pytest.mark.parametrize("name", ["painting_locations.json", "robot_profile.json"])
def test_a_file_cut_off_anywhere_is_refused(tmp_path, name):
    path = write_job(tmp_path) / name
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=rf"{name}:\d+: not valid JSON"):
            load_job(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("painting_locations.json", b"[]", "lists no room"),
        ("painting_locations.json", b"[" * 100_000, "nested too deeply"),
        ("robot_profile.json", b'{"Skill": [], "Skill": ["paintWall"]}', "'Skill' is given twice"),
        ("robot_profile.json", b'{"Skill": ["paintWall",]}', "comma"),
        pytest.param("robot_profile.json", b"[" + b"0," * 1_000_001, "past the limit", id="too many values"),
        ("robot_profile.json", b'// ours\n{"Skill": []}', "found '// ours'"),
        ("robot_profile.json", b'{"Name": "Roller"}', "Skill: field required"),
        ("task_specification.md", b" \n", "is empty"),
        ("task_specification.md", b"one\ntw\xf6", "md:2: not UTF-8"),
        ("task_specification.txt", b"Paint.", "keep one"),
        ("site.yaml", b"\r\n", "site.yaml: is empty"),
        ("site.yaml", b"version: 2", "site.yaml:1: version"),
        ("world.yaml", b"entities: {a: [", "world.yaml:.*not valid YAML"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, name, content, cause):
    (write_job(tmp_path) / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_job(tmp_path)


def test_a_missing_file_or_folder_is_named(tmp_path):
    (write_job(tmp_path) / "robot_profile.json").unlink()
    with pytest.raises(InputError, match=r"has no robot_profile\.json"):
        load_job(tmp_path)
    with pytest.raises(InputError, match="cannot be read as a job folder"):
        load_job(tmp_path / "nowhere")


@pytest.mark.parametrize("change", [{"Z": 2.6}, {"Surface": "Ceiling"}, {"Task": "Ceiling_painting"}])
def test_a_ceiling_is_refused(tmp_path, change):
    study = square_room("Study")
    study["Painting_Location"][2] |= change
    with pytest.raises(Refusal, match="location 3 of Study is on the ceiling"):
        load_job(write_job(tmp_path, study))


def test_an_upper_floor_is_not_a_ceiling(tmp_path):
    study = square_room("Study")
    for place in (study["Room_Location"], *study["Painting_Location"]):
        place["Z"] = 3.1
    assert len(load_job(write_job(tmp_path, study)).locations) == 4


def test_the_limit_on_locations(tmp_path):
    stances = [(1, index, EAST) for index in range(MAX_LOCATIONS + 1)]
    assert len(load_job(write_job(tmp_path, room("Hall", (0, 0), stances[1:]))).locations) == MAX_LOCATIONS
    with pytest.raises(InputError, match="past the limit"):
        load_job(write_job(tmp_path, room("Hall", (0, 0), stances)))


def test_reading_a_job_needs_no_extra():
    code = "import sys, saytree_construction.job_world; sys.exit(bool({'ifcopenshell', 'matplotlib'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
