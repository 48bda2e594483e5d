"""The Dagana claw in primitives: a fixed jaw, and one on a hinge. An angle of zero brings their tips together."""

import math

import mujoco

JOINT = "claw"
TOOL = "tool"
FIXED_JAW, MOVING_JAW = "fixed_jaw", "moving_jaw"

RANGE = (-0.1, 1.3)
MAX_TORQUE = 5.0
MAX_OPENING = 0.19

_HINGE_HEIGHT = 0.05025
_THROAT = 0.056
"""The gap between the jaws at the hinge."""
_JAW_LENGTH = 0.165
_JAW_THICKNESS = 0.01
_PARALLEL = math.asin(_THROAT / _JAW_LENGTH)


def angle_for(opening: float) -> float:
    """The angle at which an object this wide fits: at the tips if it is narrower than the throat, else further in."""
    lever = _JAW_LENGTH if opening < _THROAT else 0.6 * _JAW_LENGTH
    return _PARALLEL + math.atan2(opening - _THROAT, lever)


def widths_at(angle: float) -> tuple[float, float]:
    """The least and the greatest width that stops the jaws at this angle, which depends on how deep it lies."""
    gaps = [_THROAT + lever * math.tan(angle - _PARALLEL) for lever in (0.04, _JAW_LENGTH)]
    return min(gaps), max(gaps)


def mount(palm: mujoco.MjsBody) -> None:
    """Build the claw on a body whose z points out of the wrist. The masses add up to the real 1.74 and 0.46 kg."""
    half_height = _HINGE_HEIGHT / 2
    palm.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[0.045, 0.04, half_height], pos=[0, 0, half_height], mass=1.28)
    palm.add_site(name=TOOL, pos=[0, -_THROAT / 2, _HINGE_HEIGHT + _JAW_LENGTH])
    _add_jaw(palm, FIXED_JAW, side=-1)
    _add_jaw(palm, MOVING_JAW, side=1).add_joint(name=JOINT, axis=[-1, 0, 0], ref=_PARALLEL, range=RANGE)


def _add_jaw(palm: mujoco.MjsBody, name: str, side: int) -> mujoco.MjsBody:
    jaw = palm.add_body(name=name, pos=[0, side * _THROAT / 2, _HINGE_HEIGHT])
    for start, end, width in ((0.0, 0.04, 0.11), (0.04, _JAW_LENGTH, 0.045)):
        jaw.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX,
            size=[width / 2, _JAW_THICKNESS / 2, (end - start) / 2],
            pos=[0, side * _JAW_THICKNESS / 2, (start + end) / 2],
            mass=0.23,
            # Without torsional friction an object pivots between the pads and falls.
            condim=4,
            friction=[0.8, 0.02, 0.0001],
            # Soft pads chatter, and the object ratchets out.
            solref=[0.01, 1],
            solimp=[0.95, 0.99, 0.001, 0.5, 2],
            priority=1,
        )
    return jaw
