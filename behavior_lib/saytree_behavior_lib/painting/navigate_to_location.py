from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.painting.routines.parking import stance_of
from saytree_behavior_lib.painting.routines.stowing import stow


class NavigateToLocation(Behavior):
    contract = Contract(
        tag="drive to a painting location or to the middle of a room",
        example=("go to the {location}", "drive to the {location}"),
        ports={"location": "location"},
        effects="not near(_) and near(location)",
        occupies=("base",),
        failures={"blocked": "not near(_)"},
        timeout_s=1200,
    )

    def run(self) -> Steps[None]:
        goal = stance_of(self.context, self.ports["location"])
        yield from stow(self.robot.painter)
        self.context.facts.forget(Atom("near", (ANY,)))  # a drive that is stopped ends between locations
        yield from wait(self.robot.base.go_to(goal))
