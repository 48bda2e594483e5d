import math

from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Posture, Reach
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.stock.routines.holding import informed_robot, notice_drop, release
from saytree_behavior_lib.stock.routines.looking import look
from saytree_behavior_lib.stock.routines.moving import ATTEMPTS, MAX_STANCES, drive, stands_at, tuck
from saytree_behavior_lib.stock.routines.spots import choose_spot, no_spot

WELL_IN_VIEW = 0.15
"""Metres from the point that the camera was aimed at."""


class Place(Behavior):
    contract = Contract(
        tag="set the held object down at a place and let go",
        example=(
            "put the {object} on the {place}",
            "move the {object} to the {place}",
            "bring the {object} to the {place}",
            "take the {object} to the {place}",
        ),
        ports={"object": "object", "place": "place"},
        requires="holding(object) and (near(place) or not target(place))",
        effects="not at(object, _) and at(object, place) and not (gripped(object) or holding(object) or home())",
        occupies=("base", "arm", "head"),
        sensed_by=("IsObjectAt(object, place)",),
        failures={"dropped": "not gripped(object) and not holding(object)"},
        timeout_s=300,
        attempts=ATTEMPTS,
    )

    def watch(self) -> None:
        notice_drop(self.context)

    def run(self) -> Steps[None]:
        context, name = self.context, self.ports["object"]
        if context.scene.held is None:
            message = f"how the {spoken(name)} sits in the gripper is not known; take it out by hand"
            raise Failure("unknown_grasp", message, recoverable=False)
        yield from tuck(context, Posture.CHEST)
        reach = yield from self._line_up(name, self.ports["place"])
        above, spot, _ = reach.path
        robot = informed_robot(context)
        yield from wait(robot.arm.move_to(above))
        yield from wait(robot.arm.move_straight(spot))
        # From here on an empty gripper is no drop, and an interruption leaves the object at its place.
        release(context)
        context.facts.apply(self.step.effect)
        yield from wait(robot.gripper.open(reach.opening))
        yield from tuck(context, Posture.CHEST)

    def _line_up(self, name: str, place: str) -> Steps[Reach]:
        """Drive, and look, until the spot chosen is one that the robot has seen to be free from where it stands."""
        context, checked = self.context, None
        for _ in range(MAX_STANCES + 1):
            reach = yield from choose_spot(context, place)
            if reach is None:
                break
            spot = reach.path[1].position
            if checked is not None and stands_at(context, reach.stance) and math.dist(spot, checked) < WELL_IN_VIEW:
                return reach
            yield from drive(context, reach.stance)
            yield from look(context, spot)
            checked = spot
        raise no_spot(name, place)
