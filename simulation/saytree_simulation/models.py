"""MuJoCo models of a world. The physics and the motion planner each build their own."""

import mujoco
import numpy as np

from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.geometry import Colour, Solid
from saytree_behavior_lib.poses import Array, Pose
from saytree_simulation.centauro import robot_spec

WALL_GROUP, PROP_GROUP = 1, 2
"""The geom groups of what is on the map, and of what a fault brings. That of a robot or an object is 0."""

_GEOM_TYPES = {"box": mujoco.mjtGeom.mjGEOM_BOX, "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER}


def furnished_spec(plan: FloorPlan) -> mujoco.MjSpec:
    """The robot and the furniture. The first geom of each piece is its top."""
    spec = robot_spec()
    for name, surface in plan.surfaces.items():
        for geom in add_body(spec.worldbody, f"surface/{name}", surface.pose, surface.solids, surface.colour).geoms:
            geom.group = WALL_GROUP
    return spec


def add_body(
    parent: mujoco.MjsBody, name: str, pose: Pose, solids: tuple[Solid, ...], colour: Colour
) -> mujoco.MjsBody:
    body = parent.add_body(name=name, pos=pose.position, quat=quaternion(pose))
    for shape, centre, half_size in solids:
        body.add_geom(
            type=_GEOM_TYPES[shape],
            pos=centre,
            size=half_size if shape == "box" else [half_size[0], half_size[2], 0],
            rgba=[*(channel / 255 for channel in colour), 1],
            friction=[0.5, 0.005, 0.0001],
        )
    return body


def quaternion(pose: Pose) -> Array:
    result = np.empty(4)
    mujoco.mju_mat2Quat(result, pose.rotation.ravel())
    return result


def site_pose(data: mujoco.MjData, name: str) -> Pose:
    site = data.site(name)
    return Pose(site.xpos.copy(), site.xmat.reshape(3, 3).copy())
