from helpers import WARD, calls, tree_xml
from saytree import Mission, Options

GOOD = tree_xml('<Sequence><Drive place="station"/><Chime/></Sequence>').decode()


def run(server):
    with Mission(Options(**WARD, dry_run=True, planner="xml", **server.options)) as mission:
        return mission.run("Ring")


def test_the_verifiers_finding_goes_back_for_repair(model_server):
    model_server.replies["Ring"], model_server.default = tree_xml("<Chime/>").decode(), f"```xml\n{GOOD}\n```"
    result = run(model_server)
    assert (result.status, calls(result), result.model_calls) == ("succeeded", ["Drive(station)", "Chime()"], 2)
    system, *_, finding = model_server.requests[-1]["messages"]
    assert "Chime() can start while near(station) does not hold" in finding["content"]
    assert all(part in system["content"] for part in ("sound the chime", "near(bed_1)", "thick grey blanket"))


def test_repairs_are_bounded_and_a_bad_tree_never_runs(model_server):
    for model_server.default in (tree_xml("<Chime/>").decode(), "<root><oops"):
        result = run(model_server)
        assert (result.status, result.steps, result.model_calls) == ("failed", (), 3)


def test_an_unknown_name_is_refused_and_not_repaired(model_server):
    model_server.replies["Ring"], model_server.default = tree_xml('<Drive place="tower"/>').decode(), GOOD
    result = run(model_server)
    assert (result.status, result.model_calls) == ("refused", 1)
