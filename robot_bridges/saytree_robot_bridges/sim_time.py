"""Simulated time, read when it is wanted. rclpy would run a callback for every message, up to a thousand a second."""

import threading
from typing import Any

from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from saytree_robot_bridges.spinning import take


class SimTime:
    def __init__(self, node: Any, unspun_node: Any) -> None:
        node.set_parameters([Parameter("use_sim_time", value=True)])
        for subscription in [each for each in node.subscriptions if each.msg_type is Clock]:
            node.destroy_subscription(subscription)
        self._clock = node.get_clock()
        latest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._subscription = unspun_node.create_subscription(Clock, "/clock", lambda _: None, latest)
        self._lock = threading.Lock()

    def catch_up(self) -> None:
        """Set the node's clock."""
        with self._lock:
            if message := take(self._subscription):
                self._clock.set_ros_time_override(Time.from_msg(message.clock))

    def problem(self) -> str:
        self.catch_up()
        return "" if self._clock.now().nanoseconds else f"nothing publishes {self._subscription.topic_name}"
