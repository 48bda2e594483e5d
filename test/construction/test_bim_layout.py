import itertools
import math
import random
import re

import numpy as np
import pytest
import shapely
from shapely import Point, Polygon, affinity, box

from construction.floor_checks import assert_can_be_painted, patch
from construction.ifc_models import Storey
from construction.job_files import EAST, NORTH, SOUTH, WEST
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_construction.bim import job_folder
from saytree_construction.bim.convex import convex_pieces
from saytree_construction.bim.layout import lay_out, length_by_cause
from saytree_construction.bim.model import Model
from saytree_construction.bim.placement import Cause
from saytree_construction.bim.route import short_order
from saytree_construction.job import load_job
from saytree_construction.job_world import job_world

ROOM = box(0, 0, 6, 4)
DOOR, WINDOW = box(2, -0.2, 2.9, 0), box(2.5, 4, 4, 4.2)


def walled(outline=ROOM, **frame):
    storey = Storey(**frame)
    storey.room("1", outline, "Study")
    return storey, storey.walls(outline)


@pytest.fixture
def paint(tmp_path, monkeypatch):
    """Lay out rooms, write their job, read it back and check it against its own world."""
    monkeypatch.setattr(job_folder, "draw_plan", lambda layout, path: None)

    def run(storey, *names, flatness=0.02, **options):
        model = Model(storey.save(tmp_path))
        layout = lay_out(model, [model.find(name) for name in names or ["1"]], **options)
        job_folder.write_job(layout, folder := tmp_path / f"job{len(list(tmp_path.iterdir()))}")
        job = load_job(folder)
        assert_can_be_painted(job, job_world(job), flatness)
        return layout.rooms[0], job

    return run


def painted(job):
    return shapely.union_all([patch(one.stance).buffer(0.02, cap_style="square") for one in job.locations])


@pytest.mark.parametrize(
    "frame",
    [
        {},
        {"unit": "millimetre", "turn": 0.5, "schema": "IFC2X3"},
        {"unit": "foot", "turn": -2.0, "origin": (512_345.6, 6_789_012.3, 41.0)},
    ],
)
def test_the_wall_is_covered_and_openings_are_not(paint, frame):
    storey, wall = walled(**frame)
    storey.opening(wall, DOOR, 0, 2.1, "IfcDoor")
    storey.opening(wall, WINDOW, 0.9, 2.1, "IfcWindow")
    storey.opening(wall, box(6, 1, 6.2, 3), 1.7, 2.3, "IfcWindow")
    layout, job = paint(storey)

    to_map = job.building_to_map

    def in_map(outline):
        return shapely.transform(storey.in_building(outline), lambda x, y: to_map.apply(x, y)[:2], interleaved=False)

    assert layout.space.area == pytest.approx(24, abs=0.01)
    assert job.building_to_map.z == -frame.get("origin", (0, 0, 0))[2]
    assert np.abs(job.rooms[0].stance).max() < 20
    assert not painted(job).intersects(in_map(DOOR | WINDOW))
    within_reach = ROOM.exterior - (DOOR | WINDOW).buffer(0.12) - shapely.MultiPoint(ROOM.exterior.coords).buffer(0.42)
    assert (in_map(within_reach) - painted(job)).length < 0.01
    assert layout.painted_length == pytest.approx((in_map(ROOM.exterior) & painted(job)).length, abs=0.25)
    assert layout.paintable_length == pytest.approx(20 - 0.9 - 1.5 - 0.16, abs=0.06)
    assert len(job.locations) <= 20


def test_an_unfilled_hatch_and_a_door_that_cuts_no_hole_are_avoided(paint):
    storey, wall = walled()
    storey.opening(wall, WINDOW, 1.0, 1.3)
    storey.add("IfcDoor", box(2, -0.12, 2.9, -0.08), top=2.1)
    assert not painted(paint(storey)[1]).intersects(DOOR | WINDOW)


def test_a_room_with_wings_and_a_column(paint):
    outline = box(0, 0, 9, 7) - box(3, 3.5, 6, 7)
    storey, _ = walled(outline, turn=0.3)
    storey.add("IfcColumn", Point(4.5, 1.2).buffer(0.2))
    layout, job = paint(storey)
    assert layout.painted_length > 0.75 * outline.length
    assert all(storey.in_building(outline).contains(Point(one.stance[:2])) for one in (*job.rooms, *job.locations))
    stops = np.array([one.stance[:2] for one in job.locations])
    assert np.hypot(*np.diff(stops, axis=0).T).sum() < outline.length


def test_a_gentle_curve_is_painted_and_a_tight_one_reported(paint):
    layout, _ = paint(walled(box(-3, 21, 3, 26) & Point(0, 0).buffer(25, 200))[0])
    assert layout.painted_length > 0.85 * layout.paintable_length
    layout, _ = paint(walled(ROOM | Point(6, 2).buffer(1.8))[0])
    assert length_by_cause(layout.stretches)[Cause.CURVED] > 3


def test_furniture_is_kept_clear_of_unless_it_is_not_yet_in(paint):
    storey, _ = walled()
    storey.add("IfcFurniture", sofa := box(2, 0, 4, 0.9), top=0.8)
    storey.add("IfcFurniture", box(1, 1, 5, 3), top=0.01, name="rug")
    storey.add("IfcBeam", box(0, 1.9, 6, 2.1), 2.2, 2.6)
    layout, job = paint(storey)
    assert not painted(job).intersects(sofa)
    assert length_by_cause(layout.stretches)[Cause.OBSTRUCTED] >= 2
    assert painted(paint(storey, with_furniture=False)[1]).covers(sofa & ROOM.exterior)


def test_wall_beyond_a_narrow_neck_is_reported(paint):
    layout, job = paint(walled(ROOM | box(6, 1.6, 8, 2.4) | box(8, 0, 11, 4))[0])
    assert max(one.stance[0] for one in job.locations) < 6
    assert length_by_cause(layout.stretches)[Cause.CUT_OFF] > 8


@pytest.mark.parametrize("drawn", [ROOM.buffer(0.1, join_style="mitre"), ROOM.buffer(-0.05)])
def test_walls_are_found_where_the_space_is_not_drawn_to_their_faces(paint, drawn):
    storey = Storey()
    storey.room("1", drawn)
    storey.walls(ROOM)
    assert paint(storey)[0].paintable_length == pytest.approx(20, abs=0.4)


def test_a_space_with_only_a_plan_outline(paint):
    storey = Storey(unit="millimetre")
    storey.drawn_room("1", ROOM)
    storey.walls(ROOM)
    assert paint(storey)[0].space.area == pytest.approx(24)


def test_a_stairwell_becomes_a_no_go_zone(paint):
    storey, _ = walled()
    storey.add("IfcSlab", ROOM.buffer(0.2) - (well := box(4.5, 0.1, 5.9, 2)), -0.2, 0)
    assert Polygon(paint(storey)[1].no_go["opening in the floor"]).symmetric_difference(well).area < 0.01


@pytest.mark.parametrize("ifc_class", ["IfcSpace", "IfcSpatialZone", "IfcBuildingElementProxy"])
def test_no_go_zones_are_imported(paint, ifc_class):
    storey, _ = walled(origin=(1000, 2000, 0))
    storey.add(ifc_class, zone := box(4.5, 0, 6, 2), name="No-Go Zone: wet screed")
    storey.add(ifc_class, box(0, 0, 3, 4), 3, 5, name="Keep out, upstairs")
    layout, job = paint(storey)
    [(name, outline)] = job.no_go.items()
    assert name == "No-Go Zone: wet screed"
    assert Polygon(outline).equals(zone)
    assert length_by_cause(layout.stretches)[Cause.NO_GO] > 3


def test_a_no_go_zone_with_no_shape_is_not_passed_over(paint):
    storey, _ = walled()
    storey.shapeless("Keep out")
    with pytest.raises(Refusal, match="'Keep out' has no usable shape"):
        paint(storey)


def test_the_markers_and_zones_of_the_storey_above_are_not_this_one_s(paint):
    storey, _ = walled()
    storey.next_storey("First")
    storey.shapeless("Keep out")
    storey.marker(5, 2, EAST, z=2.6)
    assert not paint(storey)[0].is_authored


def test_an_authored_location_does_not_reach_over_a_no_go_zone(paint):
    storey, _ = walled()
    storey.add("IfcSpatialZone", box(5.85, 1, 6, 3), name="No-go")
    storey.marker(5, 2, EAST)
    storey.marker(1, 2, WEST)
    layout, job = paint(storey)
    assert (len(job.locations), "in or beside a no-go zone" in layout.notes[0]) == (1, True)


@pytest.mark.parametrize("limit", ["survey.MAX_SPAN", "layout.MAX_ROOMS", "layout.MAX_LOCATIONS", "building.MAX_WALLS"])
def test_no_job_is_written_that_is_past_a_limit(paint, monkeypatch, limit):
    monkeypatch.setattr(f"saytree_construction.bim.{limit}", 0)
    with pytest.raises(InputError, match="limit of 0"):
        paint(walled()[0])


def test_authored_locations_are_imported(paint):
    storey, wall = walled(unit="millimetre")
    storey.opening(wall, DOOR, 0, 2.1, "IfcDoor")
    storey.marker(5, 2, EAST, Sequence=7, **{"Stroke Time": 3})
    storey.marker(1.1, 2, WEST, sequence="2", stroke_time=1)
    storey.marker(3, 4, NORTH, Sequence=8)
    storey.marker(2.5, 1, SOUTH, Sequence=9)
    storey.marker(3, 2, EAST, z=2.6, Sequence=10)
    storey.marker(30, 2, EAST, Sequence=11, Area="Study")
    storey.marker(5, 2, EAST, z=3.0, Sequence=7)
    model_notes = [
        "8 .* moved 1.00 m",
        "9 .* runs onto a door",
        "10 .* on the ceiling",
        "11 .* faces no wall",
        "start inside",
    ]
    layout, job = paint(storey, flatness=0.11)
    found = [(one.number, *one.stance, one.strokes) for one in job.locations]
    assert np.allclose(found, [(2, 1.1, 2, WEST, 1), (7, 5, 2, EAST, 3), (8, 3, 3, NORTH, 2)], atol=1e-3)
    assert all(re.search(pattern, note) for pattern, note in zip(model_notes, layout.notes, strict=True))


@pytest.mark.parametrize(("second", "cause"), [({"Sequence": 1}, "have Sequence 1"), ({"Strokes": "two"}, "integer")])
def test_bad_markers_are_bad_input(paint, second, cause):
    storey, _ = walled()
    storey.marker(5, 2, EAST, Sequence=1)
    storey.marker(1, 2, WEST, **second)
    with pytest.raises(InputError, match=cause):
        paint(storey)


def two_rooms_off_a_corridor(door_width):
    storey = Storey()
    outlines = {"1": box(0, 0, 4, 4), "2": box(4.2, 0, 8, 4), "corridor": box(0, 4.2, 8, 6)}
    for name, outline in outlines.items():
        storey.room(name, outline, "Office")
    wall = storey.add("IfcWall", box(-0.2, -0.2, 8.2, 6.2) - shapely.union_all(list(outlines.values())))
    for left in (1, 5):
        storey.opening(wall, box(left, 4, left + door_width, 4.2), 0, 2.1, "IfcDoor")
    return storey


def test_a_job_spans_rooms_through_wide_doors_only(paint):
    layout, job = paint(two_rooms_off_a_corridor(1.4), "2", "1")
    assert not layout.notes
    assert [room.name for room in job.rooms] == ["office_2", "office_1"]
    assert [one.number for one in job.locations] == list(range(1, len(job.locations) + 1))
    with pytest.raises(Refusal, match="cannot drive between Office 2 and Office 1"):
        paint(two_rooms_off_a_corridor(0.9), "2", "1")


def test_spaces_that_cannot_be_painted_get_a_reason(tmp_path):
    storey, _ = walled()
    storey.shapeless("idea")
    storey.room("upstairs", ROOM, bottom=3)
    storey.describe(storey.room("yard", box(0, 10, 6, 14)), IsExternal=True)
    storey.room("terrace", terrace := box(10, 0, 16, 4))
    storey.walls(terrace, top=1.0)
    storey.room("cupboard", cupboard := box(20, 0, 21.4, 3))
    storey.walls(cupboard)
    storey.room("nook", nook := box(30, 0, 31.7, 1.7))
    storey.walls(nook)
    model = Model(storey.save(tmp_path))
    for names, reason in {
        "idea": "no geometry",
        "yard": "outdoors",
        "terrace": "no wall round it is solid",
        "cupboard": "no room to turn",
        "nook": "6.8 m of wall in a corner, or with no room",
        "1 upstairs": "3.00 m above",
    }.items():
        with pytest.raises(Refusal, match=reason):
            lay_out(model, [model.find(name) for name in names.split()])


@pytest.mark.parametrize("seed", range(5))
def test_the_order_is_nearly_the_shortest(seed):
    chance = random.Random(seed)
    start, *stances = [(chance.uniform(0, 6), chance.uniform(0, 4), 0.0) for _ in range(8)]

    def length(order):
        return sum(itertools.starmap(math.dist, itertools.pairwise([start, *order])))

    order = short_order(start, stances, ROOM)
    assert sorted(order) == sorted(stances)
    assert length(order) <= 1.03 * min(map(length, itertools.permutations(stances)))


def test_the_order_goes_round_a_partition():
    left, right = ([(x, y, 0.0) for y in (1, 3, 5)] for x in (0.9, 1.1))
    assert short_order((0.9, 0, 0), right + left, box(0, 0, 2, 7) - box(0.95, 0, 1.05, 6)) == left + right[::-1]


@pytest.mark.parametrize("seed", range(5))
def test_convex_pieces_tile_their_outline(seed):
    chance = random.Random(seed)
    bars = [affinity.rotate(box(-3, -0.2, 3, 0.2), chance.uniform(0, 180), (chance.random(), 0)) for _ in range(3)]
    outline = shapely.union_all([*bars, Point(0, 0).buffer(2, 3).exterior.buffer(0.1, 1)])
    pieces = convex_pieces(outline)
    assert shapely.union_all([piece.convex_hull for piece in pieces]).symmetric_difference(outline).area < 1e-5
    assert sum(piece.area for piece in pieces) == pytest.approx(outline.area)
