import pytest
import yaml

from saytree import Mission, Options
from saytree_llm_planner.commands import commands_of


@pytest.mark.parametrize(
    ("name", "tag", "example"),
    [
        ("OpenGate", "open a gate", "open the {gate}"),
        ("Vortex", "shake a gate", "vortex the {gate}"),
        ("relay_off", "switch a gate off", "switch the {gate} off"),
        ("EngageLock", "lock a yard gate through the access system", "lock the {gate}"),
        ("OBDScan", "read a gate's fault codes", "read the {gate}'s fault codes"),
        ("CaptureImage", "take a photo", "capture image the {gate}"),
    ],
)
def test_a_behavior_with_no_example_is_worded_by_its_name_or_else_its_tag(tmp_path, name, tag, example):
    behavior = {"tag": tag, "ports": {"gate": "gate"}, "effects": "done(gate)"}
    library, world = tmp_path / "library.yaml", tmp_path / "world.yaml"
    library.write_text(yaml.safe_dump({"facts": {"done": {"args": ["gate"]}}, "behaviors": {name: behavior}}))
    world.write_text("entities: {north: {is: [gate]}}")
    with Mission(Options(dry_run=True, library=library, world=world)) as mission:
        assert [command.example for command in commands_of(mission.domain)] == [example]
