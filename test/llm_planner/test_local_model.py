"""The real path from Hugging Face to a reply, on the smallest model of the default's family."""

from contextlib import closing
from dataclasses import replace

import pytest

from helpers import WARD_OPTIONS
from saytree import ModelError
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.jobs.edits import Verb, edit_rules, parse_edits
from saytree_llm_planner.local.paths import embedder_folder, model_file
from saytree_llm_planner.model import Prompt

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMALL = ModelChoice.parse(f"local:{REPO}")
CAPITALS = Prompt("Name the capital.", (("Italy", "Rome"), ("Spain", "Madrid"), ("Japan", "Tokyo")))


@pytest.fixture(scope="module", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAYTREE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def test_interruptions_leave_no_broken_cache_and_the_converted_model_makes_sense():
    for phase in ("Downloading", "Converting"):

        def interrupt(activity, share, phase=phase):
            if activity.startswith(phase) and 0.3 < share < 1:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            SMALL.open(interrupt)
        assert not model_file(REPO).exists()
    with closing(SMALL.open(lambda *progress: None)) as model:
        assert "Paris" in model.complete(CAPITALS, "France", max_tokens=40)
    assert not model_file(REPO).with_suffix(".partial").exists()


def test_a_prompt_is_read_once_and_then_restored():
    for is_new in (True, False):
        activities = []
        with closing(SMALL.open(lambda activity, share, seen=activities: seen.append(activity))) as model:
            model.prepare(Prompt("Something new."))
        assert any("once" in activity for activity in activities) == is_new


def test_the_grammars_and_the_probabilities_work():
    copy = Prompt(
        "", (("take the cup", "take(cup)"), ("skip 4", "skip(4)"), ("take the pen", "take(pen)"), ("ok?", "yes"))
    )
    with closing(SMALL.open(lambda *progress: None)) as model:
        pattern = replace(CAPITALS, is_pattern=True)
        assert model.complete(pattern, "France.", max_tokens=9) == "Paris"
        assert model.complete(pattern, "France", max_tokens=9, grammar='root ::= " " ("Oslo" | "Lyon")') in (
            "Oslo",
            "Lyon",
        )
        edits = "root ::= edit\n" + edit_rules(set(Verb), {"next"}, {"hall"})
        assert parse_edits(model.complete(copy, "skip 7", max_tokens=60, grammar=edits))
        assert 0 < model.agreement(replace(copy, is_pattern=True), "ok?") <= 1


def test_the_shortlist_goes_by_meaning():
    names = [*(f"bolt {number}" for number in range(40)), "curtain", "kettle"]
    with closing(SMALL.open(lambda *progress: None, is_quick=True)) as model:
        assert embedder_folder().exists()
        assert names[model.shortlist("the drapes", names)[0]] == "curtain"


def test_the_command_line_plans_on_a_real_model(cli):
    run = cli("run", "Pick up the jug", *WARD_OPTIONS, "--model", f"local:{REPO}", "--json")
    assert (run.code, run.json["steps"][-1]["ports"]["item"]) == (0, "jug")


def test_a_file_that_is_no_model_is_a_clear_error(tmp_path):
    (tmp_path / "bad.gguf").write_text("not a model")
    with pytest.raises(ModelError, match="cannot load the model"):
        ModelChoice.parse(f"local:{tmp_path / 'bad.gguf'}").open(print)
