from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Grasp(Behavior):
    contract = Contract(
        tag="close the gripper on an object, without lifting it",
        example="grasp the {object}",
        ports={"object": "object"},
        requires="seen(object) and near(object) and not gripped(_)",
        effects="gripped(object) and not home()",
        occupies=("base", "arm", "head"),
        sensed_by=("IsObjectHeld(object)",),
    )
