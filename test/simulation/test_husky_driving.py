"""The Husky's base, judged by the physics."""

import math

import numpy as np
import pytest
from py_trees.common import Status

from saytree_behavior_lib.capabilities import Failure, is_fitted
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.poses import Stance
from saytree_simulation.husky.model import BASE
from saytree_simulation.husky.physics import WORKER
from simulation.painting_site import APARTMENT, Site, box, hall

ACROSS_THE_WAY = box(2.8, 0.5, 3.6, 3.2)


def distance_to(site, location):
    return math.dist(site.simulator.physics.stance()[:2], site.domain.world.entities[location].stance[:2])


def under_way(site, location="west"):
    node = site.node("NavigateToLocation", location)
    start = site.simulator.physics.stance()
    site.tick(node, until=lambda: math.dist(site.simulator.physics.stance()[:2], start[:2]) > 0.4)
    return node


def finish(site, handle):
    while not handle.done():
        site.simulator.advance()
    return handle.result()


def test_it_finds_its_way_through_the_flat():
    site = Site(APARTMENT)
    for room in ("bedroom", "kitchen", "small_bedroom", "location_6"):
        site.do("NavigateToLocation", room)
        assert distance_to(site, room) < 0.3
    assert site.truth["collisions"] == 0


@pytest.mark.parametrize(("width", "is_passable"), [(1.1, True), (0.75, False)])
def test_a_doorway_off_the_straight_line(width, is_passable):
    site = Site(hall({"outline": box(3, 0, 3.2, 3.4)}, {"outline": box(3, 3.4 + width, 3.2, 5)}))
    if is_passable:
        site.do("NavigateToLocation", "west")
    else:
        assert "no path" in site.fail("NavigateToLocation", "west")
        assert site.simulator.now() < 1
    assert site.truth["collisions"] == 0


@pytest.mark.parametrize("seed", range(3))
def test_it_goes_round_what_only_the_lidar_has_seen(seed):
    site = Site(hall(), seed, ["blocked"])
    site.do("NavigateToLocation", "west")
    assert site.simulator.physics.spot_of("crate_0") is not None
    assert (site.truth["collisions"], site.truth["faults"]) == (0, ["blocked"])
    assert distance_to(site, "west") < 0.3


def test_without_its_lidar_it_would_hit_the_crate(monkeypatch):
    site = Site(hall(), faults=["blocked"])
    monkeypatch.setattr(site.simulator.physics, "ranges", lambda origin, rays, *_: np.full(len(rays), np.inf))
    site.do("NavigateToLocation", "west")
    assert site.truth["collisions"]


def test_a_scan_adds_what_was_behind_the_robot_and_drops_what_has_gone():
    site = Site(hall(start=[5, 2.5, 0]), faults=["blocked"])
    physics, obstacles = site.simulator.physics, site.robot.base.obstacles
    physics.place("crate_0", np.array([3, 2.5]))
    finish(site, site.robot.base.spin(0.1))
    assert not len(obstacles.marks)
    site.do("ScanRoom")
    assert physics.stance().yaw == pytest.approx(0.1 + math.tau, abs=0.06)
    assert len(obstacles.marks) > 5
    assert np.abs(obstacles.marks - (3, 2.5)).max() < 0.4
    physics.place("crate_0", None)
    site.do("ScanRoom")
    assert not len(obstacles.marks)


def test_it_waits_for_a_person_who_stands_at_its_goal():
    site = Site(hall())
    node = under_way(site)
    physics = site.simulator.physics
    physics.place(WORKER, np.array([1.2, 2.5]))
    site.simulator._worker.visit.stay_s = 12
    assert site.tick(node, until=lambda: site.simulator.now() > 12) is Status.RUNNING
    assert distance_to(site, "west") > 3
    assert site.tick(node) is Status.SUCCESS
    assert site.truth["collisions"] == 0


def test_half_speed_is_half_and_takes_effect_on_the_way():
    site = Site(hall())
    site.do("NavigateToLocation", "west")
    site.do("SetNavigationSpeed", 0.5)
    site.do("NavigateToLocation", "east")
    speeds = site.truth["top_speeds"]
    assert speeds["east"] / speeds["west"] == pytest.approx(0.5, abs=0.01)

    node = under_way(site)
    site.robot.base.limit_speed(0.1)
    site.wait(0.5)
    before = distance_to(site, "west")
    site.wait(2)
    assert (before - distance_to(site, "west")) / 2 == pytest.approx(0.1 * speeds["west"], rel=0.05)
    node.stop(Status.INVALID)


@pytest.mark.parametrize("is_mapped", [True, False])
def test_it_goes_round_a_zone(is_mapped):
    site = Site(hall(no_go={"wet": ACROSS_THE_WAY} if is_mapped else {}))
    node = under_way(site)
    site.robot.base.keep_out([] if is_mapped else [ACROSS_THE_WAY])
    sides = []
    assert site.tick(node, until=lambda: sides.append(site.simulator.physics.stance().y)) is Status.SUCCESS
    assert max(sides) > 3.5
    assert site.truth["zone_entries"] == 0


def test_the_referee_counts_an_entry():
    site = Site(hall(no_go={"wet": ACROSS_THE_WAY}))
    for _ in range(100):
        site.simulator.physics.servos.targets[BASE[0]] -= 0.02
        site.simulator.advance()
    assert site.truth["zone_entries"] == 1


def test_a_goal_in_a_zone_fails_until_the_zone_is_lifted():
    site = Site(hall())
    node = under_way(site)
    site.robot.base.keep_out([box(0, 0, 2.5, 5)])
    assert site.tick(node) is Status.FAILURE
    assert "no-go zone" in node.feedback_message
    assert distance_to(site, "west") > 3
    site.robot.base.keep_out([])
    site.do("NavigateToLocation", "west")


def test_a_zone_that_cuts_the_way_off_ends_the_drive_at_once():
    site = Site(hall())
    node = under_way(site)
    site.robot.base.keep_out([box(2.5, 0, 3, 5)])
    assert site.tick(node, until=lambda: site.simulator.now() > 8) is Status.FAILURE
    assert "no path" in node.feedback_message


def test_it_leaves_a_zone_that_is_drawn_over_it_by_the_shortest_way():
    site = Site(hall())
    site.robot.base.keep_out([box(2.5, 0, 6.5, 2)])
    track = []
    node = site.node("NavigateToLocation", "west")
    assert site.tick(node, until=lambda: track.append(site.simulator.physics.stance())) is Status.SUCCESS
    assert all(y > 2.3 for x, y, _ in track if 2.5 < x < 4.5)
    assert site.truth["zone_entries"] == 0


def test_a_stopped_drive_comes_to_rest_and_is_nowhere():
    site = Site(hall())
    site.do("NavigateToLocation", "east")
    node = under_way(site)
    stopped_at = distance_to(site, "west")
    node.stop(Status.INVALID)
    site.wait(1)
    assert site.context.at_rest()
    assert 0 < stopped_at - distance_to(site, "west") < 0.2
    assert not site.context.facts.holds(site.domain.formula("near(_)"))


def test_small_moves_stop_short_of_a_wall():
    site = Site(hall(start=[1, 0.5, 0]))
    base = site.robot.base
    finish(site, base.back_up(0.2))
    finish(site, base.drive_ahead(0.5))
    assert site.simulator.physics.stance() == pytest.approx(Stance(1.3, 0.5, 0), abs=0.06)
    for move in (base.back_up(1.0), base.spin(1.5)):
        with pytest.raises(Failure, match="no room"):
            finish(site, move)
    assert site.truth["collisions"] == 0


def test_it_says_what_it_lacks():
    robot = Site(hall()).robot
    assert (is_fitted(robot.people), is_fitted(robot.gripper)) == (True, False)
    with pytest.raises(Failure, match="this robot has no gripper"):
        robot.gripper.close()


@pytest.mark.parametrize(
    ("world", "faults", "reason"),
    [(hall(start=[0.1, 2, 0]), [], "start in a wall"), (hall(), ["slip"], "known: blocked, worker")],
)
def test_bad_input(world, faults, reason):
    with pytest.raises(InputError, match=reason):
        Site(world, faults=faults)
