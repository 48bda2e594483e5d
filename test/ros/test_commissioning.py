import pytest

from ros.bridged import bridged, simulated_config
from saytree.platforms import Platform
from saytree.ros.commissioning import Commissioning, grip_settings
from saytree_behavior_lib.capabilities import Grip, Posture
from saytree_behavior_lib.errors import InputError, Question, SaytreeError
from saytree_behavior_lib.poses import Stance
from saytree_behavior_lib.world import World
from saytree_simulation.simulator import Simulator


@pytest.fixture
def simulator(desk_domain):
    return Simulator(desk_domain.world, desk_domain.starting_facts())


def commissioning(robot, clock, ask=lambda what: True):
    return Commissioning(Platform(robot=robot, clock=clock), ask, lambda note: None)


def test_a_taught_place_joins_the_world_and_the_comments_stay(fake, cli, tmp_path):
    world = tmp_path / "world.yaml"
    world.write_text("# our lab\nentities:\n    # the first\n    cup: {is: [object]}\nfacts: []\n")
    fake.stance = Stance(1.5, -2, 0.5)
    assert cli("ros", "teach", "dock", "--robot", fake.file, "--world", world).code == 0
    assert World(world).entities["dock"].stance == pytest.approx(fake.stance)
    assert "# the first" in world.read_text()
    assert not fake.log


def test_a_surface_is_taught_in_front_of_the_robot(simulator, tmp_path):
    steps, world = commissioning(simulator.robot, simulator.clock), tmp_path / "new.yaml"
    steps.teach("bench", world, (0.6, 1.2, 0.8))
    surface = World(world).entities["bench"].site.surface
    assert simulator.robot.base.stance().pose.to_local(surface.pose.position) == pytest.approx([0.97, 0, 0.8], abs=0.01)
    before = world.read_text()
    for name, size in (("Bench", None), ("desk", (-1, 1, 1))):
        with pytest.raises(InputError):
            steps.teach(name, world, size)
    assert world.read_text() == before


def test_the_smoke_test_moves_each_part_through_the_bridges(simulator):
    with bridged(simulator, simulated_config()) as (robot, clock):
        assert commissioning(robot, clock).smoke_test() == "all 8 motions succeeded"
    assert simulator.robot.arm.posture() is Posture.HOME
    assert simulator.truth()["collisions"] == 0


def test_the_smoke_test_stops_at_the_first_no(simulator):
    with pytest.raises(Question, match="Open the gripper"):
        commissioning(simulator.robot, simulator.clock, lambda what: False).smoke_test()
    assert simulator.now() == 0


def test_calibration_puts_the_thresholds_between_air_and_object(simulator):
    advice = grip_settings(Grip(0.0, -4.0, False), Grip(0.3, -4.0, False))
    assert advice.endswith("empty_angle: 0.100 and min_torque: 2.00; reverse effort_sign")
    with pytest.raises(SaytreeError, match="does not tell the two apart"):
        commissioning(simulator.robot, simulator.clock).calibrate()
