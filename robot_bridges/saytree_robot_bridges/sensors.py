"""Topics that are read when a value is wanted, and refused when they are stale."""

import math
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure
from saytree_robot_bridges.commands import until
from saytree_robot_bridges.config import Joints, Topic
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import interface, qos, seconds
from saytree_robot_bridges.spinning import take

MAX_SKEW_S = 0.5
STILL = 0.005
"""Radians that a joint at rest may move in STILL_S."""
STILL_S = 0.3
STOPPING_S = 15.0


def stale(message: str) -> Failure:
    return Failure("stale", message, recoverable=False)


def problem_of(read: Callable[[], object]) -> str:
    """Why a reading fails, or nothing."""
    try:
        read()
    except Failure as failure:
        return str(failure)
    return ""


class Feed:
    """A subscription with no callback. The middleware keeps the last few messages until they are asked for."""

    def __init__(self, link: Link, kind: Any, topic: Topic) -> None:
        self._link = link
        self._depth = topic.depth
        self._last: Any = None
        self._lock = threading.Lock()
        name = link.config.qualified(topic.name)
        self._subscription = link.sensor_node.create_subscription(kind, name, lambda _: None, qos(topic))
        self.name: str = self._subscription.topic_name

    def news(self) -> Iterator[Any]:
        for _ in range(self._depth):
            if (message := take(self._subscription)) is None:
                return
            self._last = message
            yield message

    def latest(self) -> Any:
        """None before the first. Safe from any thread."""
        with self._lock:
            for _ in self.news():
                pass
            return self._last

    def fresh(self) -> Any:
        if (message := self.latest()) is None:
            raise stale(self.silence())
        self.check_age(seconds(message.header.stamp))
        return message

    def since(self, moment: float, timeout_s: float) -> Steps[Any]:
        """Wait for a message that was stamped no earlier."""

        def is_new() -> bool:
            return (message := self.latest()) is not None and seconds(message.header.stamp) >= moment

        if not (yield from until(is_new, timeout_s)):
            raise stale(f"nothing new came on {self.name} within {timeout_s:g} s")
        return self._last

    def check_age(self, stamp: float) -> None:
        age = self._link.now() - stamp
        if age > self._link.config.timeouts.sensor:
            raise stale(f"the latest on {self.name} is {age:.1f} s old: its driver has stopped, or the clocks differ")

    def skew(self) -> str:
        """Simulated time reaches each node a little late, so only the wall's clocks are compared."""
        is_simulated = self._link.node.get_parameter("use_sim_time").value
        if (message := self.latest()) is None or is_simulated:
            return ""
        lead = seconds(message.header.stamp) - self._link.now()
        if abs(lead) <= MAX_SKEW_S:
            return ""
        return (
            f"the stamps on {self.name} are {abs(lead):.1f} s {'ahead of' if lead > 0 else 'behind'} this clock; "
            "synchronise the computers with chrony, or set use_sim_time for a simulator"
        )

    def has_publisher(self) -> bool:
        return bool(self._subscription.get_publisher_count())

    def silence(self) -> str:
        return silence(self._link, self.name)

    def close(self) -> None:
        self._link.sensor_node.destroy_subscription(self._subscription)


def silence(link: Link, topic: str) -> str:
    if link.node.count_publishers(topic):
        return f"nothing arrives on {topic}, though it has a publisher; check its type and QoS"
    return f"nothing publishes {topic}; start its driver, or correct its name in the robot's file"


def need_stream(link: Link, feed: Feed, read: Callable[[], object]) -> None:
    link.needs += [Need(f"topic {feed.name}", lambda: problem_of(read)), Need(f"clock of {feed.name}", feed.skew)]


class Joint(NamedTuple):
    position: float
    effort: float
    """NaN if the driver gives none."""
    stamp: float


class JointStates:
    """Several drivers may share the topic, each with some of the joints."""

    def __init__(self, link: Link, config: Joints) -> None:
        self._feed = Feed(link, interface(config.type), config.topic)
        self._field = config.position_field
        self._timeout_s = link.config.timeouts.server
        self._joints: dict[str, Joint] = {}
        self.wanted: list[str] = []
        need_stream(link, self._feed, lambda: self.read(*self.wanted))

    def read(self, *names: str) -> list[Joint]:
        for message in self._feed.news():
            if not hasattr(message, self._field):
                raise stale(f"{self._feed.name} has no field {self._field!r}; correct position_field")
            efforts, stamp = (
                [*map(float, message.effort)] or [math.nan] * len(message.name),
                seconds(message.header.stamp),
            )
            for name, position, effort in zip(message.name, getattr(message, self._field), efforts, strict=False):
                self._joints[name] = Joint(float(position), effort, stamp)
        if not self._joints:
            raise stale(self._feed.silence())
        if missing := [name for name in names if name not in self._joints]:
            raise stale(f"{self._feed.name} lacks {', '.join(missing)}; it has {', '.join(self._joints)}")
        for name in names:
            self._feed.check_age(self._joints[name].stamp)
        return [self._joints[name] for name in names]

    def newer(self) -> Steps[None]:
        """Wait for readings taken after this call, since those of a motion's end may come after its result."""
        for _ in range(2):  # the first may have been on its way
            stamps = [joint.stamp for joint in self.read(*self.wanted)]
            if not (yield from until(partial(self._is_past, stamps), self._timeout_s)):
                raise stale(self._feed.silence())

    def _is_past(self, stamps: list[float]) -> bool:
        return all(joint.stamp > stamp for joint, stamp in zip(self.read(*self.wanted), stamps, strict=True))

    def positions(self, *names: str) -> list[float]:
        return [joint.position for joint in self.read(*names)]

    def stillness(self, *names: str) -> Steps[None]:
        """Wait until these joints, or else all that are wanted, have stopped."""
        names = names or tuple(self.wanted)
        anchor = self.read(*names)

        def is_still() -> bool:
            now = self.read(*names)
            if any(abs(new.position - old.position) > STILL for new, old in zip(now, anchor, strict=True)):
                anchor[:] = now
            return now[0].stamp - anchor[0].stamp >= STILL_S

        if not (yield from until(is_still, STOPPING_S)):
            raise Failure("timeout", f"{', '.join(names)} did not stop within {STOPPING_S:g} s", recoverable=False)
