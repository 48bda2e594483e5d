"""The painter as a MuJoCo model: a Husky A200 of boxes and cylinders, the UR5 of example-robot-data, and a roller."""

import mujoco
import numpy as np

from saytree_behavior_lib.capabilities import Roller
from saytree_behavior_lib.floor_plan import Footprint
from saytree_simulation.descriptions import urdf_spec

_ARM_PREFIX = "arm_0_"
ARM_JOINTS = tuple(
    f"{_ARM_PREFIX}{name}_joint" for name in ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
)
JOINTS = ("x", "y", "yaw", *ARM_JOINTS)
BASE, ARM = [0, 1, 2], [3, 4, 5, 6, 7, 8]
"""Indices into a configuration."""

FOOTPRINT = Footprint(length=0.99, width=0.67)
HEIGHT = 1.7
"""With the arm stowed. The robot passes under anything higher."""
LIDAR_AT = np.array([0.4, 0.0, 0.42])
ROLLER = Roller(width=0.45, lowest=0.45, highest=1.45, ready=(0.85, 0.0, 1.3), speed=0.3, press=15.0, max_force=50.0)
STOWED = np.array([0.0, -2.75, 1.85, 0.9, np.pi / 2, np.pi])
UNFOLDED = np.array([0.0, -1.994, 1.999, -0.005, np.pi / 2, np.pi])
"""Puts the roller at `ROLLER.ready`."""

ROOT = "base_link"
TOOL = "tool"
"""The site of the roller's frame, with its spring at rest."""
ROLLER_BODY = "roller"
"""Also the name of its geom, of its spring, and of the site of its frame."""

_ARM_AT = np.array([0.25, -0.109, 0.92])
_FLANGE = f"{_ARM_PREFIX}ee_link"
_TOOL_LENGTH = 0.3
_ROLLER_RADIUS = 0.04
_SPRING = {"stiffness": 1000.0, "damping": 40.0, "range": (-0.08, 0.005)}
_WHEEL_RADIUS, _WHEEL_WIDTH, _WHEEL_AHEAD = 0.165, 0.114, 0.256
_DECK = 0.38
_YELLOW, _BLACK, _STEEL = (0.95, 0.75, 0.1, 1), (0.12, 0.12, 0.13, 1), (0.65, 0.68, 0.72, 1)
_BOX, _CYLINDER = mujoco.mjtGeom.mjGEOM_BOX, mujoco.mjtGeom.mjGEOM_CYLINDER
_ALONG_Y = (1, 1, 0, 0)


def arm_spec() -> mujoco.MjSpec:
    """The arm alone, on a base that is fixed at the origin."""
    spec, arm = mujoco.MjSpec(), urdf_spec("ur_description/urdf/ur5_robot.urdf")
    spec.compiler.degree = False
    spec.worldbody.add_body(name=ROOT).add_frame(pos=_ARM_AT).attach_body(arm.body("base_link"), _ARM_PREFIX, "")
    for geom in spec.geoms:
        geom.rgba = _STEEL
    spec.body(_FLANGE).add_site(name=TOOL, pos=[_TOOL_LENGTH, 0, 0])
    return spec


def robot_spec() -> mujoco.MjSpec:
    """The whole robot, on planar joints."""
    spec = arm_spec()
    slide, hinge = mujoco.mjtJoint.mjJNT_SLIDE, mujoco.mjtJoint.mjJNT_HINGE
    for name, kind, axis in zip(JOINTS, (slide, slide, hinge), np.eye(3), strict=False):
        spec.body(ROOT).add_joint(name=name, type=kind, axis=axis)
    _add_chassis(spec.body(ROOT))
    _add_roller(spec.body(_FLANGE))
    return spec


def _add_chassis(base: mujoco.MjsBody) -> None:
    track = (FOOTPRINT.width - _WHEEL_WIDTH) / 2
    body_size = [FOOTPRINT.length / 2, track - _WHEEL_WIDTH / 2, (_DECK - 0.13) / 2]
    base.add_geom(type=_BOX, pos=[0, 0, _DECK - body_size[2]], size=body_size, mass=40, rgba=_YELLOW)
    for x in (-_WHEEL_AHEAD, _WHEEL_AHEAD):
        for y in (-track, track):
            size = [_WHEEL_RADIUS, _WHEEL_WIDTH / 2, 0]
            base.add_geom(type=_CYLINDER, pos=[x, y, _WHEEL_RADIUS], quat=_ALONG_Y, size=size, mass=2.6, rgba=_BLACK)
    column = [*_ARM_AT[:2], _DECK, *_ARM_AT]
    base.add_geom(type=_CYLINDER, fromto=column, size=[0.06, 0, 0], mass=5, rgba=_BLACK)
    base.add_geom(type=_CYLINDER, pos=LIDAR_AT, size=[0.04, LIDAR_AT[2] - _DECK, 0], mass=1, rgba=_BLACK)


def _add_roller(flange: mujoco.MjsBody) -> None:
    flange.add_geom(type=_CYLINDER, fromto=[0, 0, 0, _TOOL_LENGTH - 0.1, 0, 0], size=[0.015, 0, 0], rgba=_BLACK)
    roller = flange.add_body(name=ROLLER_BODY, pos=[_TOOL_LENGTH, 0, 0])
    roller.add_joint(name=ROLLER_BODY, type=mujoco.mjtJoint.mjJNT_SLIDE, axis=[1, 0, 0], **_SPRING)
    roller.add_geom(
        name=ROLLER_BODY,
        type=_CYLINDER,
        pos=[-_ROLLER_RADIUS, 0, 0],
        quat=_ALONG_Y,
        size=[_ROLLER_RADIUS, ROLLER.width / 2, 0],
        mass=0.8,
        rgba=[0.2, 0.45, 0.85, 1],
        condim=1,  # it rolls, so the wall does not drag on it
        priority=1,
    )
    roller.add_site(name=ROLLER_BODY, type=_BOX, size=[0.1, ROLLER.width, 0.1])
