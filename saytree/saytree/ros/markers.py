"""What the robot believes, for RViz: the map, the objects that it has seen, and where it stands."""

from contextlib import suppress
from typing import Any

import numpy as np
from visualization_msgs.msg import Marker, MarkerArray

from saytree.mission import Mission
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.geometry import Colour, Solid
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.messages import LATCHED, pose_message
from saytree_robot_bridges.obstacles import Obstacles

GREY, BLUE, WHITE = (150, 150, 150), (60, 130, 230), (255, 255, 255)
LABEL_HEIGHT = 0.06
BASE_HEIGHT = 0.1


class Markers:
    def __init__(self, node: Any, mission: Mission, frame: str) -> None:
        self._mission = mission
        self._frame = frame
        self._obstacles = Obstacles(mission.domain.world)
        self._topic = node.create_publisher(MarkerArray, "~/markers", LATCHED)
        fixed = self._obstacles.fixed
        self._map = [marker for name, each in fixed.items() for marker in self._shapes(name, *each, GREY)]
        self._topic.publish(MarkerArray(markers=self._map))

    def publish(self) -> None:
        """On the thread that ticks."""
        if not self._topic.get_subscription_count():
            return
        scene, robot = self._mission.scene, self._mission.platform.robot
        poses = {name: belief.pose for name, belief in scene.objects.items()}
        markers = [Marker(action=Marker.DELETEALL), *self._map]
        with suppress(Failure):  # a robot that is lost, or has no base, is not drawn
            if robot:
                slab = Solid("box", np.zeros(3), np.array([*robot.base.footprint, BASE_HEIGHT]) / 2)
                markers += self._shapes("base", robot.base.stance().pose, (slab,), BLUE)
            if robot and scene.held:
                poses[scene.held.name] = robot.arm.tool_pose() @ scene.held.in_tool
        for name, pose in poses.items():
            body = self._obstacles.bodies[name]
            label = self._marker(f"label/{name}", Pose(pose.position).raised(max(body.size)), WHITE)
            label.type, label.text, label.scale.z = Marker.TEXT_VIEW_FACING, name, LABEL_HEIGHT
            markers += [*self._shapes(f"object/{name}", pose, body.solids, body.colour), label]
        self._topic.publish(MarkerArray(markers=markers))

    def _shapes(self, name: str, pose: Pose, solids: tuple[Solid, ...], colour: Colour) -> list[Any]:
        markers = [self._marker(name, pose.shifted(solid.centre), colour) for solid in solids]
        for index, (marker, solid) in enumerate(zip(markers, solids, strict=True)):
            marker.id, marker.type = index, Marker.CUBE if solid.shape == "box" else Marker.CYLINDER
            marker.scale.x, marker.scale.y, marker.scale.z = (2 * solid.half_size).tolist()
        return markers

    def _marker(self, name: str, pose: Pose, colour: Colour) -> Any:
        marker = Marker(ns=name, pose=pose_message(pose))
        marker.header.frame_id = self._frame
        marker.color.r, marker.color.g, marker.color.b, marker.color.a = *(each / 255 for each in colour), 1.0
        return marker
