from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract, Quantity


class SetNavigationSpeed(Behavior):
    contract = Contract(
        tag="limit the driving speed to a share of the normal one",
        example="set the driving speed to {speed}",
        ports={"speed": "share"},
        quantities={"share": Quantity(least=0.05, most=1, default=1)},
    )

    def run(self) -> None:
        self.robot.base.limit_speed(float(self.ports["speed"]))
