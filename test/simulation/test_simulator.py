import subprocess
import sys

import numpy as np
import pytest

from saytree import Mission, Options
from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import stock_library
from saytree_behavior_lib.poses import Stance
from saytree_behavior_lib.world import World
from saytree_simulation.centauro import ARM, rated
from saytree_simulation.simulator import Simulator
from simulation.desk_rig import DESK_FILE, Rig, finish


def run(goal, **options):
    with Mission(Options(**options)) as mission:
        return mission.run(goal=goal)


@pytest.mark.parametrize(
    ("name", "place", "fault"),
    [
        ("mustard_bottle", "tray", "slip"),
        ("soup_can", "bin", "miss"),
        ("meat_can", "shelf", "slip"),
        ("cracker_box", "aside", "slip"),
        ("sugar_box", "tray", "miss"),
    ],
)
def test_a_pick_and_place_recovers_from_a_fault(name, place, fault):
    result = run(f"at({name}, {place})", faults=(fault,))
    assert (result.status, result.recoveries) == ("succeeded", 1)
    assert (result.truth["at"][name], result.truth["faults"]) == (place, [fault])
    assert (result.truth["collisions"], result.truth["toppled"]) == (0, [])


@pytest.mark.parametrize("fault", ["miss", "slip", "moved"])
def test_without_recovery_a_fault_fails_the_pick(fault):
    result = run("holding(soup_can)", faults=(fault,), recovery=False)
    assert (result.status, result.truth["held"], result.truth["at"]["soup_can"]) == ("failed", None, "desk")


def test_faults_that_are_repeated_and_combined_each_strike_and_are_each_recovered_from():
    faults = ("blocked", "moved", "miss", "slip", "slip")
    result = run("holding(meat_can)", faults=faults, seed=1)
    assert (result.status, result.truth["held"]) == ("succeeded", "meat_can")
    assert result.recoveries >= 4  # the base may get round the crate with no step failing
    assert (sorted(result.truth["faults"]), result.truth["collisions"]) == (sorted(faults), 0)


def test_the_base_goes_round_a_crate_that_appears_on_its_way():
    rig = Rig(seed=2)
    handle = rig.robot.base.go_to(Stance(-3.0, 2.5, 0.0))
    rig.wait(0.2)
    rig.simulator.inject("blocked")
    finish(handle, rig.clock)
    assert (rig.truth()["faults"], rig.truth()["collisions"]) == (["blocked"], 0)
    assert rig.robot.base.stance()[:2] == pytest.approx((-3.0, 2.5), abs=0.01)


def test_the_joints_keep_within_the_ratings_of_the_description():
    rig, speeds, efforts = Rig(), [], []
    data = rig.simulator.physics.data

    def measure():
        speeds.append(np.abs(data.qvel[ARM]))
        efforts.append(np.abs(data.actuator_force[ARM]))

    rig.approach("mustard_bottle")
    for behavior in ("Grasp", "Lift"):
        rig.tick(behavior, "mustard_bottle", until=measure)
    assert 0.25 < (np.array(speeds) / rated(ARM, "velocity")).max() < 0.35
    assert (np.array(efforts) / rated(ARM, "effort")).max() < 1


def test_missions_in_a_row_share_a_place_and_can_undo_each_other():
    with Mission(Options(seed=4)) as mission:
        both = mission.run(goal="at(soup_can, bin) and at(sugar_box, bin)")
        back = mission.run(goal="at(soup_can, desk)")
    assert (both.status, back.status) == ("succeeded", "succeeded")
    assert [both.truth["at"][name] for name in ("soup_can", "sugar_box")] == ["bin", "bin"]
    assert (back.truth["at"]["soup_can"], back.truth["collisions"], back.truth["toppled"]) == ("desk", 0, [])


def test_a_seed_reproduces_a_run_exactly():
    def final_state(seed):
        rig = Rig(seed)
        rig.pick("mustard_bottle")
        return rig.clock.now(), rig.simulator.physics.data.qpos.tolist()

    first, other, again = final_state(0), final_state(1), final_state(0)
    assert first == again != other


def test_a_held_object_stays_put_through_arm_motions():
    rig = Rig(seed=4)
    rig.pick("mustard_bottle")
    before = rig.robot.arm.tool_pose().to_local(rig.pose_of("mustard_bottle").position)
    for posture in (Posture.HOME, Posture.CHEST) * 2:
        finish(rig.robot.arm.assume(posture), rig.clock)
    assert rig.robot.arm.tool_pose().to_local(rig.pose_of("mustard_bottle").position) == pytest.approx(
        before, abs=0.002
    )


def test_the_planner_does_not_know_an_object_that_was_never_seen_and_truth_counts_the_collision():
    rig = Rig()
    stance = rig.robot.base.stance()
    x, y, _ = stance.pose.shifted([0.7, 0.35, 0]).position
    rig.put("cracker_box", x, y, support=0)
    x, y, _ = stance.pose.shifted([0.4, 0, 0]).position
    finish(rig.robot.base.go_to(stance._replace(x=x, y=y)), rig.clock)
    assert rig.truth()["collisions"] > 0
    assert rig.truth()["at"]["cracker_box"] == "floor"


def test_the_starting_facts_are_staged():
    rig = Rig(start="not at(sugar_box, _) and at(sugar_box, bin) and near(sugar_box) and home()")
    rig.wait(1)
    assert rig.truth()["at"]["sugar_box"] == "bin"
    assert rig.robot.arm.posture() is Posture.HOME
    assert rig.robot.base.stance().distance_to(rig.pose_of("sugar_box").position) < 1.0
    assert np.abs(rig.simulator.physics.data.qvel).max() < 0.01


@pytest.mark.parametrize(
    ("old", "new", "at", "complaint"),
    [
        ("at(meat_can, desk)", "gripped(meat_can)", "gripped(", "cannot start with gripped"),
        ("at(meat_can, desk)", "holding(meat_can)", "holding(", "run the goal holding(meat_can) first"),
        ("at(meat_can, desk)", "at(meat_can, aside)", "meat_can, aside", "an object starts on one of desk"),
        ("at(meat_can, desk)", "at(soup_can, bin)", "soup_can, bin", "also to start with at(soup_can, desk)"),
        ("site: {beside: [0.1, 0.35]}", "", "  aside:", "needs a site for aside"),
        ("site: {beside: [0.1, 0.35]}", "site: {}", "site: {}", "either surface or beside"),
        ("[0.1, 0.35]", "[0.35, 0.1]", "[0.35, 0.1]", "must exceed the first"),
        ("[0.55, 1.4]", "[0.3, 0.3]", "  desk:", "desk has no room"),
        ("[0.066, 0.066, 0.101]", "[0.066, 0.07, 0.101]", "0.07, 0.101", "its diameter twice"),
        ("mass: 0.349", "mass: -1", "mass: -1", "mass"),
        ("diameter: 0.028", "diameter: 0.28", "diameter: 0.28", "the cap must be narrower"),
    ],
)
def test_a_world_that_cannot_be_simulated_is_bad_input_with_a_line(tmp_path, old, new, at, complaint):
    def start():
        domain = Domain(stock_library(), World(path))
        Simulator(domain.world, domain.starting_facts(), seed=0, faults=())

    path, text = tmp_path / "world.yaml", DESK_FILE.read_text().replace(old, new)
    path.write_text(text)
    with pytest.raises(InputError) as caught:
        start()
    line = text[: text.index(at)].count("\n") + 1
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert complaint in str(caught.value)


def test_an_unknown_fault_lists_the_known_ones():
    with pytest.raises(InputError, match=r"no fault 'slide'.*miss, slip"):
        Rig(faults=["slide"])


def test_a_run_prints_nothing_and_leaves_no_file(tmp_path):
    script = """
from saytree import Mission, Options
import mujoco
with Mission(Options()) as mission:
    assert mission.run(goal="holding(mustard_bottle)").status == "succeeded"
model = mujoco.MjModel.from_xml_string("<mujoco><worldbody><body><joint/><geom size='1'/></body></worldbody></mujoco>")
data = mujoco.MjData(model)
data.qvel = float("nan")
mujoco.mj_step(model, data)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == ""
    assert "QVEL" in done.stderr
    assert list(tmp_path.iterdir()) == []
