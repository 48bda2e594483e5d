import math
from importlib.resources import files
from pathlib import Path

import pytest
from shapely import Polygon, box

from construction.floor_checks import assert_can_be_painted, solid
from construction.job_files import EAST, NORTH, SOUTH, WEST, room, square_room, write_job
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.world import World
from saytree_construction.job import load_job
from saytree_construction.job_world import job_world

WORLDS = Path(str(files("saytree_simulation") / "worlds"))


def ring(title, radius, count, turn=0.0):
    angles = [math.tau * index / count + turn - math.pi for index in range(count)]
    return room(title, (0, 0), [(radius * math.cos(angle), radius * math.sin(angle), angle) for angle in angles])


L_SHAPE = [(7, 1.5, EAST), (6, 2, NORTH), (4.5, 2, NORTH), (2, 4.5, EAST), (2, 6, EAST), (1.5, 7, NORTH)]
JOBS = {
    "one location": [room("Cell", (0, 0), [(0, 0, NORTH)])],
    "turned": [ring("Turned", 1.5, 4, 0.4)],
    "round": [ring("Round", 3, 11)],
    "L-shaped": [room("L", (1.5, 1.5), [*L_SHAPE, (1, 4, WEST), (4, 1, SOUTH)])],
    "a wing that opens between two patches of one wall": [
        room("Wing", (2, 1), [(1, 2, NORTH), (9, 2, NORTH), (6, 3.9, EAST), (5, 3.9, SOUTH + 3), (5, 1.4, EAST)])
    ],
    "three rooms": [square_room("A"), square_room("B", 4.15), square_room("C", 12)],
    "rooms whose walls are painted all over": [
        room(
            f"Room {left}",
            (left + 2, 2),
            [(left + x, y, heading) for x, heading in ((1, WEST), (3, EAST)) for y in (0.8, 1.6, 2.4, 3.2)]
            + [(left + x, 1, SOUTH) for x in (0.8, 1.6, 2.4, 3.2)],
        )
        for left in (0, 4.2)
    ],
}


@pytest.mark.parametrize("name", JOBS)
def test_walls_are_made_to_fit(tmp_path, name):
    job = load_job(write_job(tmp_path, *JOBS[name]))
    assert_can_be_painted(job, job_world(job))


def test_the_papers_job_gets_a_rectangle_and_fits_the_apartment(shared):
    job = load_job(shared / "suites/painting/job")
    [inside] = solid(job_world(job)).interiors
    assert Polygon(inside).symmetric_difference(box(4.2, 4.2, 13.29, 8.32)).area < 1e-6
    apartment = World(WORLDS / "apartment.yaml")
    assert [apartment.entities[one.name].stance for one in job.locations] == [one.stance for one in job.locations]
    assert_can_be_painted(job, job_world(job, apartment))


def test_entities_come_from_the_job_and_the_building_from_the_base(tmp_path):
    job = load_job(write_job(tmp_path, room("Front: #room", (7, 6), [(6, 5.2, SOUTH)], first=12)))
    (tmp_path / "site.yaml").write_text("no_go: {wet screed: [[9, 5], [10, 5], [10, 6]]}")
    base = World(WORLDS / "apartment.yaml")
    world = job_world(load_job(job.folder), base)
    assert world.tagged("wall") == ["location_12"]
    assert world.entities["front_room"].aka == ("Front: #room",)
    assert "kitchen" in world.tagged("room")
    assert world.building.walls == base.building.walls
    assert list(world.building.no_go) == ["wet screed"]
    assert list(job_world(load_job(job.folder), with_building=False).no_go) == ["wet screed"]


def test_every_place_in_the_apartment_can_be_reached(tmp_path):
    apartment = World(WORLDS / "apartment.yaml")
    walls = [apartment.entities[name].stance for name in apartment.tagged("wall")]
    rooms = [room(name, apartment.entities[name].stance, walls) for name in apartment.tagged("room")]
    assert_can_be_painted(load_job(write_job(tmp_path, *rooms)), apartment)


@pytest.mark.parametrize(
    ("base", "stance", "cause"),
    [
        ("apartment.yaml", (7, 6, SOUTH), "location_1 faces no wall 0.8 to 1.2 m ahead"),
        ("apartment.yaml", (4.7, 5.2, SOUTH), "location_1 is 0.50 m from an obstacle"),
        ("apartment.yaml", (8.6, 7.32, NORTH), "faces no wall"),
        ("desk.yaml", (7, 6, SOUTH), "has no building"),
    ],
)
def test_a_world_that_does_not_fit_is_refused(tmp_path, base, stance, cause):
    job = load_job(write_job(tmp_path, room("Study", (7, 6), [stance])))
    with pytest.raises(InputError, match=cause):
        job_world(job, World(WORLDS / base))


def test_locations_that_no_walls_fit_still_serve_a_dry_run(tmp_path):
    job = load_job(write_job(tmp_path, room("Study", (-2, 0), [(0, 0, EAST), (1, 0, EAST)])))
    with pytest.raises(InputError, match=r"no walls fit these locations.*location_2"):
        job_world(job)
    assert job_world(job, with_building=False).tagged("wall") == ["location_1", "location_2"]
