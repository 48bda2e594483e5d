from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.stock.routines.holding import feel_grip


class GripForce(Behavior):
    contract = Contract(
        type="perception",
        tag="read the gripper's torque and angle; succeeds if it is closed on something",
        senses="gripped(_)",
        failures={"empty": "not gripped(_) and not holding(_)"},
    )

    def run(self) -> None:
        grip = self.robot.gripper.grip()
        self.feedback_message = f"{grip.torque:.1f} N m at {grip.angle:.2f} rad"
        if not feel_grip(self.context):
            raise Failure("empty", f"the gripper is empty: {self.feedback_message}")
