from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Distance(Behavior):
    contract = Contract(
        type="perception",
        tag="measure the distance to a target; succeeds if it is within reach",
        ports={"target": "target"},
        senses="near(target)",
        failures={"too_far": "not near(target)"},
    )
