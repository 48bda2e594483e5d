"""The same goals, with the same steps, on the dry run, the simulator and the bridges."""

from contextlib import nullcontext

import pytest

from helpers import calls
from ros.bridged import bridged, simulated_config, xbot_config
from saytree import Mission, Options
from saytree.platforms import Platform
from saytree_simulation.simulator import Simulator

CONFIGS = {"nav2 and moveit": simulated_config, "cartesio and xbot2": xbot_config}


@pytest.mark.parametrize("platform", ["dry run", "simulator", *CONFIGS])
def test_an_object_is_picked_up(platform, desk_domain):
    simulator = Simulator(desk_domain.world, desk_domain.starting_facts())
    direct = nullcontext((simulator.robot, simulator.clock))
    with bridged(simulator, CONFIGS[platform]()) if platform in CONFIGS else direct as (robot, clock):
        given = Platform() if platform == "dry run" else Platform(robot=robot, clock=clock)
        with Mission(Options(), platform=given) as mission:
            result = mission.run(goal="holding(meat_can)")
    assert result.status == "succeeded", result.message
    actions = [call for call in calls(result) if call.startswith(("Approach", "Grasp", "Lift"))]
    assert actions == ["Approach(meat_can)", "Grasp(meat_can)", "Lift(meat_can)"]
    if platform != "dry run":
        assert (simulator.truth()["held"], simulator.truth()["collisions"]) == ("meat_can", 0)
