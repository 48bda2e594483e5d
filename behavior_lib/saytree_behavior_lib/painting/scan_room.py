import math

from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.painting.routines.stowing import stow


class ScanRoom(Behavior):
    contract = Contract(
        tag="turn once on the spot to bring the map up to date",
        example="scan the room",
        occupies=("base",),
        timeout_s=300,
    )

    def run(self) -> Steps[None]:
        yield from stow(self.robot.painter)
        # The base adds what the lidar sees to its map, so a turn with a silent lidar would do nothing.
        yield from wait(self.robot.lidar.scan())
        yield from wait(self.robot.base.spin(math.tau))
