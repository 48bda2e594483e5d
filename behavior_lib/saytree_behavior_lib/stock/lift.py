from saytree_behavior_lib.behavior import Behavior, Steps
from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.stock.routines.holding import notice_drop
from saytree_behavior_lib.stock.routines.moving import ATTEMPTS, tuck


class Lift(Behavior):
    contract = Contract(
        tag="raise the gripped object to the chest",
        example=(
            "pick up the {object}",
            "pick the {object}",
            "grab the {object}",
            "take the {object}",
            "fetch the {object}",
            "hold the {object}",
        ),
        ports={"object": "object"},
        requires="gripped(object)",
        effects="holding(object) and not at(object, _) and not home()",
        occupies=("arm",),
        sensed_by=("IsObjectHeld(object)",),
        failures={"dropped": "not gripped(object) and not holding(object)"},
        attempts=ATTEMPTS,
    )

    def watch(self) -> None:
        notice_drop(self.context)

    def run(self) -> Steps[None]:
        yield from tuck(self.context, Posture.CHEST)
