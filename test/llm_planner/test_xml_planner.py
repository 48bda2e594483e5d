import pytest

from helpers import WARD, calls, tree_xml
from saytree import Mission, Options
from saytree_behavior_lib.capabilities import Failure
from toy_robot import ToyRobot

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


@pytest.mark.parametrize("form", ["Here: {}", "<root>{}</root>", '<BehaviorTree ID="Ring">{}</BehaviorTree>'])
def test_the_outer_elements_may_be_left_out(model_server, form):
    model_server.default = form.format('<Sequence><Drive place="station"/><Chime/></Sequence>')
    result = run(model_server)
    assert (calls(result), result.model_calls) == (["Drive(station)", "Chime()"], 1)


def test_repairs_are_bounded_and_a_bad_tree_never_runs(model_server):
    for model_server.default in (tree_xml("<Chime/>").decode(), "<root><oops"):
        result = run(model_server)
        assert (result.status, result.steps, result.model_calls) == ("failed", (), 3)


def test_an_unknown_name_is_refused_and_not_repaired(model_server):
    model_server.replies["Ring"], model_server.default = tree_xml('<Drive place="tower"/>').decode(), GOOD
    result = run(model_server)
    assert (result.status, result.model_calls) == ("refused", 1)


DRIVE, LAMP = '<Drive place="station"/>', '<SwitchOn lamp="night_light"/>'
TOWEL, BLANKET = (f'<Take item="{item}" place="station"/>' for item in ("towel", "blanket"))


@pytest.mark.parametrize(
    ("body", "goal", "status"),
    [
        (TOWEL, "carrying(towel)", "failed"),
        (f"<ForceSuccess>{TOWEL}</ForceSuccess>", "carrying(towel)", "failed"),
        (f'<Fallback>{TOWEL}<Holds fact="near(station)"/></Fallback><Chime/>', "carrying(towel)", "failed"),
        (f"<Fallback>{TOWEL}{BLANKET}</Fallback>", "carrying(towel) or carrying(blanket)", "succeeded"),
        (
            f'<Fallback><Holds fact="lit(night_light)"/>{LAMP}</Fallback>',
            "near(station) and lit(night_light)",
            "succeeded",
        ),
    ],
)
def test_success_means_what_the_trees_actions_are_for(model_server, body, goal, status):
    def towel_is_stuck():
        if robot.begun[-1:] == ["Take(towel, station)"] and not robot.motion.is_canceled:
            raise Failure("stuck", "it is stuck")

    robot, model_server.default = ToyRobot(), tree_xml(f"<Sequence>{DRIVE}{body}</Sequence>").decode()
    robot.on_watch = towel_is_stuck
    with robot.mission(understand=None, planner="xml", **model_server.options) as mission:
        plan = mission.plan("Do it")
        result = mission.execute(plan)
    assert (str(plan.goal), result.status, len(model_server.requests)) == (goal, status, 1)
    assert ("it is stuck" in result.message) == (status == "failed")
