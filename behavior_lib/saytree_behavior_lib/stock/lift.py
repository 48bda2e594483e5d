from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Lift(Behavior):
    contract = Contract(
        tag="raise the gripped object to the chest",
        example="pick up the {object}",
        ports={"object": "object"},
        requires="gripped(object)",
        effects="holding(object) and not at(object, _) and not home()",
        occupies=("arm",),
        sensed_by=("IsObjectHeld(object)",),
        failures={"dropped": "not gripped(object) and not holding(object)"},
    )
