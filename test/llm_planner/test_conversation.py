"""Answers to the robot's questions, and words that point to an earlier turn."""

import pytest

from helpers import calls


@pytest.mark.parametrize(
    ("answer", "brought"),
    [
        ("the white one", ["towel"]),
        ("Blanket, please.", ["blanket"]),
        ("the second", ["towel"]),
        ("not the grey one", ["towel"]),
        ("both", ["blanket", "towel"]),
    ],
)
def test_an_answer_lets_the_plan_go_on_with_no_model_call(ward, answer, brought):
    assert ward.hear("Bring the linen to bed 1", "bring linen to bed 1").status == "question"
    result = ward.hear(answer)
    assert sorted(step.ports["item"] for step in result.steps if step.behavior == "Leave") == brought
    assert result.model_calls == 0


def test_one_question_may_follow_another(ward):
    assert "Which" in ward.hear("Bring me the linen", "bring linen to me").message
    assert "Where" in ward.hear("the towel").message
    assert calls(ward.hear("I'm at bed 2"))[-1] == "Leave(towel, bed_2)"


def test_a_new_instruction_or_never_mind_drops_the_question(ward):
    ward.hear("Bring the linen to bed 1", "bring linen to bed 1")
    assert calls(ward.hear("Take the towel", "take towel"))[-1] == "Take(towel, station)"
    ward.hear("Bring the linen to the bed", "bring linen to bed")
    assert ward.hear("never mind").status == "refused"
    assert ward.hear("bed 1", "nothing").steps == ()


@pytest.mark.parametrize(("answer", "done"), [("yes please", ["SwitchOn(night_light)"]), ("no", [])])
def test_a_question_about_a_fact_is_answered_and_changes_nothing_unasked(ward, answer, done):
    result = ward.hear("Check if the night light is on", "tell if night light is on")
    assert (result.status, result.steps) == ("question", ())
    assert "not so that the night light is lit" in result.message
    assert calls(ward.hear(answer)) == done


def test_pronouns_reach_into_earlier_turns_until_the_mission_starts_over(ward):
    ward.hear("Bring the towel to bed 2", "bring towel to bed 2")
    assert calls(ward.hear("And the other one", "same for other one"))[-1] == "Leave(blanket, bed_2)"
    assert calls(ward.hear("Now the key", "bring key"))[-1] == "Leave(key, bed_2)"
    assert calls(ward.hear("Put it back", "put it back"))[-1] == "Leave(key, station)"
    ward.start_over(ward.domain.starting_facts())
    assert ward.hear("Take it", "take it").status == "question"


def test_it_is_the_thing_in_hand_and_down_is_where_the_robot_stands(ward):
    result = ward.hear("Put that down first", "put that down first", start="carrying(key) and not at(key, _)")
    assert calls(result) == ["Leave(key, bed_1)"]
