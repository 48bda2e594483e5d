import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from saytree.schemas import schema_files

ROOT = Path(__file__).parents[2]


def errors(name, document):
    validator = Draft202012Validator(json.loads((ROOT / "schemas" / f"{name}.json").read_text()))
    return [error.message for error in validator.iter_errors(document)]


def test_the_published_schemas_are_current():
    published = {path.name: path.read_text() for path in (ROOT / "schemas").iterdir()}
    assert published == schema_files(), "run: python -m saytree.schemas schemas"


@pytest.mark.parametrize(
    ("name", "patterns"),
    [
        ("library", ["test/fixtures/*/library.yaml", "benchmarks/*/*/library.yaml"]),
        ("world", ["test/fixtures/*/world.yaml", "benchmarks/*/*/world.yaml", "simulation/*/worlds/*.yaml"]),
        ("robot", ["config/*.yaml"]),
        ("painting_locations", ["test/fixtures/job/painting_locations.json"]),
        ("robot_profile", ["test/fixtures/job/robot_profile.json"]),
    ],
)
def test_every_sample_fits_its_schema(name, patterns):
    found = [errors(name, yaml.safe_load(path.read_text())) for pattern in patterns for path in ROOT.glob(pattern)]
    assert found == [[]] * max(len(found), len(patterns))


def test_an_editor_is_told_of_a_misspelt_or_missing_key():
    assert errors("library", {"version": 1, "behaviors": {"Show": {"class": "show.py:Show"}}}) == []
    assert "'efects' was unexpected" in errors("library", {"behaviors": {"Go": {"tag": "go", "efects": "p"}}})[0]
    assert errors("library", {"behaviors": {"Go": {"effects": "p"}}})
