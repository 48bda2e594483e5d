"""The clock, TF, odometry, joint states, the emergency stop and the camera, as topics."""

import time
from abc import ABC, abstractmethod
from array import array
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Bool, Header
from std_srvs.srv import SetBool
from tf2_msgs.msg import TFMessage

from saytree_behavior_lib.poses import Array, Pose, about_z
from saytree_robot_bridges.config import CameraConfig, DetectionsConfig
from saytree_robot_bridges.messages import LATCHED, interface, placed, pose_message
from saytree_simulation.camera import D435, Camera
from saytree_simulation.centauro import BASE, CAMERA, CLAW, JOINTS
from saytree_simulation.physics import TICK
from saytree_simulation.ros.host import CentauroHost, Host

ODOM = "odom"
OPTICAL = "D435_head_camera_color_optical_frame"
FRAME_PERIOD_S = 0.4
"""On the wall's clock: rays are slow to cast."""
DETECTION_PERIOD_S = 1.5
STOP_PERIOD_S = 1.0

Edge = tuple[str, Pose]
"""A frame, and its pose in that of the base."""


def header(host: Host, frame: str = "") -> Any:
    whole, part = divmod(round(host.simulator.now() * 1e9), 10**9)
    return Header(stamp=Time(sec=whole, nanosec=part), frame_id=frame)


class Proprioception(ABC):
    def __init__(self, host: Host) -> None:
        config = host.config
        self._host = host
        self._clock = host.node.create_publisher(Clock, "/clock", 1)
        self._tf = host.publisher(TFMessage, config.frames.tf.name)
        self._odometry = config.base and host.publisher(Odometry, config.base.odometry.name)
        states = [config.joints, *([config.gripper.state] if config.gripper and config.gripper.state else [])]
        self._joints = [(each, host.publisher(interface(each.type), each.topic.name)) for each in states]
        self._before = self._wheels()
        host.after_tick.append(self._publish)

    @abstractmethod
    def _wheels(self) -> Array:
        """The base's x, y and heading, as its own drives count them."""

    @abstractmethod
    def _frames(self) -> list[Edge]: ...

    @abstractmethod
    def _joint_states(self) -> tuple[list[str], Array, Array]:
        """Names, positions and efforts."""

    def _publish(self) -> None:
        host, frames = self._host, self._host.config.frames
        wheels, base = self._wheels(), host.base_pose()
        edges = [(frames.map, ODOM, Pose(np.zeros(3))), (ODOM, frames.base, base)]
        edges += [(frames.base, *edge) for edge in self._frames()]
        self._tf.publish(TFMessage(transforms=[self._transform(*edge) for edge in edges]))
        if self._odometry:
            odometry = Odometry(header=header(host, ODOM), child_frame_id=frames.base)
            odometry.pose.pose, twist = pose_message(base), odometry.twist.twist
            velocity = (wheels - self._before) / TICK @ about_z(wheels[2])
            twist.linear.x, twist.linear.y, twist.angular.z = velocity.tolist()
            self._odometry.publish(odometry)
        self._before = wheels
        names, positions, efforts = self._joint_states()
        for config, publisher in self._joints:
            fields = {"name": names, config.position_field: positions.tolist(), "effort": efforts.tolist()}
            publisher.publish(publisher.msg_type(header=header(host), **fields))
        self._clock.publish(Clock(clock=header(host).stamp))

    def _transform(self, parent: str, child: str, pose: Pose) -> Any:
        edge = TransformStamped(header=header(self._host, parent), child_frame_id=child)
        shift = edge.transform.translation
        shift.x, shift.y, shift.z = pose.position.tolist()
        edge.transform.rotation = pose_message(pose).orientation
        return edge


class CentauroBody(Proprioception):
    def __init__(self, host: CentauroHost) -> None:
        self._motion = host.motion
        super().__init__(host)

    def _wheels(self) -> Array:
        return self._motion.servos.angles[BASE]

    def _frames(self) -> list[Edge]:
        host, motion = self._host, self._motion
        frames = [(OPTICAL, motion.model.site_pose(CAMERA, motion.servos.angles))]
        if arm := host.config.arm:
            frames.append((arm.tool_frame, host.robot.arm.tool_pose() @ placed(arm.tool_offset).inverse()))
        from_map = host.base_pose().inverse()
        return [(name, from_map @ pose) for name, pose in frames]

    def _joint_states(self) -> tuple[list[str], Array, Array]:
        servos, gripper, first = self._motion.servos, self._host.config.gripper, len(BASE)
        names, efforts = list(JOINTS), np.zeros(len(JOINTS))
        if gripper:
            names[CLAW[0]], efforts[CLAW] = gripper.joint, int(gripper.effort_sign) * servos.claw_torque
        return names[first:], servos.angles[first:], efforts[first:]


class StopButton:
    """The service `simulator/emergency_stop` presses and releases it."""

    def __init__(self, host: Host) -> None:
        self._host = host
        stops = [stop for stop in host.config.stops.values() if stop.type == "std_msgs/msg/Bool"]
        self._topics = [host.publisher(Bool, stop.topic.name, LATCHED) for stop in stops]
        host.answer(SetBool, "simulator/emergency_stop", self._press)
        host.node.create_timer(STOP_PERIOD_S, self._publish)

    def _press(self, request: Any, response: Any) -> None:
        self._host.emergency_stop(request.data)
        self._publish()
        response.success = True

    def _publish(self) -> None:
        for topic in self._topics:
            topic.publish(Bool(data=self._host.is_stopped))


class Images:
    def __init__(self, host: Host, config: CameraConfig, camera: Camera) -> None:
        self._host = host
        self._camera = camera
        self._colour, self._depth = (host.publisher(Image, topic.name, 1) for topic in (config.colour, config.depth))
        self._due = 0.0
        middle_x, middle_y = (D435.width - 1) / 2, (D435.height - 1) / 2
        matrix = [D435.focal, 0.0, middle_x, 0.0, D435.focal, middle_y, 0.0, 0.0, 1.0]
        self._lens = CameraInfo(width=D435.width, height=D435.height, k=matrix)
        self._info = host.publisher(CameraInfo, config.info.name, 1)
        host.after_tick.append(self._publish)

    def _publish(self) -> None:
        if time.monotonic() < self._due:
            return
        self._lens.header = header(self._host, OPTICAL)
        if self._colour.get_subscription_count() and self._depth.get_subscription_count():
            frame = self._camera.capture()
            self._colour.publish(self._image("rgb8", frame.colour))
            self._depth.publish(self._image("32FC1", frame.depth.astype("<f4")))
            self._due = time.monotonic() + FRAME_PERIOD_S
        self._info.publish(self._lens)

    def _image(self, encoding: str, pixels: Any) -> Any:
        size = {"height": D435.height, "width": D435.width, "step": pixels[0].nbytes}
        return Image(header=self._lens.header, encoding=encoding, data=array("B", pixels.tobytes()), **size)


class DetectionReports:
    """What a robot with a detector of its own would publish."""

    def __init__(self, host: Host, config: DetectionsConfig) -> None:
        self._host = host
        self._topic = host.publisher(interface("vision_msgs/msg/Detection3DArray"), config.topic.name)
        self._due = 0.0
        self._looking: Any = None
        host.after_tick.append(self._publish)

    def _publish(self) -> None:
        host = self._host
        if self._looking is None and time.monotonic() > self._due:
            self._looking = host.robot.detector.detect(), header(host, host.config.frames.map)
        elif self._looking and self._looking[0].done():
            (view, taken), self._looking = self._looking, None
            report = self._topic.msg_type(header=taken)
            for name, sighting in view.result().sightings.items():
                found = interface("vision_msgs/msg/ObjectHypothesisWithPose")()
                found.hypothesis.class_id, found.hypothesis.score = name, sighting.confidence
                found.pose.pose = pose_message(sighting.pose)
                found.pose.covariance[:15:7] = sighting.error**2
                report.detections.append(interface("vision_msgs/msg/Detection3D")(results=[found]))
            self._topic.publish(report)
            self._due = time.monotonic() + DETECTION_PERIOD_S
