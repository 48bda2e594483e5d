from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Approach(Behavior):
    contract = Contract(
        tag="drive to within reach of an object or a place",
        example="go to the {target}",
        ports={"target": "target"},
        requires="not gripped(_) or holding(_)",
        effects="not near(_) and near(target)",
        occupies=("base", "head"),
        sensed_by=("Distance(target)",),
        failures={"blocked": "not near(_)", "dropped": "not near(_) and not gripped(_) and not holding(_)"},
    )
