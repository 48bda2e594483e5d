"""The motion planner's own model: the robot, the map, and the objects where the robot was told they are."""

from collections.abc import Mapping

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
SELF_BERTH = 0.005
"""Enough between two parts of the robot, since their positions are known exactly."""


class CollisionModel:
    """Implements PlanningScene. Each object has a copy in the map and one in the claw, parked far away until used."""

    def __init__(self, plan: FloorPlan) -> None:
        spec = furnished_spec(plan)
        self._parking: dict[str, Pose] = {}
        for name, body in plan.bodies.items():
            for role, parent in (("obstacle", spec.worldbody), ("held", spec.body("claw"))):
                spot = self._parking[f"{role}/{name}"] = Pose(np.array([0, 0, 100.0 + 20 * len(self._parking)]))
                add_body(parent, f"{role}/{name}", spot, body.solids, body.colour).mocap = role == "obstacle"
        for geom in spec.geoms:
            geom.margin = WIDE_BERTH / 2  # a pair's margins add up
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MULTICCD
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._names = list(plan.bodies)
        self._on_robot = self._model.body_rootid[self._model.geom_bodyid] == self._model.body("pelvis").id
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

    def clearance(self, configuration: Array) -> float:
        """The gap between the robot and the nearest obstacle, up to WIDE_BERTH; negative if they overlap."""
        self._data.qpos = configuration
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_collision(self._model, self._data)
        if not self._data.ncon:
            return WIDE_BERTH
        parts = self._on_robot[self._data.contact.geom].sum(axis=1)
        gaps = self._data.contact.dist + (parts == 2) * (WIDE_BERTH - SELF_BERTH)
        return float(gaps[parts > 0].min(initial=WIDE_BERTH))
