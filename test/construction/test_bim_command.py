import errno
import json
import random
import re
import zipfile

import numpy as np
import pytest
import yaml
from matplotlib.image import imread
from shapely import box

from construction.floor_checks import assert_can_be_painted
from construction.ifc_models import Storey
from saytree.cli import main
from saytree_construction.bim import job_folder
from saytree_construction.job import load_job
from saytree_construction.job_world import job_world

AWKWARD_NAME = "$\\bad{ 寝室: #1 [red]\x1b[2J$"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    storey = Storey()
    storey.room("101", outline := box(0, 0, 5, 4) - box(3, 2.5, 5, 4), AWKWARD_NAME)
    storey.walls(outline)
    storey.add("IfcBuildingElementProxy", box(0, 0, 1, 1), name="keep-out")
    for number in (2, 3):
        storey.room(f"10{number}", box(10 * number, 0, 10 * number + 2, 3), "Bedroom")
    storey.shapeless("104")
    return storey.save(tmp_path_factory.mktemp("model"))


@pytest.fixture
def bim(capsys):
    def run(*arguments):
        status = main(["bim", *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments else out + err

    return run


def occupancy(path, *points):
    """As map_server reads a trinary map."""
    about = yaml.safe_load(path.read_text())
    greys = imread(path.parent / about["image"])[::-1]
    cells = ((np.array(points) - about["origin"][:2]) // about["resolution"]).astype(int)
    shades = [(255 - int(greys[row, column])) / 255 for column, row in cells]
    assert (about["negate"], about["mode"]) == (0, "trinary")
    return [100 if shade > about["occupied_thresh"] else 0 if shade < about["free_thresh"] else -1 for shade in shades]


def test_rooms_are_listed(bim, model):
    status, listing = bim(model, "--json")
    rooms = [(room["name"], room["storey"], room["area_m2"]) for room in listing["rooms"]]
    assert (status, rooms) == (
        0,
        [("101", "Ground", 17), ("102", "Ground", 6), ("103", "Ground", 6), ("104", "Ground", None)],
    )
    _, text = bim(model)
    assert "[red]" in text
    assert "\x1b" not in text


def test_a_zipped_model_is_read(bim, model, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "model.ifczip", "w") as archive:
        archive.write(model, "inner.ifc")
    assert bim(path, "--json") == bim(model, "--json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_a_model_that_was_saved_by_an_editor_keeps_its_accents(bim, model, tmp_path, encoding):
    text = "\n" + model.read_text().replace("Bedroom", "S\xe9jour")
    (path := tmp_path / "b\xe2timent A.IFC").write_text(text, encoding, newline="\r\n")
    assert bim(path, "--json")[1]["rooms"][1]["long_name"] == "S\xe9jour"


def test_a_storey_gives_all_its_rooms_that_can_be_painted(bim, model, tmp_path):
    status, result = bim(model, "--room", "ground", "--out", tmp_path, "--json")
    assert (status, [room["name"] for room in result["rooms"]]) == (0, ["101"])
    assert result["message"].count("cannot be painted") == 3


def test_a_job_is_written_with_its_maps_and_picture(bim, model, tmp_path):
    status, result = bim(model, "--room", "101", "--out", out := tmp_path / "new/job", "--json")
    job = load_job(out)
    assert (status, result["files"]) == (0, sorted(path.name for path in out.iterdir()))
    assert result["rooms"][0]["locations"] == len(job.locations) > 5
    assert job_world(job).entities[job.rooms[0].name].aka == (AWKWARD_NAME,)
    places = [(4, 1), (1, 3.9), (4, 2.6), (-0.1, 2), (4.5, 3.7), (0.5, 0.5)]
    assert occupancy(out / "map.yaml", *places) == [0, 0, 100, 100, -1, 0]
    assert occupancy(out / "keepout_mask.yaml", *places) == [0, 0, 0, 0, 0, 100]
    colours = np.round(imread(out / "plan.png")[..., :3] * 255)
    assert (colours == (0, 158, 115)).all(axis=-1).sum() > 5_000


def test_a_repeated_name_lists_guids_that_work(bim, model, tmp_path):
    guids = [room["guid"] for room in bim(model, "--json")[1]["rooms"][1:3]]
    status, text = bim(model, "--room", "bedroom", "--out", tmp_path)
    assert status == 2
    assert all(guid in text for guid in guids)
    status, result = bim(model, "--room", guids[1], "--out", tmp_path, "--json")
    assert (status, result["status"]) == (3, "refused")
    assert "Bedroom 103 cannot be painted" in result["message"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["--room", "101"], "go together"), (["--room", "Bedrom", "--out", "x"], "mean Bedroom")]
)
def test_bad_options(bim, model, arguments, cause):
    status, text = bim(model, *arguments)
    assert status == 2
    assert cause in text


def test_nothing_is_overwritten(bim, model, tmp_path):
    (mine := tmp_path / "world.yaml").write_text("mine")
    for out in (tmp_path, mine, mine / "below"):
        assert bim(model, "--room", "101", "--out", out)[0] == 2
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "mine")


@pytest.mark.parametrize("name", ["", "new"])
def test_a_full_disk_leaves_nothing(bim, model, tmp_path, monkeypatch, name):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(job_folder, "draw_plan", fail)
    status, text = bim(model, "--room", "101", "--out", tmp_path / name)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "No space left" in text


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: b"", "it is empty"),
        (lambda whole: random.Random(0).randbytes(999), "not an IFC file"),
        (lambda whole: b"PK" + whole, "not a readable"),
        (lambda whole: whole[: len(whole) // 2], "cut off"),
        (lambda whole: whole[: whole.rindex(b"ENDSEC")], "cut off"),
        (lambda whole: whole[: len(whole) // 3] + whole[len(whole) // 2 :], "damaged"),
        (lambda whole: whole.replace(b"IFCSPACE(", b"IFCSPOCE("), "IFCSPOCE"),
        (lambda whole: re.sub(rb"(#\d+)(=IFCLOCALPLACEMENT\()\$", rb"\1\2\1", whole), "relative to itself"),
        (lambda whole: whole.replace(b"'IFC4'", b"'IFC9'"), "IFC9"),
    ],
)
def test_a_damaged_model_is_bad_input(bim, model, tmp_path, damage, cause):
    (path := tmp_path / "damaged.ifc").write_bytes(damage(model.read_bytes()))
    status, text = bim(path)
    assert status == 2
    assert cause in text


@pytest.mark.parametrize("name", ["duplex", "simple_house", "tall_building", "tall_building_feet_DERIVED"])
def test_areas_of_real_models(bim, shared, name):
    expected = json.loads((shared / "data/ifc/expected.json").read_text())[f"{name}.ifc"]["spaces"]
    rooms = bim(shared / f"data/ifc/{name}.ifc", "--json")[1]["rooms"]
    assert {room["guid"]: (room["name"], room["storey"], room["area_m2"]) for room in rooms} == {
        space["guid"]: (space["name"], space["storey"], (area := space["footprint_m2"]) and pytest.approx(area, 0.02))
        for space in expected
    }


@pytest.mark.parametrize(
    ("name", "room"), [("duplex", "A203"), ("simple_house", "living-space/0"), ("tall_building_feet_DERIVED", "11")]
)
def test_jobs_from_real_models(bim, shared, tmp_path, name, room):
    assert bim(shared / f"data/ifc/{name}.ifc", "--room", room, "--out", tmp_path)[0] == 0
    job = load_job(tmp_path)
    assert_can_be_painted(job, job_world(job))
