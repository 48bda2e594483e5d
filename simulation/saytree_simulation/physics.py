"""The simulated world itself. Capabilities reach it only through `Servos` and the camera."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

import mujoco
import numpy as np

from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation import dagana
from saytree_simulation.centauro import ARM, BASE, CLAW, JOINTS, ROTOR_INERTIA, posture_angles
from saytree_simulation.models import PROP_GROUP, add_body, furnished_spec, quaternion
from saytree_simulation.staging import Stage

TICK = 0.05
SUBSTEPS = 10
CRATES = ("crate_0", "crate_1", "crate_2")
CRATE_SIDE = 0.4

# By default MuJoCo prints its warnings, and writes them to a file in the working directory.
mujoco.set_mju_user_warning(logging.getLogger(__name__).warning)

_GAINS = {"x": (4e5, 1.5e4), "y": (4e5, 1.5e4), "yaw": (1e5, 3e3), dagana.JOINT: (50.0, 1.0)}
_ARM_GAINS = (6000.0, 150.0)
_FLOOR_BIT = 2
_OFF_STAGE = -100.0
"""The height at which a prop waits."""


class Servos:
    """The joints as a controller sees them: readings, and set points for the coming tick."""

    def __init__(self, angles: Array) -> None:
        self.angles = angles.copy()
        self.claw_torque = 0.0
        self.targets = angles.copy()
        """Where each joint is to be at the end of the tick."""


class ServoedModel:
    """A model whose first joints each have a servo, in the same order."""

    def __init__(self, model: mujoco.MjModel, angles: Array) -> None:
        self.model = model
        self.data = mujoco.MjData(model)
        self.data.qpos[: model.nu] = self.data.ctrl = angles
        self.servos = Servos(angles)
        self._targets = angles.copy()
        self._lag = -model.actuator_biasprm[:, 2] / model.actuator_gainprm[:, 0]
        """The seconds by which damping would make each joint trail its target."""
        mujoco.mj_forward(model, self.data)

    def step(self, after_substep: Callable[[], None]) -> None:
        """Let one tick pass, with each servo moving evenly to its target."""
        change = self.servos.targets - self._targets
        lead = self._lag * change / TICK
        for control in self._targets + lead + np.outer(np.arange(1, SUBSTEPS + 1) / SUBSTEPS, change):
            self.data.ctrl = control
            mujoco.mj_step(self.model, self.data)
            after_substep()
        self._targets = self.servos.targets.copy()
        self._read_sensors()

    def place(self, prop: str, spot: Array | None) -> None:
        """Stand a prop on the floor, or take it away."""
        position = (0.0, 0.0, _OFF_STAGE) if spot is None else (*spot, 0.0)
        self.data.mocap_pos[self.model.body(prop).mocapid[0]] = position

    def spot_of(self, prop: str) -> Array | None:
        position = self.data.mocap_pos[self.model.body(prop).mocapid[0]]
        return None if position[2] == _OFF_STAGE else np.array(position[:2])

    def ranges(self, origin: Array, directions: Array, groups: tuple[int, ...], reach: float) -> Array:
        """The distance along each unit ray to the first geom of these groups; infinite beyond `reach`."""
        count, seen = len(directions), np.isin(np.arange(mujoco.mjNGROUP), groups).astype(np.uint8)
        geoms, ranges = np.empty(count, np.int32), np.empty(count)
        rays = directions.ravel()
        mujoco.mj_multiRay(self.model, self.data, origin, rays, seen, True, -1, geoms, ranges, None, count, reach)
        return np.where((geoms < 0) | (ranges > reach), np.inf, ranges)

    def snapshot(self) -> dict[str, Any]:
        data = self.data
        return {"joints": data.qpos.tolist(), "targets": self._targets.tolist(), "props": data.mocap_pos.tolist()}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Put everything where it was, at rest. The servos keep their targets, so what was squeezed still is."""
        self.data.qpos, self.data.qvel = snapshot["joints"], 0
        self.data.mocap_pos[: len(snapshot["props"])] = np.reshape(snapshot["props"], (-1, 3))
        self.data.ctrl = self._targets = np.array(snapshot["targets"])
        self.servos.targets[:] = self._targets
        mujoco.mj_forward(self.model, self.data)
        self._read_sensors()

    def _read_sensors(self) -> None:
        self.servos.angles = self.data.qpos[: self.model.nu].copy()


def add_servos(spec: mujoco.MjSpec, root: str, gains: Mapping[str, tuple[float, float]]) -> None:
    """Give each joint a servo of this stiffness and damping, and let the robot under `root` carry its own weight."""
    spec.option.timestep = TICK / SUBSTEPS
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    for link in (spec.body(root), *spec.body(root).find_all("body")):
        link.gravcomp = 1
    for name, (stiffness, damping) in gains.items():
        spec.joint(name).armature = 0.3
        servo = spec.add_actuator(name=name, target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=stiffness, kv=damping)


def add_prop(spec: mujoco.MjSpec, name: str, middle: float, **geom: Any) -> None:
    """Something that a fault may `place`, with its middle at this height."""
    body = spec.worldbody.add_body(name=name, mocap=True, pos=[0, 0, _OFF_STAGE])
    body.add_geom(pos=[0, 0, middle], group=PROP_GROUP, **geom)


def add_crate(spec: mujoco.MjSpec, name: str, side: float, height: float) -> None:
    size = [side / 2, side / 2, height / 2]
    add_prop(spec, name, height / 2, type=mujoco.mjtGeom.mjGEOM_BOX, size=size, rgba=[0.6, 0.42, 0.25, 1])


class Physics(ServoedModel):
    def __init__(self, plan: FloorPlan, stage: Stage) -> None:
        angles = np.zeros(len(JOINTS))
        angles[BASE], angles[ARM] = stage.stance, posture_angles(stage.posture)
        super().__init__(_compile(plan, stage), angles)
        self._lag[CLAW] = 0

    def _read_sensors(self) -> None:
        super()._read_sensors()
        self.servos.claw_torque = -float(self.data.actuator(dagana.JOINT).force[0])

    def pose_of(self, name: str) -> Pose:
        body = self.data.body(f"object/{name}")
        return Pose(body.xpos.copy(), body.xmat.reshape(3, 3).copy())

    def put(self, name: str, pose: Pose) -> None:
        """Set an object down elsewhere, as a person would."""
        joint = self.data.joint(self.model.body(f"object/{name}").jntadr[0])
        joint.qpos, joint.qvel = [*pose.position, *quaternion(pose)], 0
        mujoco.mj_forward(self.model, self.data)


def _compile(plan: FloorPlan, stage: Stage) -> mujoco.MjModel:
    spec = furnished_spec(plan)
    # With the default cone and no slip correction, a held object creeps out of the claw.
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.noslip_iterations = 3
    # Objects at rest cost two thirds of a step. A touch wakes them.
    spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP

    add_servos(spec, "pelvis", {name: _GAINS.get(name, _ARM_GAINS) for name in JOINTS})
    for index in ARM:
        spec.joint(JOINTS[index]).armature = ROTOR_INERTIA
    spec.joint(dagana.JOINT).armature = 0.02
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
    for crate in CRATES:
        add_crate(spec, crate, CRATE_SIDE, height=CRATE_SIDE)
    return spec.compile()
