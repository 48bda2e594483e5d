from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class GripForce(Behavior):
    contract = Contract(
        type="perception",
        tag="read the gripper's torque and angle; succeeds if it is closed on something",
        senses="gripped(_)",
        failures={"empty": "not gripped(_) and not holding(_)"},
    )
