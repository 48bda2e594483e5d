import base64
import io
import threading
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from helpers import calls, tree_xml
from saytree import Mission, Options
from saytree_behavior_lib.capabilities import Focus, Sighting
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_behavior_lib.poses import Pose, about_z
from saytree_behavior_lib.stock.routines.grounding import grounded
from saytree_llm_planner.vision.questions import ask, branch_on
from saytree_tree_engine.plan import plan_task
from saytree_tree_engine.task import Achieve, Task
from saytree_tree_engine.task_json import task_from_json, task_to_json

QUESTION = 'Is there a "red" <b>can</b> & more?'


class AnyPicture:
    """In place of the scripted server's replies, which go by text."""

    def get(self, content, default):
        return default


@pytest.fixture
def seeing(model_server):
    model_server.replies = AnyPicture()
    options = {"vision_model": "openai:scripted", "vision_base_url": model_server.url}
    return lambda **more: Mission(Options(**options, **more))


def run(mission, *stages):
    return mission.execute(plan_task(mission.domain, mission.facts, Task(stages)))


def test_a_plan_branches_on_the_answer_and_takes_neither_way_if_unsure(seeing, model_server, tmp_path):
    with seeing() as mission:
        find_can, find_box = ((Achieve(mission.domain.formula(f"seen({name})")),) for name in ("soup_can", "sugar_box"))
        choice = branch_on(mission.domain, QUESTION, find_can, find_box)
        assert task_from_json(task_to_json(Task((choice,))), mission.domain) == Task((choice,))

        model_server.default = "No idea."
        result = run(mission, choice)
        assert (result.status, result.steps) == ("failed", ())
        assert "unsure: the vision model answered 'No idea.'" in result.message
        tree = tmp_path / "inverted.xml"
        tree.write_bytes(tree_xml('<Inverter><VisualQA question="Is anybody there?"/></Inverter>'))
        assert mission.run(tree=tree).status == "failed"

        model_server.default = "No."
        assert mission.run(tree=tree).status == "succeeded"
        result = run(mission, choice)
        assert (result.status, result.message, result.recoveries) == ("succeeded", f"{QUESTION} No.", 0)
        assert calls(result) == ["Detection(sugar_box)"]

        model_server.default = "Yes"
        assert calls(run(mission, choice)) == [f"VisualQA({QUESTION})", "Detection(soup_can)"]


def test_a_question_about_a_place_shows_it_and_leaves_the_facts_as_they_were(seeing, model_server):
    with seeing() as mission:
        mission.run(goal="near(shelf)")
        stance, model_server.default = mission.platform.robot.base.stance(), "Five things."
        result = run(mission, ask(mission.domain, "What is on the table?"))
        assert (result.status, result.message) == ("succeeded", "What is on the table? Five things.")
        assert mission.facts.holds(mission.domain.formula("near(shelf)"))
        assert mission.platform.robot.base.stance()[:2] == pytest.approx(stance[:2], abs=0.02)
    url = model_server.requests[-1]["messages"][0]["content"][0]["image_url"]["url"]
    red, green, blue = np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))), int).T
    assert ((red > 120) & (green < 50) & (blue < 50)).sum() > 100, "the soup can is in the picture"


def test_the_tree_is_ticked_while_the_model_thinks_and_a_silent_model_is_unsure(seeing, model_server):
    release = threading.Event()
    model_server.default = lambda: release.wait(30) and "Yes"
    with seeing(model_timeout_s=0.3) as mission:
        result = run(mission, ask(mission.domain, "Is anybody there?"))
    release.set()
    assert result.status == "failed"
    assert "unsure" in result.message
    assert "did not answer within 0.3 s" in result.message


def test_a_grip_is_looked_at_only_if_its_width_does_not_fit(seeing, model_server):
    with seeing() as mission:
        assert mission.run(goal="holding(sugar_box)").status == "succeeded"
        assert not model_server.requests
        # Now the robot believes that the box's long side lies between the jaws.
        held = mission.scene.held
        turned = replace(held.in_tool, rotation=held.in_tool.rotation @ about_z(np.pi / 2))
        mission.scene.held = held._replace(in_tool=turned, confirmed_at=None)
        for answer, status in (("unsure", "failed"), ("No", "failed"), ("Yes", "succeeded"), ("No", "succeeded")):
            model_server.default = answer
            result = mission.run(goal="holding(sugar_box)")
            assert (result.status, result.truth["held"]) == (status, "sugar_box"), result.message
            assert ("may not be the sugar box: its width does not fit" in result.message) == (status == "failed")
        assert len(model_server.requests) == 3, "a grip that vision has confirmed is not shown again"


def test_always_look_puts_back_what_vision_denies_and_tries_again(seeing, model_server):
    answers = iter(["No"])
    model_server.default = lambda: next(answers, "Yes")
    with seeing(always_look=True) as mission:
        result = mission.run(goal="gripped(soup_can)")
    assert (result.status, result.recoveries, calls(result).count("Grasp(soup_can)")) == ("succeeded", 1, 2)
    assert (result.truth["held"], result.truth["collisions"]) == ("soup_can", 0)


def test_a_model_is_fetched_only_for_a_question_and_before_anything_moves(model_server, tmp_path):
    missing = f"local:{tmp_path / 'eyes.gguf'}"
    with Mission(Options(vision_model=missing)) as mission:
        with pytest.raises(InputError, match=r"needs both .*eyes.gguf and .*mmproj-eyes.gguf"):
            run(mission, Achieve(mission.domain.formula("near(desk)")), ask(mission.domain, "Is it red?"))
        assert mission.platform.clock.now() == 0
        assert mission.run(goal="seen(soup_can)").status == "succeeded"


def test_a_small_model_is_told_what_the_detector_finds_in_the_picture(desk_domain):
    here, away = Sighting(Pose(np.zeros(3)), 0), Sighting(Pose(np.ones(3)), 0)
    view = SimpleNamespace(sightings={"soup_can": here, "sugar_box": away})
    question = "Is the Red can by the sugar box, or by a red box?"
    assert grounded(desk_domain.world, view, Focus(np.zeros(3), 0.5), question) == (
        "The picture shows a red can of tomato soup. Is the red object by the sugar box, or by a red box?"
    )


def test_questions_that_cannot_be_asked_are_refused(desk_domain, ward):
    for domain, words in ((ward, "Is it red?"), (desk_domain, "What is it?"), (desk_domain, "Is it" + " red" * 99)):
        with pytest.raises(Refusal):
            branch_on(domain, words, ())
