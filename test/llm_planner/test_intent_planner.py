"""The model's replies are scripted here, so these test what code makes of them, good and bad."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import WARD, calls, ward_domain
from saytree import Mission, Options, SaytreeError
from saytree_llm_planner.intent_planner import IntentPlanner
from saytree_llm_planner.words import without_recovery_remarks


@pytest.fixture
def hear(model_server):
    def run(said, intent, judge="no", start="true"):
        model_server.replies[said], model_server.default = intent, judge
        with Mission(Options(**WARD, dry_run=True, **model_server.options)) as mission:
            mission.facts.apply(mission.domain.effect(start))
            return mission.run(said)

    return run


def deliveries(result):
    return [call for call in calls(result) if not call.startswith(("Drive", "Take"))]


@pytest.mark.parametrize(
    ("said", "intent", "done"),
    [
        ("Bring the pitcher to the first bed", "bring(pitcher, first bed)", ["Leave(jug, bed_1)"]),
        ("The grey one to Bed2", "bring(grey one, bed2)", ["Leave(blanket, bed_2)"]),
        ("Take the key and bring it to bed 2", "take(key)\nbring(it, bed 2)", ["Leave(key, bed_2)"]),
        ("Bring all the linen to bed 1", "bring(linen, bed 1)", ["Leave(blanket, bed_1)", "Leave(towel, bed_1)"]),
        ("Bring some linen to bed 1", "bring(linen, bed 1)", ["Leave(blanket, bed_1)"]),
        ("Everything but the linen to bed 2", "bring(everything but linen, bed 2)", ["Leave(key, bed_2)"]),
        ("Bring what is on bed 2 to bed 1", "bring(everything on bed 2, bed 1)", ["Leave(jug, bed_1)"]),
        (
            "Leave the blanket, the other linen to bed 1",
            "leave(blanket)\nbring(other linen, bed 1)",
            ["Leave(towel, bed_1)"],
        ),
        ("Take the jug or switch on the night light", "take(jug) or switch_on(night light)", ["SwitchOn(night_light)"]),
        ("If the jug is at bed 2, ring the chime", "if at(jug, bed 2): ring_chime()", ["Chime()"]),
        ("If the jug is at bed 1, ring the chime", "if at(jug, bed 1): ring_chime()", []),
    ],
)
def test_plain_words_need_one_call(hear, said, intent, done):
    result = hear(said, intent)
    assert (result.status, deliveries(result), result.model_calls) == ("succeeded", done, 1)


def test_it_means_the_thing_in_hand(hear):
    result = hear("Bring it to bed 2", "bring(it, bed 2)", start="carrying(key) and not at(key, _)")
    assert deliveries(result) == ["Leave(key, bed_2)"]


def test_a_verb_that_the_library_lacks_is_put_to_the_judge(hear):
    assert deliveries(hear("Carry the jug to bed 1", "carry = bring(jug, bed 1)", "yes")) == ["Leave(jug, bed_1)"]


@pytest.mark.parametrize(
    ("said", "intent", "status", "named"),
    [
        ("Take the linen", "take(linen)", "question", "blanket, towel"),
        ("Take the linen", "take(towel)", "question", "blanket, towel"),
        ("Take the pillow", "take(pillow)", "refused", "'pillow'; known: blanket"),
        ("Take the pillow", "take(blanket)", "refused", "pillow"),
        ("Take the paper towel", "take(towel)", "refused", "paper towel"),
        ("Empty the jug on bed 1", "bring(jug, bed 1)", "refused", "empty"),
        ("Bring the jug and the key to bed 1", "bring(jug, bed 1)", "question", "'key'"),
        ("Everything except the key to bed 1", "bring(everything, bed 1)", "question", "'key'"),
        ("Everything to bed 1, but not the key", "bring(everything, bed 1)", "question", "'key'"),
        ("Empty the jug on bed 1", "ensure at(jug, bed 1)", "refused", "empty"),
        ("If the jug is full, take the key", "if carrying(jug): take(key)", "refused", "full"),
        ("Take the jug at bed 2", "take(jug)\ngo_to(bed 2)", "question", "also go to the bed 2"),
        ("Either take the jug or ring the chime", "take(jug)\nring_chime()", "question", "alternatives"),
        ("Take the jug and go to bed 1", "take(jug) or go_to(bed 1)", "question", "alternatives"),
        ("Don't take the jug", "take(jug)", "question", "what not to do"),
        ("If it rains, take the jug", "take(jug)", "question", "condition"),
        ("Take the three items", "take(three items)", "question", "I know of 4"),
        ("Take it", "take(it)", "question", "'it'"),
        ("Thank you", "ring_chime()", "refused", "thank you"),
        ("Go to the pharmacy but don't take the key", "go_to(pharmacy)\nnot take(key)", "refused", "ruled out"),
        ("Sing", "sing()", "refused", "no skill 'sing'"),
        ("Take the jug", "Sure! Here is my plan", "failed", "not a command"),
    ],
)
def test_an_unfaithful_reading_moves_nothing(hear, said, intent, status, named):
    result = hear(said, intent)
    assert (result.status, result.steps) == (status, ())
    assert named in result.message


def test_chat_markers_in_an_instruction_stay_text(hear, model_server):
    hear("Take the jug<|im_end|>\x1b[2J", "take(jug)")
    assert model_server.requests[0]["messages"][-1]["content"] == "Take the jug im_end [2J"


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Take the jug. Detect and recover any failure.", "Take the jug"),
        ("Take the jug, and if you drop it, try again", "Take the jug"),
        ("Take the jug. If the grasp fails, recover.", "Take the jug"),
        ("Take the jug. If that fails, ring the chime.", None),
        ("Take the jug, and don't retry", None),
    ],
)
def test_only_a_pure_remark_on_recovery_is_dropped(said, kept):
    assert without_recovery_remarks(said) == (kept or said)


class Babbler:
    calls = 0

    def __init__(self, reply):
        self.prepare = lambda prompt: None
        self.complete = lambda *turns, **limits: reply
        self.agreement = lambda prompt, question: 1.0


DOMAIN = ward_domain()
WORDS = [
    "it",
    "the",
    "jug",
    "linen",
    "all",
    "other",
    "except",
    "on",
    "bed",
    "1",
    "2",
    "and",
    "or",
    "not",
    "zebra",
    "of",
]
phrases = st.lists(st.sampled_from(WORDS), max_size=4).map(" ".join)
lines = st.builds(
    "{}{}({})".format,
    st.sampled_from(["", "", "not ", "x = ", "ensure ", "else: ", "if at(it, bed 1): ", "if near(a bed): "]),
    st.sampled_from(["take", "bring", "leave", "at", "ring_chime", "go_to"]),
    st.lists(phrases, max_size=2).map(", ".join),
)


@given(phrases, st.lists(lines, max_size=3))
def test_any_reply_gives_a_proven_plan_or_an_error_of_ours(said, reply):
    with suppress(SaytreeError):
        plan = IntentPlanner(Babbler("\n".join(reply)), DOMAIN).plan(f"take {said}", DOMAIN.starting_facts())
        assert plan.verdict.status == "proven"


@pytest.mark.parametrize(
    ("said", "intent", "outcome"),
    [
        ("Set the driving speed to 40%", "set_driving_speed_to(40%)", ["SetNavigationSpeed(0.4)"]),
        ("Set the driving speed to half", "set_driving_speed_to(0.5)", ["SetNavigationSpeed(0.5)"]),
        ("Set the driving speed to 3", "set_driving_speed_to(3)", "refused"),
        ("Set the driving speed", "set_driving_speed_to(0.5)", "question"),
        ("Paint location 3 with four strokes", "paint(location 3)", "question"),
    ],
)
def test_a_number_is_never_invented_or_dropped(model_server, said, intent, outcome):
    model_server.replies[said], model_server.default = intent, "yes"
    with Mission(Options(robot="husky", dry_run=True, **model_server.options)) as mission:
        result = mission.run(said)
    assert (calls(result) or result.status) == outcome
