"""The stock behaviors of a wall painter, and the facts that they speak of."""

from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import FactType
from saytree_behavior_lib.painting.navigate_to_location import NavigateToLocation
from saytree_behavior_lib.painting.paint_wall import PaintWall
from saytree_behavior_lib.painting.scan_room import ScanRoom
from saytree_behavior_lib.painting.set_arm_speed import SetArmSpeed
from saytree_behavior_lib.painting.set_navigation_speed import SetNavigationSpeed

PAINTING_FACTS = {
    "near": FactType(args=("location",), means="the robot stands at the location"),
    "painted": FactType(args=("wall",), means="the wall is painted"),
}

PAINTING_BEHAVIORS: tuple[type[Behavior], ...] = (
    NavigateToLocation,
    ScanRoom,
    PaintWall,
    SetNavigationSpeed,
    SetArmSpeed,
)
