"""The 3D scene, kept in viser."""

import io
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import viser
from viser.transforms import SO3
from websockets.asyncio.server import serve

from saytree.console.robot.shapes import Shape
from saytree_behavior_lib.poses import Pose, Stance

STILL = 1e-3
DEAD_BAND_M = 0.15
"""Of the view's following. Localisation jitters, and would shake the whole picture."""
FLOOR_SIDE = 400.0

_LOOKS: dict[str, Any] = {"flat_shading": True, "side": "double", "cast_shadow": False, "receive_shadow": False}
_FLOOR_LOOKS: dict[str, Any] = {
    "plane_color": (40, 48, 63),
    "plane_opacity": 1.0,
    "cell_color": (62, 72, 92),
    "section_color": (78, 90, 114),
    "section_size": 2.0,
}


class Scene:
    """The world moves under the viewer's camera, which so follows the robot and can still be turned and zoomed."""

    def __init__(self, socket_path: Path) -> None:
        def serve_privately(handler: Any, host: str, port: int, **options: Any) -> Any:
            return serve(handler, unix=True, path=str(socket_path), **options)

        # viser would open a port that any web page could read, and has no setting against that, or its banner.
        with patch("websockets.asyncio.server.serve", serve_privately), redirect_stdout(io.StringIO()):
            self._server = server = viser.ViserServer("127.0.0.1", verbose=False)
        server.gui.configure_theme(dark_mode=True, show_logo=False, show_share_button=False)
        server.initial_camera.position, server.initial_camera.look_at = (-1.5, -3.3, 2.9), (0.35, 0.0, 0.65)
        server.initial_camera.fov = 0.72
        scene = server.scene
        scene.configure_environment_map(None)
        scene.configure_default_lights(enabled=False, cast_shadow=False)
        scene.add_light_hemisphere("/sky", ground_color=(60, 66, 80), intensity=1.7, position=(0, 0, 1))
        scene.add_light_directional("/sun", intensity=1.6, position=(-2, -3, 4))
        self._world = scene.add_frame("/world", show_axes=False)
        self._parts: dict[str, viser.FrameHandle] = {}
        self._poses: dict[str, Pose] = {}

    def build(self, scenery: Iterable[Shape], parts: Mapping[str, Iterable[Shape]]) -> None:
        scene = self._server.scene
        self._world.remove()
        self._world = scene.add_frame("/world", show_axes=False)
        scene.add_grid("/world/floor", FLOOR_SIDE, FLOOR_SIDE, fade_distance=30, shadow_opacity=0, **_FLOOR_LOOKS)
        self.draw("map", scenery)
        self._parts = {name: self.draw(f"part {index}", parts[name], False) for index, name in enumerate(parts)}
        self._poses = {}

    def draw(self, name: str, shapes: Iterable[Shape], is_visible: bool = True) -> viser.FrameHandle:
        """In place of any earlier group of this name."""
        scene, path = self._server.scene, f"/world/{name}"
        if earlier := scene.get_handle_by_name(path):
            earlier.remove()
        group = scene.add_frame(path, show_axes=False, visible=is_visible)
        for index, (mesh, colour, opacity) in enumerate(shapes):
            scene.add_mesh_simple(f"{path}/{index}", mesh.vertices, mesh.faces, color=colour, opacity=opacity, **_LOOKS)
        return group

    def move(self, poses: Mapping[str, Pose], robot: Stance | None) -> None:
        """Send only what has moved, so that a still scene is not drawn again."""
        with self._server.atomic():
            for name, part in self._parts.items():
                part.visible = name in poses
                if name in poses and not _is_near(poses[name], self._poses.get(name)):
                    self._poses[name] = pose = poses[name]
                    part.position, part.wxyz = pose.position, SO3.from_matrix(pose.rotation).wxyz
            if robot:
                gap = -np.array([robot.x, robot.y, 0.0]) - self._world.position
                if (distance := float(np.linalg.norm(gap))) > DEAD_BAND_M + STILL:
                    self._world.position = self._world.position + gap * (1 - DEAD_BAND_M / distance)

    def close(self) -> None:
        with redirect_stdout(io.StringIO()):
            self._server.stop()


def _is_near(pose: Pose, other: Pose | None) -> bool:
    if other is None:
        return False
    return bool(max(np.abs(pose.position - other.position).max(), np.abs(pose.rotation - other.rotation).max()) < STILL)
