from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Homing(Behavior):
    contract = Contract(
        tag="bring all joints to the home pose",
        example="go home",
        requires="not gripped(_) or holding(_)",
        effects="home()",
        occupies=("arm", "head"),
        failures={"dropped": "not gripped(_) and not holding(_)"},
    )
