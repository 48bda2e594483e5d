from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract, Quantity


class SetArmSpeed(Behavior):
    contract = Contract(
        tag="limit the arm's speed to a share of the normal one",
        example="set the arm speed to {speed}",
        ports={"speed": "share"},
        quantities={"share": Quantity(least=0.1, most=1, default=1)},
    )

    def run(self) -> None:
        self.robot.painter.limit_speed(float(self.ports["speed"]))
