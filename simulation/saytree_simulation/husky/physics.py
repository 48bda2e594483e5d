"""The simulated building itself. Capabilities reach it only through `Servos` and the sensors."""

import mujoco
import numpy as np
import shapely

from saytree_behavior_lib.building import Building
from saytree_behavior_lib.poses import Stance
from saytree_simulation.husky.model import BASE, JOINTS, ROLLER_BODY, ROOT, STOWED, robot_spec
from saytree_simulation.models import WALL_GROUP
from saytree_simulation.physics import ServoedModel, add_crate, add_prop, add_servos

WORKER = "worker"
WORKER_RADIUS = 0.22
CRATE_SIDE = 0.5

_BASE_GAINS = {"x": (4e5, 1.5e4), "y": (4e5, 1.5e4), "yaw": (1e5, 3e3)}
_ARM_GAINS = (2e4, 400.0)


class HuskyPhysics(ServoedModel):
    """Props are moved by the faults: the worker, and `crate_0`, `crate_1` and so on."""

    def __init__(self, building: Building, start: Stance, crates: int) -> None:
        super().__init__(_compile(building, crates), np.append(start, STOWED))
        self.crates = crates

    def stance(self) -> Stance:
        """Where the base really is. The heading counts whole turns."""
        return Stance(*self.servos.angles[BASE].tolist())

    def roller_force(self) -> float:
        return float(self.data.sensordata[0])


def _compile(building: Building, crates: int) -> mujoco.MjModel:
    spec = robot_spec()
    add_servos(spec, ROOT, {name: _BASE_GAINS.get(name, _ARM_GAINS) for name in JOINTS})
    spec.add_sensor(type=mujoco.mjtSensor.mjSENS_TOUCH, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=ROLLER_BODY)
    shapes = mujoco.mjtGeom
    # The base glides on its planar joints, so the floor is only there to be seen.
    spec.worldbody.add_geom(
        type=shapes.mjGEOM_PLANE, size=[0, 0, 1], rgba=[0.45, 0.45, 0.47, 1], contype=0, conaffinity=0
    )
    walls = spec.worldbody.add_body(name="wall")
    for index, prism in enumerate(building.walls):
        # A mesh needs some thickness, and single precision needs it to lie near its origin.
        outline = shapely.MultiPoint(prism.outline).convex_hull
        outline = outline if outline.area > 1e-3 * outline.length else outline.buffer(1e-3, 1)
        middle = shapely.get_coordinates(outline.centroid)[0]
        corners = [
            (x, y, z) for x, y in shapely.get_coordinates(outline)[1:] - middle for z in (prism.bottom, prism.top)
        ]
        spec.add_mesh(name=f"wall_{index}", uservert=np.ravel(corners))
        walls.add_geom(
            type=shapes.mjGEOM_MESH,
            meshname=f"wall_{index}",
            pos=[*middle, 0],
            group=WALL_GROUP,
            rgba=[0.9, 0.88, 0.83, 1],
        )
    add_prop(spec, WORKER, 0.88, type=shapes.mjGEOM_CYLINDER, size=[WORKER_RADIUS, 0.88, 0], rgba=[1, 0.45, 0.1, 1])
    for index in range(crates):
        add_crate(spec, f"crate_{index}", CRATE_SIDE, height=0.7)
    return spec.compile()
