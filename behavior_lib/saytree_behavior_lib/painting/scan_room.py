from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class ScanRoom(Behavior):
    contract = Contract(
        tag="turn once on the spot to bring the map up to date",
        example="scan the room",
        occupies=("base",),
        timeout_s=300,
    )
