"""A base and a ReachPose arm whose servers misbehave on request. Import it after `need_robot_types`."""

import threading
import time

import numpy as np
import yaml
from cartesian_interface_ros.action import ReachPose
from geometry_msgs.msg import TransformStamped, Twist
from nav2_msgs.action import BackUp, DriveOnHeading, NavigateToPose, Spin
from nav2_msgs.msg import SpeedLimit
from nav_msgs.msg import Odometry
from rclpy.action import GoalResponse
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from std_srvs.srv import SetBool
from tf2_msgs.msg import TFMessage

from ros.ros_types import fresh_namespace
from saytree_behavior_lib.poses import Pose, Stance
from saytree_robot_bridges.messages import pose_from, pose_message, stance_of
from saytree_robot_bridges.serving import ThreadedServer
from saytree_robot_bridges.spinning import Spinner

PERIOD_S = 0.03
CHEST = [0.5, 0.0, 1.0]


class FakeRobot:
    """`mode` says what a goal meets with: succeed, abort, reject, hold (until canceled) or deaf (even then)."""

    def __init__(self, folder):
        self.namespace = f"/{fresh_namespace()}"
        self.file = folder / "robot.yaml"
        self.mode, self.log, self.cancel_times, self.limits = "succeed", [], [], []
        self.stance, self.tool, self.velocity = Stance(0, 0, 0), Pose(np.array(CHEST)), np.zeros(3)
        self.miss, self.coasting, self.clock_lead = 0.0, 0.0, 0.0
        self.is_pressed, self.silent = False, set()
        self.may_accept, self.is_over = threading.Event(), False
        self.may_accept.set()
        self.spinner = Spinner()
        self.node = node = self.spinner.node("fake_robot", namespace=self.namespace)
        kinds = {"navigate_to_pose": NavigateToPose, "spin": Spin, "backup": BackUp, "drive_on_heading": DriveOnHeading}
        self.servers = {name: self._serve(name, kind) for name, kind in (kinds | {"reach": ReachPose}).items()}
        topics = {"tf": TFMessage, "odom": Odometry, "joint_states": JointState, "stop": Bool, "joystick": Twist}
        self.topics = {name: node.create_publisher(kind, name, 10) for name, kind in topics.items()}
        node.create_subscription(SpeedLimit, "speed_limit", self.limits.append, 10)
        node.create_subscription(Twist, "cmd_vel", self._on_velocity, 1)
        node.create_service(SetBool, "switch", self._on_switch)
        self._thread = threading.Thread(target=self._publish, daemon=True)
        self._thread.start()
        self.write_file()

    def write_file(self, base=None, **timeouts):
        reach = {"reach": "reach", "task_base": "base_link", "homing": "switch", "heights": [0.5, 1.5]}
        config = {
            "namespace": self.namespace,
            "timeouts": {"startup": 60, "server": 30, "stop": 30, "sensor": 30, "heartbeat": 30} | timeouts,
            "stops": {
                "emergency_stop": {"topic": "stop"},
                "joystick": {"topic": "joystick", "type": "geometry_msgs/msg/Twist"},
            },
            "base": {"footprint": [0.9, 0.6]} | (base or {}),
            "arm": {
                "joints": ["elbow"],
                "home": [1.0],
                "tool_frame": "tool",
                "workspace": [{"heading": 0, "left": 0, "ahead": [0.6, 0.9]}],
                "cartesio": reach | {"chest": {"xyz": CHEST}},
            },
        }
        self.file.write_text(yaml.safe_dump(config))

    def kill_server(self, name):
        self.spinner.soon(self.servers[name]._server.destroy)

    def close(self):
        self.is_over = True
        self.may_accept.set()
        self._thread.join()
        self.spinner.close()

    def _serve(self, name, kind):
        def on_goal(request):
            self.log.append(f"{name} asked")
            self.may_accept.wait(60)
            return GoalResponse.REJECT if self.mode == "reject" else GoalResponse.ACCEPT

        def on_cancel(goal):
            self.cancel_times.append(time.monotonic())
            self.log.append(f"{name} cancel")

        server = ThreadedServer(self.node, kind, name, lambda goal: self._work(name, kind, goal), on_cancel)
        server._server.register_goal_callback(on_goal)
        return server

    def _work(self, name, kind, goal):
        self.goal, result = goal, kind.Result()
        self.log.append(f"{name} began")
        while not self.is_over and (self.mode == "deaf" or (self.mode == "hold" and not goal.is_cancel_requested)):
            time.sleep(0.005)
        succeeded = self.mode == "succeed" and not goal.is_cancel_requested
        if succeeded and kind is NavigateToPose:
            self.stance = stance_of(pose_from(goal.request.pose.pose).shifted([self.miss, 0, 0]))
        elif succeeded and kind is ReachPose:
            self.tool, result.position_error_norm = pose_from(goal.request.frames[-1]), self.miss
        elif self.mode == "abort":
            result.error_code, result.error_msg = 208, "no valid path"
        self.log.append(f"{name} ended")
        return succeeded, result

    def _on_velocity(self, twist):
        self.velocity = np.array([twist.linear.x, twist.linear.y, twist.angular.z])

    def _on_switch(self, request, response):
        self.log.append(f"switch {request.data}")
        response.success, response.message = self.mode != "abort", "as asked" if self.mode != "abort" else "jammed"
        return response

    def _publish(self):
        while not self.is_over:
            ahead, left, turn = self.velocity * PERIOD_S
            self.stance = stance_of(self.stance.pose @ Stance(ahead, left, turn).pose)
            odometry = Odometry()
            odometry.header.stamp.sec, odometry.header.stamp.nanosec = divmod(
                int((time.time() + self.clock_lead) * 1e9), 10**9
            )
            odometry.twist.twist.linear.x = float(self.coasting + self.velocity[0])
            edges = [("map", "base_link", self.stance.pose), ("base_link", "tool", self.tool)]
            messages = {
                "tf": TFMessage(transforms=[_transform(odometry.header.stamp, *edge) for edge in edges]),
                "odom": odometry,
                "joint_states": JointState(header=odometry.header, name=["elbow"], position=[0.0]),
                "stop": Bool(data=self.is_pressed),
            }
            for name in messages.keys() - self.silent:
                self.topics[name].publish(messages[name])
            time.sleep(PERIOD_S)


def _transform(stamp, parent, child, pose):
    edge = TransformStamped(child_frame_id=child)
    edge.header.stamp, edge.header.frame_id, shift = stamp, parent, edge.transform.translation
    shift.x, shift.y, shift.z = pose.position.tolist()
    edge.transform.rotation = pose_message(pose).orientation
    return edge
