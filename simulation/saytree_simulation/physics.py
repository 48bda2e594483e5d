"""The simulated world itself. Capabilities reach it only through `Servos` and the camera."""

import logging
from collections.abc import Callable

import mujoco
import numpy as np

from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation import dagana
from saytree_simulation.centauro import ARM, BASE, CLAW, JOINTS, posture_angles
from saytree_simulation.models import add_body, furnished_spec
from saytree_simulation.staging import Stage

TICK = 0.05
SUBSTEPS = 10

# By default MuJoCo prints its warnings, and writes them to a file in the working directory.
mujoco.set_mju_user_warning(logging.getLogger(__name__).warning)

_GAINS = {"x": (4e5, 1.5e4), "y": (4e5, 1.5e4), "yaw": (1e5, 3e3), dagana.JOINT: (50.0, 1.0)}
_ARM_GAINS = (6000.0, 150.0)
_STIFFNESS, _DAMPING = np.array([_GAINS.get(name, _ARM_GAINS) for name in JOINTS]).T
_FLOOR_BIT = 2


class Servos:
    """The joints as a controller sees them: readings, and set points for the coming tick."""

    def __init__(self, angles: Array) -> None:
        self.angles = angles.copy()
        self.claw_torque = 0.0
        self.targets = angles.copy()
        """Where each joint is to be at the end of the tick."""


class Physics:
    def __init__(self, plan: FloorPlan, stage: Stage) -> None:
        self.model = _compile(plan, stage)
        self.data = mujoco.MjData(self.model)
        angles = self.data.qpos[: len(JOINTS)]
        angles[BASE], angles[ARM], angles[CLAW] = stage.stance, posture_angles(stage.posture), 0.0
        self.servos = Servos(angles)
        self._targets = angles.copy()
        self.data.ctrl = angles
        mujoco.mj_forward(self.model, self.data)

    def step(self, after_substep: Callable[[], None]) -> None:
        """Let one tick pass, with each servo moving evenly to its target."""
        change = self.servos.targets - self._targets
        lead = _DAMPING / _STIFFNESS * change / TICK  # cancels the lag that damping would cause
        lead[CLAW] = 0
        for control in self._targets + lead + np.outer(np.arange(1, SUBSTEPS + 1) / SUBSTEPS, change):
            self.data.ctrl = control
            mujoco.mj_step(self.model, self.data)
            after_substep()
        self._targets = self.servos.targets.copy()
        self.servos.angles = self.data.qpos[: len(JOINTS)].copy()
        self.servos.claw_torque = -float(self.data.actuator(dagana.JOINT).force[0])

    def pose_of(self, name: str) -> Pose:
        body = self.data.body(f"object/{name}")
        return Pose(body.xpos.copy(), body.xmat.reshape(3, 3).copy())


def _compile(plan: FloorPlan, stage: Stage) -> mujoco.MjModel:
    spec = furnished_spec(plan)
    spec.option.timestep = TICK / SUBSTEPS
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # With the default cone and no slip correction, a held object creeps out of the claw.
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.noslip_iterations = 3

    for link in (spec.body("pelvis"), *spec.body("pelvis").find_all("body")):
        link.gravcomp = 1
    for name, stiffness, damping in zip(JOINTS, _STIFFNESS, _DAMPING, strict=True):
        spec.joint(name).armature = 0.02 if name == dagana.JOINT else 0.3
        servo = spec.add_actuator(name=name, target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=stiffness, kv=damping)
    spec.actuator(dagana.JOINT).forcerange = [-dagana.MAX_TORQUE, dagana.MAX_TORQUE]

    # The base glides on its planar joints, so only the objects touch the floor.
    plane = mujoco.mjtGeom.mjGEOM_PLANE
    spec.worldbody.add_geom(type=plane, size=[0, 0, 1], rgba=[0.36, 0.41, 0.48, 1], contype=_FLOOR_BIT, conaffinity=0)
    for name, known in plan.bodies.items():
        body = add_body(spec.worldbody, f"object/{name}", stage.objects[name], known.solids, known.colour)
        body.add_freejoint()
        volumes = np.array([solid.half_size.prod() for solid in known.solids])
        for geom, mass in zip(body.geoms, known.mass * volumes / volumes.sum(), strict=True):
            geom.mass = mass
            geom.conaffinity |= _FLOOR_BIT
            if known.shape == "cylinder":
                geom.condim, geom.friction[2] = 6, 0.001  # or a toppled can would roll for ever
    return spec.compile()
