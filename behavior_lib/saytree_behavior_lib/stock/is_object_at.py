from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class IsObjectAt(Behavior):
    contract = Contract(
        type="perception",
        tag="look at a place; succeeds if the object rests there",
        ports={"object": "object", "place": "place"},
        senses="at(object, place)",
        discovers=True,
        effects="not at(object, _) and at(object, place)",
        occupies=("head",),
        failures={"not_there": "not at(object, place)"},
    )
