"""The CENTAURO's world, and what it believes of it, carried over to a new process."""

import json

import pytest

from saytree_behavior_lib.scene import Scene
from simulation.desk_rig import Rig


def revived(rig, seed, faults=()):
    world, scene = json.loads(json.dumps([rig.simulator.snapshot(), rig.context.scene.as_json()], allow_nan=False))
    heir = Rig(seed, faults)
    heir.simulator.restore(world)
    heir.context.scene = Scene.from_json(scene)
    heir.context.facts = heir.facts = rig.facts
    assert (heir.truth(), heir.clock.now()) == (rig.truth(), rig.clock.now())
    assert heir.context.scene.as_json() == scene
    return heir


@pytest.mark.parametrize("name", ["soup_can", "cracker_box"])
def test_an_object_in_transit_stays_held_and_is_delivered(name):
    rig = Rig(seed=1)
    rig.pick(name)
    start = rig.robot.base.stance()
    rig.tick("Approach", "shelf", until=lambda: rig.robot.base.stance().distance_to(start) > 0.4)
    heir = revived(rig, seed=1)
    heir.wait(5)
    assert heir.robot.gripper.grip().holding
    assert heir.pose_of(name).position == pytest.approx(rig.pose_of(name).position, abs=0.003)
    heir.do("Approach", "shelf")
    heir.do("Place", name, "shelf")
    assert (heir.truth()["at"][name], heir.truth()["collisions"]) == ("shelf", 0)


def test_a_fault_that_has_struck_does_not_strike_again():
    rig = Rig(seed=1, faults=["miss"])
    rig.approach("soup_can")
    rig.fail("Grasp", "soup_can")
    heir = revived(rig, seed=1, faults=["miss"])
    heir.pick("soup_can")
    assert (heir.truth()["held"], heir.truth()["faults"]) == ("soup_can", ["miss"])
