"""The motion planner's own model: the robot, the map, and the objects where the robot was told they are."""

from collections.abc import Mapping
from itertools import product

import mujoco
import numpy as np

from saytree_behavior_lib.capabilities import Held
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation import dagana
from saytree_simulation.models import add_body, furnished_spec, quaternion, site_pose

WIDE_BERTH = 0.02
"""Metres that a free motion keeps from obstacles. No greater clearance is measured."""
CLOSE_BERTH = 0.002
"""The same for a straight motion, which works next to things."""
OBJECT_BERTH = 0.04
"""What counts as WIDE_BERTH from an object, since its pose and that of a load in the claw are only estimates."""

_AS_MEASURED = 0.005
_DISCOUNT = (WIDE_BERTH - _AS_MEASURED) / (OBJECT_BERTH - _AS_MEASURED)
_LINK, _LOAD = 0, 1


class CollisionModel:
    """Implements PlanningScene. Each object has a copy in the map and one in the claw, parked far away until used."""

    def __init__(self, plan: FloorPlan) -> None:
        spec = furnished_spec(plan)
        self._parking: dict[str, Pose] = {}
        for name, body in plan.bodies.items():
            for role, parent in (("obstacle", spec.worldbody), ("held", spec.body("claw"))):
                spot = self._parking[f"{role}/{name}"] = Pose(np.array([0, 0, 100.0 + 20 * len(self._parking)]))
                add_body(parent, f"{role}/{name}", spot, body.solids, body.colour).mocap = role == "obstacle"
        for geom in spec.geoms:  # a pair's margins add up
            geom.margin = OBJECT_BERTH - WIDE_BERTH / 2 if geom.parent.mocap else WIDE_BERTH / 2
            if geom.type == mujoco.mjtGeom.mjGEOM_BOX and "/" in geom.parent.name:
                _make_mesh(spec, geom)
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MULTICCD
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._names = list(plan.bodies)
        self._roles = [self._role(body) for body in self._model.geom_bodyid.tolist()]
        self._objects = {_LOAD + self._model.body(f"obstacle/{name}").id for name in plan.bodies}
        self._tool = Pose(self._model.site(dagana.TOOL).pos.copy())

    def update(self, objects: Mapping[str, Pose], held: Held | None) -> None:
        for name in self._names:
            pose = objects.get(name, self._parking[f"obstacle/{name}"])
            index = self._model.body(f"obstacle/{name}").mocapid[0]
            self._data.mocap_pos[index], self._data.mocap_quat[index] = pose.position, quaternion(pose)
            pose = self._tool @ held.in_tool if held and held.name == name else self._parking[f"held/{name}"]
            body = self._model.body(f"held/{name}")
            body.pos, body.quat = pose.position, quaternion(pose)

    def site_pose(self, name: str, configuration: Array) -> Pose:
        self._data.qpos = configuration
        mujoco.mj_kinematics(self._model, self._data)
        return site_pose(self._data, name)

    def gaps(self, configuration: Array) -> Array:
        """The robot's distance from each obstacle, itself included, up to WIDE_BERTH; negative where they overlap."""
        self._data.qpos = configuration
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_collision(self._model, self._data)
        gaps, contacts = np.full(_LOAD + self._model.nbody, WIDE_BERTH), self._data.contact
        for geoms, distance in zip(contacts.geom.tolist(), contacts.dist.tolist(), strict=True):
            mover, obstacle = sorted(self._roles[geom] for geom in geoms)
            if obstacle in self._objects and distance > _AS_MEASURED:
                distance = _AS_MEASURED + (distance - _AS_MEASURED) * _DISCOUNT
            if mover <= _LOAD:
                gaps[obstacle] = min(gaps[obstacle], distance)
        return gaps

    def clearance(self, configuration: Array) -> float:
        return float(self.gaps(configuration).min())

    def _role(self, body: int) -> int:
        """_LINK, _LOAD, or a higher number that is an obstacle's own."""
        if self._model.body(body).name.startswith("held/"):
            return _LOAD
        return _LINK if self._model.body_rootid[body] == self._model.body("pelvis").id else _LOAD + body


def _make_mesh(spec: mujoco.MjSpec, box: mujoco.MjsGeom) -> None:
    """MuJoCo's test of two boxes overlooks some that are close and do not touch. Its test of convex meshes does not."""
    corners = np.array(list(product((-1, 1), repeat=3))) * box.size
    box.meshname = spec.add_mesh(name=f"box_{len(spec.meshes)}", uservert=corners.ravel()).name
    box.type = mujoco.mjtGeom.mjGEOM_MESH
