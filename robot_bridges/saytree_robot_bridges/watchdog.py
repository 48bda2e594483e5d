"""Stops the robot when the executor's heartbeat does. Nav2 and MoveIt carry on with the goal of a dead client."""

import threading
import time
from typing import Any

from action_msgs.srv import CancelGoal
from std_msgs.msg import String
from std_srvs.srv import SetBool

from saytree_robot_bridges.config import RobotConfig
from saytree_robot_bridges.link import HEARTBEAT, HEARTBEAT_ECHO

ROUND_S = 0.3
LEAST_ROUNDS = 4
"""A goal sent in the executor's last moment may be accepted after the first round of cancels."""
MOST_ROUNDS = 50
"""On a busy machine it can take seconds to discover a server, and until then no cancel reaches it."""


class Watchdog:
    """It runs in a process of its own, on the wall's clock. It leaves the gripper alone, so nothing is let go."""

    def __init__(self, node: Any, config: RobotConfig) -> None:
        self._node = node
        self._timeout_s = config.timeouts.heartbeat
        self._due: float | None = None
        self._requests: dict[str, tuple[Any, Any]] = {}
        self._lock = threading.Lock()
        moveit, cartesio = (config.arm.moveit, config.arm.cartesio) if config.arm else (None, None)
        self._events = moveit and node.create_publisher(String, config.qualified(moveit.events), 1)
        if cartesio:
            homing = node.create_client(SetBool, config.qualified(cartesio.homing))
            self._requests[cartesio.homing] = (homing, SetBool.Request(data=False))
        self._echo = node.create_publisher(String, config.qualified(HEARTBEAT_ECHO), 1)
        node.create_subscription(String, config.qualified(HEARTBEAT), self._on_beat, 1)

    def check(self) -> None:
        if (due := self._due) is not None and time.monotonic() > due:
            self.stop_robot()

    def stop_robot(self) -> None:
        """Does nothing while the executor is at rest, since a goal under way is then someone else's."""
        with self._lock:
            was_moving, self._due = self._due is not None, None
            requests = list(self._requests.values())
        if not was_moving:
            return
        self._node.get_logger().error("the executor's heartbeat has stopped; canceling every motion")
        answers: dict[Any, list[Any]] = {client: [] for client, _ in requests}
        for done in range(MOST_ROUNDS):
            is_early = done < LEAST_ROUNDS
            owed = [each for each in requests if is_early or not any(answer.done() for answer in answers[each[0]])]
            if not is_early and (not owed or self._due is not None):  # a new heartbeat's goals are its own
                return
            if self._events and is_early:
                self._events.publish(String(data="stop"))
            for client, request in owed:
                if client.service_is_ready():
                    answers[client].append(client.call_async(request))
            time.sleep(ROUND_S)

    def _on_beat(self, beat: Any) -> None:
        self._echo.publish(beat)
        with self._lock:
            self._due = time.monotonic() + self._timeout_s if beat.data else None
            for action in set(beat.data.splitlines()[1:]) - self._requests.keys():
                # A request with no goal id and no stamp cancels every goal, whatever the action's type.
                client = self._node.create_client(CancelGoal, f"{action}/_action/cancel_goal")
                self._requests[action] = (client, CancelGoal.Request())
