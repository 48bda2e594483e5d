from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract


class Place(Behavior):
    contract = Contract(
        tag="set the held object down at a place and let go",
        example="put the {object} on the {place}",
        ports={"object": "object", "place": "place"},
        requires="holding(object) and (near(place) or not target(place))",
        effects="not at(object, _) and at(object, place) and not (gripped(object) or holding(object) or home())",
        occupies=("base", "arm", "head"),
        sensed_by=("IsObjectAt(object, place)",),
        failures={"dropped": "not gripped(object) and not holding(object)"},
    )
