from saytree_behavior_lib.behavior import Behavior, Steps
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.stock.routines.holding import feel_grip
from saytree_behavior_lib.stock.routines.looking import locate
from saytree_behavior_lib.stock.routines.moving import ATTEMPTS


class Detection(Behavior):
    contract = Contract(
        type="perception",
        tag="look for an object and estimate its 6D pose",
        example=("find the {object}", "look for the {object}", "where is the {object}"),
        ports={"object": "object"},
        effects="seen(object)",
        occupies=("base", "head"),
        timeout_s=300,
        attempts=ATTEMPTS,
    )

    def run(self) -> Steps[None]:
        name, held = self.ports["object"], self.context.scene.held
        if held is None or held.name != name or not feel_grip(self.context):
            x, y, z = (yield from locate(self.context, name)).position
            view = self.context.scene.last_view
            self.feedback_message = f"at ({x:.2f}, {y:.2f}, {z:.2f})"
            if view and (sighting := view.sightings.get(name)):
                self.feedback_message += f", confidence {sighting.confidence:.2f}"
