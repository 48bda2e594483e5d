"""Emergency stops, protective stops and joysticks: the topics that trip the interlock."""

import threading
import time
from operator import attrgetter
from typing import Any

from rclpy.clock import Clock, ClockType

from saytree_behavior_lib.errors import InputError
from saytree_robot_bridges.config import Stop
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import interface
from saytree_robot_bridges.sensors import Feed

TAKEOVER_S = 1.0
"""How long a joystick counts as in use after its last message."""
IDLE_PERIOD_S = 0.5
HISTORY = 1000
"""Messages kept between two readings, so that a stop which came and went is not missed."""


def watch_stops(link: Link) -> None:
    """Every tick of a motion reads them. Between motions a timer does, which costs less than a callback for each."""
    for name, stop in link.config.stops.items():
        StopTopic(link, name, stop)
    link.node.create_timer(IDLE_PERIOD_S, link.interlock.obstacle, clock=Clock(clock_type=ClockType.STEADY_TIME))


class StopTopic:
    def __init__(self, link: Link, name: str, config: Stop) -> None:
        kind = interface(config.type)
        self._field = config.field or ("data" if config.type == "std_msgs/msg/Bool" else None)
        try:
            if self._field:
                attrgetter(self._field)(kind())
        except AttributeError as error:
            raise InputError(f"stops.{name}: {config.type} has no field {self._field!r}") from error
        self._link = link
        self._name = name.replace("_", " ")
        self._safe = {value.lower() for value in config.safe}
        self._is_safe: bool | None = None
        self._heard_at = -TAKEOVER_S
        self._lock = threading.Lock()
        self._feed = Feed(link, kind, config.topic.model_copy(update={"depth": max(config.topic.depth, HISTORY)}))
        link.interlock.conditions.append(self._obstacle)
        link.needs.append(Need(f"{self._name} on {self._feed.name}", self._obstacle))

    def _hear(self, message: Any) -> None:
        self._heard_at = time.monotonic()
        self._is_safe = self._field is not None and str(attrgetter(self._field)(message)).lower() in self._safe
        if not self._is_safe:
            self._link.interlock.trip(f"the {self._name} stopped the robot")

    def _obstacle(self) -> str:
        with self._lock:
            for message in self._feed.news():
                self._hear(message)
        if self._field is None:
            return f"the {self._name} is in use" if time.monotonic() - self._heard_at < TAKEOVER_S else ""
        if self._is_safe is None or not self._feed.has_publisher():
            return f"the state of the {self._name} is not known: {self._feed.silence()}"
        return "" if self._is_safe else f"the {self._name} is engaged"
