"""IIT's CENTAURO as a MuJoCo model: the URDF of example-robot-data, on a planar base, with a claw on its right arm."""

from collections.abc import Collection
from functools import cache
from xml.etree import ElementTree

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from saytree_behavior_lib.capabilities import Posture
from saytree_behavior_lib.floor_plan import Footprint
from saytree_behavior_lib.poses import Array, Stance
from saytree_simulation import dagana
from saytree_simulation.descriptions import description_file, joint_limits, urdf_spec

URDF = "centauro_description/urdf/centauro.urdf"
JOINTS = ("x", "y", "yaw", "torso_yaw", *(f"j_arm2_{n}" for n in range(1, 7)), dagana.JOINT, "d435_head_joint")
"""The joints that move, in the order of a configuration. The others stay as in the SRDF's homing posture."""
BASE, ARM, HEAD, CLAW = [0, 1, 2], [3, 4, 5, 6, 7, 8, 9], [3, 11], [10]
"""Indices into a configuration. The head only tilts, so it shares the torso with the arm in order to pan."""
TORSO, TILT = HEAD

FOOTPRINT = Footprint(length=1.04, width=0.92)
PELVIS_HEIGHT = 0.811
MAX_TORSO_YAW = 0.75
"""Any further, and an elbow meets the pelvis."""
TORSO_AHEAD = 0.2
"""Of the torso's axis from the middle of the base."""
MAX_TILT = 1.08
CHEST = (0.0, 1.45, -0.3, -1.15, -2.25, 0.3, -0.9)
CARRY_YAW = 0.7
"""The torso's yaw that brings a load at the chest from above the right knee to the gap ahead of the front legs."""
REACHING = ((0.0, -0.3, -0.8, 0.0, -1.2, -1.5, 0.0), (0.4, -0.7, -1.2, 0.6, -1.0, 1.0, 0.0))
"""Arm configurations from which inverse kinematics starts."""
_LANES = (  # the tool's heading, its offset to the left, and the least and greatest distance ahead
    (0.0, -0.28, 0.75, 1.05),
    (0.4, -0.15, 0.70, 1.05),
    (0.8, -0.05, 0.70, 1.00),
    (-0.4, -0.35, 0.80, 1.00),
    (1.2, 0.05, 0.70, 0.95),
    (-0.8, -0.38, 0.80, 0.95),
    (1.57, 0.12, 0.70, 0.90),
    (-1.2, -0.38, 0.80, 0.90),
)
WORKSPACE = tuple(
    sorted(
        (
            Stance(x, y, heading)
            for heading, y, near, far in _LANES
            for x in np.arange(near, far + 0.01, 0.025).tolist()
        ),
        key=lambda tool: abs(tool.x - 0.85) + 0.1 * abs(tool.yaw - 0.2),
    )
)
"""Where inverse kinematics finds the claw an approach from above, with its jaws level, at table heights."""

ROTOR_INERTIA = 2.0
"""In kg m² at an arm joint. With much less, the servos jerk within a step and shake a held object loose."""
INERTIAS = dict(zip([*ARM, TILT], (6.1, 4.5, 4.5, 3.0, 3.0, 2.2, 2.2, 0.4), strict=True))
"""About each joint, rounded up from the model's with the arm reaching out. The rotors are included."""

CAMERA = "camera"
HOUSING_GROUP = 3
"""The geom group of the head, which the camera inside it does not see."""

_HOUSING = ("neck_1", "velodyne_motor", "d435_head_motor", "D435_head_camera_link")
_ALWAYS_CLOSE = (("torso_2", "arm2_2"), ("arm2_1", "arm2_3"), ("arm2_3", "arm2_5"), ("arm2_4", "arm2_6"))


def posture_angles(posture: Posture) -> Array:
    return np.array(CHEST if posture is Posture.CHEST else [_homing()[JOINTS[index]] for index in ARM])


def rated(joints: list[int], kind: str) -> Array:
    """The `velocity` or `effort` that the robot's description allows these joints."""
    limits = joint_limits(URDF, kind)
    return np.array([limits[JOINTS[index]] for index in joints])


def robot_spec(moving: Collection[str] = JOINTS) -> mujoco.MjSpec:
    """The robot alone, with only these joints free."""
    spec = urdf_spec(URDF)
    pelvis = spec.body("pelvis")
    pelvis.pos = [0, 0, PELVIS_HEIGHT]
    slide, hinge = mujoco.mjtJoint.mjJNT_SLIDE, mujoco.mjtJoint.mjJNT_HINGE
    for name, kind, axis in zip(JOINTS, (slide, slide, hinge), np.eye(3), strict=False):
        pelvis.add_joint(name=name, type=kind, axis=axis)
    spec.joint("torso_yaw").range = [-MAX_TORSO_YAW, MAX_TORSO_YAW]

    spec.delete(spec.body("ball2"))
    # The jaws close across the wrist's axis, so the wrist swings the claw sideways. With no seventh joint, that is
    # what lets it meet a box at any angle.
    dagana.mount(spec.body("arm2_6").add_body(name="claw", pos=[0, 0.05, -0.076], quat=[0, 1, 1, 0]))
    # An optical frame: z ahead, x to the right, y down.
    spec.body("D435_head_camera_link").add_site(name=CAMERA, pos=[0.013, 0, 0], quat=[0.5, -0.5, 0.5, -0.5])

    for joint in spec.joints:
        if joint.name not in moving:
            _freeze(spec, joint, _homing().get(joint.name, 0.0))
    for geom in spec.geoms:
        geom.rgba = [0.2, 0.2, 0.22, 1]
        geom.group = HOUSING_GROUP if geom.parent.name in _HOUSING else 0
    for first, second in _ALWAYS_CLOSE:
        spec.add_exclude(bodyname1=first, bodyname2=second)
    return spec


def _freeze(spec: mujoco.MjSpec, joint: mujoco.MjsJoint, angle: float) -> None:
    link = joint.parent
    turned = Rotation.from_quat(link.quat, scalar_first=True) * Rotation.from_rotvec(angle * joint.axis)
    link.quat = turned.as_quat(scalar_first=True)
    spec.delete(joint)


@cache
def _homing() -> dict[str, float]:
    srdf = ElementTree.parse(description_file("centauro_description/srdf/centauro.srdf"))
    joints = srdf.iterfind("group_state[@name='homing_nominal']/joint")
    return {joint.attrib["name"]: float(joint.attrib["value"]) for joint in joints}
