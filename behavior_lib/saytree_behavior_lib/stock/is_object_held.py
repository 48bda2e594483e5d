from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class IsObjectHeld(Behavior):
    contract = Contract(
        type="perception",
        tag="succeeds if the object is in the gripper",
        ports={"object": "object"},
        senses="gripped(object)",
        failures={"not_held": "not gripped(object) and not holding(object)"},
    )
