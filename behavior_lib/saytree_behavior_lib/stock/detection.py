from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Detection(Behavior):
    contract = Contract(
        type="perception",
        tag="look for an object and estimate its 6D pose",
        example="find the {object}",
        ports={"object": "object"},
        effects="seen(object)",
        occupies=("base", "head"),
    )
