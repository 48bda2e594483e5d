import math

from saytree_behavior_lib.behavior import Behavior, Steps
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.stock.routines.looking import FRESH_S, glance, seen_pose
from saytree_behavior_lib.stock.routines.moving import distance_to, reach_of


class Distance(Behavior):
    contract = Contract(
        type="perception",
        tag="measure the distance to a target; succeeds if it is within reach",
        ports={"target": "target"},
        senses="near(target)",
        failures={"too_far": "not near(target)"},
    )

    def run(self) -> Steps[None]:
        context, target = self.context, self.ports["target"]
        is_stale = target in context.scene.objects and not seen_pose(context, target, within_s=FRESH_S)
        if is_stale or math.isinf(distance_to(context, target)):
            yield from glance(context)
        distance, reach = distance_to(context, target), reach_of(context)
        if math.isinf(distance):
            raise Failure("too_far", f"the {spoken(target)} is not in view")
        self.feedback_message = f"{distance:.2f} m"
        if distance > reach:
            raise Failure("too_far", f"the {spoken(target)} is {distance:.2f} m away; the arm reaches {reach:.2f} m")
