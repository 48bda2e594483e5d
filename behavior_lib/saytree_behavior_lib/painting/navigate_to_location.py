from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class NavigateToLocation(Behavior):
    contract = Contract(
        tag="drive to a painting location or to the middle of a room",
        example=("go to the {location}", "drive to the {location}"),
        ports={"location": "location"},
        effects="not near(_) and near(location)",
        occupies=("base",),
        failures={"blocked": "not near(_)"},
        timeout_s=1200,
    )
