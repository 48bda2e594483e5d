"""A behavior that is one call of a ROS 2 action or service, declared in a library's YAML."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.capabilities import is_fitted
from saytree_behavior_lib.documents import BadValue, Schema
from saytree_behavior_lib.formula import ANY, literals
from saytree_behavior_lib.names import fold
from saytree_behavior_lib.painting.routines.stowing import stow

PORT = re.compile(r"\{(\w+)(?:\.(\w+))?\}")
"""`{port}`, or `{port.x}` for a part of the stance of the location in it."""
STANCE_PARTS = ("x", "y", "yaw", "qz", "qw")
_DRIVING = re.compile(
    r"(nav2_msgs|opennav_docking_msgs)/action/(Navigate\w+|Follow\w+|\w*[Dd]ockRobot|Spin|BackUp|DriveOnHeading|Assist\w+)"
)


def ros_name(text: str) -> str:
    if not re.fullmatch(r"/|/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", text, re.ASCII):
        raise ValueError(f"{text!r} is not a ROS name: use letters, digits and underscores between slashes")
    return text


def _type(text: str) -> str:
    if not re.fullmatch(r"[a-z]\w*/(msg|srv|action)/[A-Z]\w*", text):
        raise ValueError(f"{text!r} is not a ROS type, such as std_srvs/srv/SetBool")
    return text


RosName = Annotated[str, AfterValidator(ros_name)]
RosType = Annotated[str, AfterValidator(_type)]


class RosCall(Schema):
    action: RosName | None = None
    service: RosName | None = None
    type: RosType
    send: dict[str, Any] = Field(default_factory=dict)
    """Fields of the goal or the request."""
    expect: dict[str, Any] = Field(default_factory=dict)
    """Fields of the reply, and the values that mean success. A field named `success` must be true unless it is here."""
    timeout_s: float | None = Field(default=None, gt=0)
    """For a service's answer. An action has the contract's."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.action is None) == (self.service is None):
            raise ValueError("give either action or service")
        if self.type.split("/")[1] != (kind := "action" if self.action else "srv"):
            raise BadValue(f"must be of the form package/{kind}/Name", "type")
        return self

    @property
    def drives(self) -> bool:
        """Whether it is one of Nav2's motions, which occupies the base whatever its contract says."""
        return bool(_DRIVING.fullmatch(self.type))

    def slots(self) -> list[tuple[str, str]]:
        """Each port that the fields use, and the part of it or nothing."""
        return [(fold(port), part) for port, part in PORT.findall(f"{self.send} {self.expect}")]


def fill(text: str, values: Mapping[str, Any]) -> str:
    return PORT.sub(lambda slot: str(values.get(fold(slot[0][1:-1]), slot[0])), text)


class CallsRos(Behavior):
    def run(self) -> Steps[None]:
        values: dict[str, Any] = dict(self.step.values)
        for port, name in self.ports.items():
            if (entity := self.context.world.entities.get(name)) and entity.stance:
                x, y, yaw = entity.stance
                parts = zip(STANCE_PARTS, (x, y, yaw, math.sin(yaw / 2), math.cos(yaw / 2)), strict=True)
                values |= {f"{port}.{part}": number for part, number in parts}
        if "base" in (occupies := self.step.contract.occupies) and "arm" not in occupies:
            if is_fitted(self.robot.painter):
                yield from stow(self.robot.painter)
            self._forget_whereabouts()
        yield from wait(self.robot.endpoints.call(self.step.behavior, values))

    def _forget_whereabouts(self) -> None:
        """A stopped drive ends between places. So `not near(_)` applies at once, unless a retry needs `near`."""
        needed = {literal.atom.name for literal in literals(self.step.requires)}
        for pattern in self.step.effect.deletes:
            if pattern.args == (ANY,) and pattern.name not in needed:
                self.context.facts.forget(pattern)
