"""The simulator's world, read only to draw it, and never on the thread that ticks."""

from collections import defaultdict

import mujoco
import numpy as np
import toppra  # noqa: F401  # else the first motion imports it, and holds up its tick and a Stop for half a second
from trimesh import Trimesh, creation

from saytree.console.robot.shapes import Shape, merged, person, placed, solid_mesh
from saytree_behavior_lib.geometry import Colour, Solid
from saytree_behavior_lib.poses import Pose
from saytree_perception.frame import Frame
from saytree_simulation.camera import Camera
from saytree_simulation.centauro import CAMERA
from saytree_simulation.husky.physics import WORKER
from saytree_simulation.physics import ServoedModel

OFF_STAGE_BELOW = -10.0
LIGHT_METAL, DARK_METAL = (176, 184, 196), (92, 100, 116)
BACKDROP = (58, 68, 86)


class Twin:
    """A copy of the physics that is brought up to date on request."""

    def __init__(self, physics: ServoedModel) -> None:
        self.model = physics.model
        self.data = mujoco.MjData(physics.model)
        self._original = physics.data

    def catch_up(self) -> bool:
        """Say whether anything has visibly moved."""
        data, joints, props = self.data, self._original.qpos.copy(), self._original.mocap_pos.copy()
        has_moved = not (np.allclose(data.qpos, joints, 0, 1e-3) and np.allclose(data.mocap_pos, props, 0, 1e-3))
        if has_moved:
            data.qpos, data.mocap_pos, data.mocap_quat = joints, props, self._original.mocap_quat
        mujoco.mj_kinematics(self.model, data)
        return has_moved


class SimulatedParts:
    """Bodies that are welded together are one part. What is welded to the world is on the map, and left out."""

    def __init__(self, physics: ServoedModel) -> None:
        self._twin = twin = Twin(physics)
        twin.catch_up()
        model, shapes = twin.model, defaultdict[str, list[Shape]](list)
        for index, body in enumerate(model.geom_bodyid):
            if part := int(body if model.body_mocapid[body] >= 0 else model.body_weldid[body]):
                where = Pose(twin.data.geom_xpos[index], twin.data.geom_xmat[index].reshape(3, 3))
                mesh = placed(_mesh(model, index), self._pose(part).inverse() @ where)
                shapes[str(part)].append(Shape(mesh, _colour(model, index)))
        if (worker := str(mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, WORKER))) in shapes:
            shapes[worker] = person()
        self.shapes = {part: merged(each) for part, each in shapes.items()}

    def poses(self) -> dict[str, Pose]:
        self._twin.catch_up()
        poses = {part: self._pose(int(part)) for part in self.shapes}
        return {part: pose for part, pose in poses.items() if pose.position[2] > OFF_STAGE_BELOW}

    def _pose(self, body: int) -> Pose:
        return Pose(self._twin.data.xpos[body].copy(), self._twin.data.xmat[body].reshape(3, 3).copy())


class HeadCamera:
    """Has noise of its own, so that watching a run does not change it."""

    def __init__(self, physics: ServoedModel) -> None:
        self._twin = Twin(physics)
        self._camera = Camera(self._twin, np.random.default_rng(0))
        self._frame: Frame | None = None

    @staticmethod
    def is_on(physics: ServoedModel) -> bool:
        return bool(mujoco.mj_name2id(physics.model, mujoco.mjtObj.mjOBJ_SITE, CAMERA) >= 0)

    def frame(self) -> Frame:
        if self._twin.catch_up() or self._frame is None:
            self._frame = frame = self._camera.capture()
            frame.colour[np.isinf(frame.depth) & (frame.colour.max(axis=-1) < 16)] = BACKDROP  # where no ray ends
        return self._frame


def _mesh(model: mujoco.MjModel, index: int) -> Trimesh:
    kinds = mujoco.mjtGeom
    kind, size = kinds(model.geom_type[index]), model.geom_size[index]
    if kind == kinds.mjGEOM_MESH:
        mesh = model.mesh(model.geom_dataid[index])
        vertices = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
        return Trimesh(vertices, model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]], process=False)
    if kind in (kinds.mjGEOM_BOX, kinds.mjGEOM_CYLINDER):
        is_box = kind == kinds.mjGEOM_BOX
        return solid_mesh(Solid("box" if is_box else "cylinder", np.zeros(3), size if is_box else size[[0, 0, 1]]))
    return creation.capsule(2 * size[1], size[0], count=(8, 12))  # a sphere is one of no length


def _colour(model: mujoco.MjModel, index: int) -> Colour:
    """A dark robot's links would vanish against the dark page."""
    red, green, blue = (int(255 * channel) for channel in model.geom_rgba[index, :3])
    if max(red, green, blue) >= 64 or model.body(model.geom_bodyid[index]).name.startswith("object/"):
        return red, green, blue
    return LIGHT_METAL if model.geom_type[index] == mujoco.mjtGeom.mjGEOM_MESH else DARK_METAL
