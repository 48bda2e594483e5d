"""Emergency stops, protective stops and joysticks: the topics that trip the interlock."""

import time
from operator import attrgetter
from typing import Any

from saytree_behavior_lib.errors import InputError
from saytree_robot_bridges.config import Stop
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import interface, qos
from saytree_robot_bridges.sensors import silence

TAKEOVER_S = 1.0
"""How long a joystick counts as in use after its last message."""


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
        topic = link.config.qualified(config.topic.name)
        self._subscription = link.node.create_subscription(kind, topic, self._on_message, qos(config.topic))
        link.interlock.conditions.append(self._obstacle)
        link.needs.append(Need(f"{self._name} on {self._subscription.topic_name}", self._obstacle))

    def _on_message(self, message: Any) -> None:
        self._heard_at = time.monotonic()
        self._is_safe = self._field is not None and str(attrgetter(self._field)(message)).lower() in self._safe
        if not self._is_safe:
            self._link.interlock.trip(f"the {self._name} stopped the robot")

    def _obstacle(self) -> str:
        if self._field is None:
            return f"the {self._name} is in use" if time.monotonic() - self._heard_at < TAKEOVER_S else ""
        if self._is_safe is None or not self._subscription.get_publisher_count():
            return f"the state of the {self._name} is not known: {silence(self._link, self._subscription.topic_name)}"
        return "" if self._is_safe else f"the {self._name} is engaged"
