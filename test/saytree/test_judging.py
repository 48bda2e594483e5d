import pytest

from helpers import ward_domain
from saytree.judging import Judge
from saytree_behavior_lib.formula_parser import parse_formula

DOMAIN = ward_domain()
UNLOCK = ["Drive(station)", "Take(key, station)", "Unlock(pharmacy)"]
MOVE_JUG = ["Drive(bed_2)", "Take(jug, bed_2)", "Drive(station)", "Leave(jug, station)"]
LIGHT = ["SwitchOn(night_light)"]


@pytest.mark.parametrize(
    ("goals", "calls", "fault"),
    [
        (["unlocked(pharmacy)"], UNLOCK, ""),
        (["unlocked(pharmacy)"], MOVE_JUG + UNLOCK, "changed jug unasked"),
        (["lit(night_light)"], [*UNLOCK[:2], "Drive(bed_1)", "Leave(key, bed_1)", *LIGHT], "changed key unasked"),
        (["lit(night_light)", "at(jug, station)"], LIGHT + MOVE_JUG, ""),
        (["lit(night_light)", "at(jug, station)"], MOVE_JUG + LIGHT, "wrong order"),
        (["near(bed_2)", "near(station)"], ["Drive(station)", "Drive(bed_2)", "Drive(station)"], ""),
        (["near(bed_2)", "near(station)"], ["Drive(station)"], "near(bed_2) is never met"),
        (["lit(night_light)"], MOVE_JUG, "lit(night_light) is not met"),
    ],
)
def test_a_run_is_right_if_it_meets_the_goals_in_order_and_changes_only_what_they_need(goals, calls, fault):
    steps = [DOMAIN.step(*parse_formula(call)) for call in calls]
    assert Judge(DOMAIN).fault([*map(DOMAIN.formula, goals)], DOMAIN.starting_facts(), steps) == fault
