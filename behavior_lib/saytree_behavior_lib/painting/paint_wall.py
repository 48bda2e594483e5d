from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import Contract, Quantity


class PaintWall(Behavior):
    contract = Contract(
        tag="roll paint on the wall at a location",
        example="paint the {location}",
        ports={"location": "wall", "strokes": "strokes"},
        quantities={"strokes": Quantity(least=1, most=20, default=2, whole=True)},
        requires="near(location)",
        effects="painted(location)",
        occupies=("base", "arm"),
        timeout_s=3600,
    )
