"""PaintWall, judged by the physics."""

import json
import math

import numpy as np
import pytest
from py_trees.common import Status

from saytree_behavior_lib.scene import Scene
from simulation.painting_site import APARTMENT, Site, box, hall


def at_east_wall(world=None, seed=0, faults=()):
    site = Site(world or hall(), seed, faults)
    site.do("NavigateToLocation", "east")
    return site


def test_the_nine_walls_of_the_case_study():
    site = Site(APARTMENT, seed=3, faults=["blocked"])
    site.do("NavigateToLocation", "living_room")
    site.do("ScanRoom")
    walls = APARTMENT.tagged("wall")
    for wall in walls:
        site.paint(wall, 2)
    assert site.truth["strokes"] == dict.fromkeys(walls, 2)
    assert (site.truth["collisions"], site.truth["faults"]) == (0, ["blocked"])
    assert site.robot.painter.roller.press < site.truth["peak_force"] < 25
    assert site.robot.painter.is_stowed()


def test_it_corrects_the_error_that_navigation_leaves():
    site = at_east_wall(seed=1)
    assert math.dist(site.simulator.physics.stance()[:2], (7, 2.5)) > 0.1
    assert site.robot.base.stance()[:2] != pytest.approx(site.simulator.physics.stance()[:2], abs=0.005)
    site.do("PaintWall", "east", 1)
    x, y, yaw = site.simulator.physics.stance()
    assert (x, y, yaw) == (pytest.approx(7, abs=0.03), pytest.approx(2.5, abs=0.12), pytest.approx(0, abs=0.05))


@pytest.mark.parametrize("wall", [7.85, 8.2])
def test_it_paints_a_wall_that_is_nearer_or_further_than_planned(wall):
    site = at_east_wall(hall(east_wall=wall))
    site.do("PaintWall", "east", 1)
    assert (site.truth["strokes"], site.truth["collisions"]) == ({"east": 1}, 0)


def test_a_finished_wall_is_painted_again_in_full():
    site = at_east_wall()
    site.do("PaintWall", "east", 1)
    site.do("PaintWall", "east", 2)
    assert site.truth["strokes"] == {"east": 3}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("is_mapped", [True, False])
def test_the_roller_stays_off_a_door_frame_on_the_map_and_a_pillar_that_is_not(is_mapped, seed):
    site = at_east_wall(hall({"outline": box(7.975 if is_mapped else 7.75, 2.945, 8, 3.1)}), seed)
    if not is_mapped:
        site.context.world = hall()
    site.do("PaintWall", "east", 1)
    assert (site.truth["strokes"], site.truth["collisions"]) == ({"east": 1}, 0)


WINDOW = [{"outline": box(8, 0, 8.2, 5), "top": 0.9}, {"outline": box(8, 0, 8.2, 5), "bottom": 2}]
DOORWAY = [{"outline": box(8, 0, 8.2, 2.7)}]
SHELF = [{"outline": box(7.8, 2.4, 8, 2.7), "bottom": 1.0, "top": 1.04}]


@pytest.mark.parametrize(
    ("world", "reason"),
    [
        (hall(east_wall=None), "finds no wall"),
        (hall(*DOORWAY, east_wall=None), "breaks at a height of 0.45"),
        (hall(*WINDOW, east_wall=None), "breaks at a height of 0.9"),
        (hall(*SHELF), "breaks at a height of 1.0"),
    ],
)
def test_what_is_no_flat_wall_is_not_touched(world, reason):
    site = at_east_wall(world)
    assert reason in site.fail("PaintWall", "east", 1)
    assert (site.truth["peak_force"], site.truth["collisions"]) == (0, 0)


@pytest.mark.parametrize(("opening", "reason"), [(DOORWAY, "is free, flat wall"), (WINDOW, "the wall ends")])
def test_it_notices_an_opening_that_the_map_lacks(opening, reason):
    site = at_east_wall(hall(*opening, east_wall=None))
    site.context.world = hall()
    assert reason in site.fail("PaintWall", "east", 1)
    assert site.truth["strokes"] == {}
    assert site.robot.painter.is_stowed()


def test_too_much_force_stops_the_stroke():
    site = at_east_wall()
    painter = site.robot.painter
    painter.roller = painter.roller._replace(press=60.0, max_force=25.0)
    assert "its limit is 25 N" in site.fail("PaintWall", "east", 1)
    assert 25 < site.truth["peak_force"] < 32
    assert painter.is_stowed()


def test_it_does_not_paint_from_somewhere_else():
    site = at_east_wall()
    site.context.facts.apply(site.domain.effect("near(west)"))
    assert "m from west" in site.fail("PaintWall", "west", 1)
    assert not site.context.facts.holds(site.domain.formula("near(west)"))


def test_half_the_arm_speed_takes_twice_as_long():
    times = []
    for share in (1, 0.5):
        site = at_east_wall()
        site.do("SetArmSpeed", share)
        site.do("PaintWall", "east", 1)
        times.append(site.truth["rolling_s"])
    assert times[1] / times[0] == pytest.approx(2, rel=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_stops_at_any_moment_leave_the_count_exact(seed):
    site, rng = at_east_wall(seed=seed), np.random.default_rng(seed)
    node, clock, stops_on_wall = site.node("PaintWall", "east", 3), site.simulator, 0
    for stop_at in np.cumsum(rng.uniform(1.2, 17, 100)) + clock.now():
        if site.tick(node, until=lambda stop_at=stop_at: clock.now() > stop_at) is not Status.RUNNING:
            break
        stops_on_wall += site.robot.painter.force() > 5
        rolled_s = site.truth["rolling_s"]
        node.stop(Status.INVALID)
        site.wait(1)
        assert site.context.at_rest()
        assert site.truth["rolling_s"] - rolled_s < 0.21
    assert node.status is Status.SUCCESS
    assert stops_on_wall
    assert (site.truth["strokes"], site.truth["collisions"]) == ({"east": 3}, 0)
    assert 2.8 < site.truth["coats"]["east"] < 3.1


def test_a_half_painted_wall_is_finished_after_an_errand():
    site = at_east_wall()
    node = site.node("PaintWall", "east", 2)
    site.tick(node, until=lambda: site.truth["rolling_s"] > 9)
    node.stop(Status.INVALID)
    site.do("NavigateToLocation", "west")
    assert site.truth["strokes"] == {"east": 1}
    site.paint("east", 2)
    assert (site.truth["strokes"], site.truth["collisions"]) == ({"east": 2}, 0)
    assert site.truth["coats"]["east"] < 2.1


@pytest.mark.parametrize("seed", range(3))
def test_a_worker_comes_near_and_a_rule_keeps_the_roller_still(seed):
    unruled = Site(hall(), seed, ["worker"])
    unruled.paint("east", 2)
    assert unruled.truth["nearest_person"] < 2

    site = Site(hall(), seed, ["worker"])

    def hold(step, is_under_way):
        here, people = site.robot.base.stance(), site.robot.people.latest()
        assert site.simulator.now() - people.stamp < 0.11
        is_near = any(math.dist(person, here[:2]) < 2.4 for person in people.positions)
        return "a person is near" if step.behavior == "PaintWall" and is_near else None

    site.context.hold = hold
    site.paint("east", 2)
    assert any(event.kind == "waiting" for event in site.events)
    assert (site.truth["nearest_person"] or math.inf) > 2
    assert (site.truth["strokes"], site.truth["collisions"]) == ({"east": 2}, 0)


@pytest.mark.parametrize("crash_at", [2.0, 14.0, 21.0, 27.0])
def test_the_world_outlives_the_process(crash_at):
    faults = ["worker"]
    first = Site(hall(), 2, faults)
    first.do("SetNavigationSpeed", 0.8)
    for node in (first.node("NavigateToLocation", "east"), first.node("PaintWall", "east", 2)):
        if first.tick(node, until=lambda: first.simulator.now() > crash_at) is Status.RUNNING:
            break
    world, scene = json.loads(json.dumps([first.simulator.snapshot(), first.context.scene.as_json()], allow_nan=False))

    second = Site(hall(), 2, faults)
    second.simulator.restore(world)
    second.context.scene = Scene.from_json(scene)
    assert (second.truth, second.simulator.now()) == (first.truth, first.simulator.now())
    second.wait(1)
    assert second.robot.base.stance() == pytest.approx(first.robot.base.stance(), abs=0.01)
    second.paint("east", 2)
    assert (second.truth["strokes"], second.truth["collisions"], second.truth["faults"]) == ({"east": 2}, 0, faults)
    assert second.truth["top_speeds"]["east"] < 0.5


def test_a_seed_repeats_a_run():
    def run(seed):
        site = Site(hall(), seed, ["blocked", "worker"])
        site.paint("west")
        return site.simulator.snapshot()

    assert run(5) == run(5) != run(6)
