from saytree_behavior_lib.behavior import Behavior, Steps
from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.stock.routines.holding import notice_drop
from saytree_behavior_lib.stock.routines.moving import tuck


class Homing(Behavior):
    contract = Contract(
        tag="bring all joints to the home pose",
        example=("go home", "reset the posture"),
        requires="not gripped(_) or holding(_)",
        effects="home()",
        occupies=("arm", "head"),
        failures={"dropped": "not gripped(_) and not holding(_)"},
    )

    def watch(self) -> None:
        notice_drop(self.context)

    def run(self) -> Steps[None]:
        yield from tuck(self.context, Posture.HOME)
