"""The stock behaviors of a mobile manipulator, and the facts that they speak of."""

from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.contract import FactType
from saytree_behavior_lib.stock.approach import Approach
from saytree_behavior_lib.stock.describe import Describe
from saytree_behavior_lib.stock.detection import Detection
from saytree_behavior_lib.stock.distance import Distance
from saytree_behavior_lib.stock.grasp import Grasp
from saytree_behavior_lib.stock.grip_force import GripForce
from saytree_behavior_lib.stock.homing import Homing
from saytree_behavior_lib.stock.is_object_at import IsObjectAt
from saytree_behavior_lib.stock.is_object_held import IsObjectHeld
from saytree_behavior_lib.stock.lift import Lift
from saytree_behavior_lib.stock.place import Place
from saytree_behavior_lib.stock.visual_qa import VisualQA

STOCK_FACTS = {
    "seen": FactType(args=("object",), means="the robot has found the object"),
    "near": FactType(args=("target",), means="the robot stands within reach of the target"),
    "gripped": FactType(args=("object",), means="the gripper is closed on the object"),
    "holding": FactType(args=("object",), means="the robot is holding the object"),
    "at": FactType(args=("object", "place"), means="the object is at the place"),
    "home": FactType(means="the robot is in its home pose"),
}

STOCK_BEHAVIORS: tuple[type[Behavior], ...] = (
    Detection,
    Approach,
    Grasp,
    Lift,
    Place,
    Homing,
    Distance,
    GripForce,
    IsObjectHeld,
    IsObjectAt,
    VisualQA,
    Describe,
)
