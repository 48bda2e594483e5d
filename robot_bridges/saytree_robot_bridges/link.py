"""What every bridge of one robot shares: its nodes, its clock, its interlock and its heartbeat."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from std_msgs.msg import String

from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.errors import SaytreeError
from saytree_behavior_lib.sleeper import Sleeper
from saytree_robot_bridges.commands import Lane
from saytree_robot_bridges.config import RobotConfig
from saytree_robot_bridges.interlock import Interlock
from saytree_robot_bridges.sim_time import SimTime
from saytree_robot_bridges.spinning import Spinner

HEARTBEAT = "saytree/heartbeat"
HEARTBEAT_ECHO = "saytree/heartbeat_echo"
"""While anything may move: a first line, then the actions to cancel if it falls silent. Empty once all is at rest."""
BEATS_PER_TIMEOUT = 5
TICK_S = 0.02
FROZEN_CLOCK_S = 20.0


class Need(NamedTuple):
    """Something that the robot must provide."""

    name: str
    problem: Callable[[], str]
    """What is wrong with it now, or nothing."""
    is_server: bool = False
    """A server is waited for when it is used. The rest is needed before anything starts."""


class Link:
    """Implements Clock. Bridges are called from the thread that advances it; any may read poses and people."""

    def __init__(self, config: RobotConfig, spinner: Spinner, node: Any) -> None:
        self.config = config
        self.spinner = spinner
        self.node = node
        # Never spun: its topics are read on demand, so an idle robot's sensors cost this process next to nothing.
        self.sensor_node = spinner.helper_node(f"{node.get_name()}_sensors", spun=False, namespace=node.get_namespace())
        self.interlock = Interlock(self._on_trip)
        self.motions = Lane(self.interlock, self._may_move, on_idle=self.beat)
        self.gripping = Lane(self.interlock, self._may_move)
        self.sensing = Lane(self.interlock)
        self.stoppable: set[str] = set()
        """The actions that the watchdog is to cancel."""
        self.needs = [Need("watchdog", self._watchdog_problem)]
        self._sim_time = None
        if config.use_sim_time or node.get_parameter("use_sim_time").value:
            self._sim_time = SimTime(node, self.sensor_node)
            self.needs.append(Need("simulated time", self._sim_time.problem))
        self._heartbeat = node.create_publisher(String, config.qualified(HEARTBEAT), 1)
        self._beat = ("", 0.0)
        self._is_heard = threading.Event()
        node.create_subscription(String, config.qualified(HEARTBEAT_ECHO), lambda _: self._is_heard.set(), 1)
        self._last_change = (self.now(), time.monotonic())
        self._sleeper = Sleeper()

    def now(self) -> float:
        if self._sim_time:
            self._sim_time.catch_up()
        return float(self.node.get_clock().now().nanoseconds * 1e-9)

    def advance(self) -> None:
        began = time.monotonic()
        self._sleeper.sleep(TICK_S)
        for lane in self._lanes:
            lane.proceed()
        self.beat()
        if (now := self.now()) != self._last_change[0]:
            self._last_change = (now, began)
        elif began - self._last_change[1] > FROZEN_CLOCK_S:
            raise SaytreeError(f"the simulated clock has stood still for {FROZEN_CLOCK_S:g} s; is /clock published?")

    def wake(self, *_: object) -> None:
        """Cut the tick's sleep short. Safe from any thread or signal."""
        self._sleeper.wake()

    def beat(self) -> None:
        """It comes from the thread that ticks, so a tree that hangs stops the robot just as a crash does."""
        text = "\n".join(["moving", *sorted(self.stoppable)]) if self.motions else ""
        (last_text, last_time), now, timeout = self._beat, time.monotonic(), self.config.timeouts.heartbeat
        if last_text and now - last_time > timeout:
            self.interlock.trip(f"the executor stalled for {now - last_time:.1f} s while the robot was moving")
        if text != last_text or (text and now - last_time > timeout / BEATS_PER_TIMEOUT):
            self._heartbeat.publish(String(data=text))
            self._beat = (text, now)

    def problems(self, timeout_s: float, *, servers: bool, give_up: Callable[[], bool] = bool) -> dict[str, str]:
        """Wait for the robot's needs, and give what is still wrong with each."""
        needs = [need for need in self.needs if servers or not need.is_server]
        deadline = time.monotonic() + timeout_s
        while any(need.problem() for need in needs) and time.monotonic() < deadline and not give_up():
            time.sleep(TICK_S)
        return {need.name: need.problem() for need in needs}

    def halt(self) -> None:
        """Cancel whatever is still under way, and wait for it to stop."""
        for lane in self._lanes:
            lane.cancel()
        deadline = time.monotonic() + self.config.timeouts.stop
        while any(self._lanes) and time.monotonic() < deadline:
            for lane in self._lanes:
                lane.proceed()
            self.beat()
            time.sleep(TICK_S)
        self.beat()

    @property
    def _lanes(self) -> tuple[Lane, ...]:
        return self.motions, self.gripping, self.sensing

    def _may_move(self) -> None:
        self.beat()
        self.interlock.check()
        if problem := self._watchdog_problem():
            raise Failure("no_watchdog", problem, recoverable=False)

    def _watchdog_problem(self) -> str:
        """That the watchdog has been discovered does not mean that it has discovered us, so it must echo a beat."""
        if not self._heartbeat.get_subscription_count():
            self._is_heard.clear()
        if not (is_heard := self._is_heard.is_set()):
            self._heartbeat.publish(String(data=self._beat[0]))
        return "" if is_heard else f"no watchdog listens on {self._heartbeat.topic_name}; the launch files start one"

    def _on_trip(self, reason: str) -> None:
        self.node.get_logger().warning(f"{reason}; nothing moves until a person resumes")
        self.wake()
