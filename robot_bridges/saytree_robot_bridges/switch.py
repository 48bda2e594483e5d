"""A plugin that a SetBool service turns on and off, as XBot2's are."""

from std_srvs.srv import SetBool

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure
from saytree_robot_bridges.clients import Service
from saytree_robot_bridges.link import Link


class Switch:
    def __init__(self, link: Link, name: str) -> None:
        self._service = Service(link, SetBool, name)

    def turn_on(self) -> Steps[None]:
        reply = yield from self._service.call(SetBool.Request(data=True))
        if not reply.success:
            raise Failure("rejected", f"{self._service.name} refused to start: {reply.message}")

    def turn_off(self) -> Steps[None]:
        """A plugin that has ended by itself may refuse, which is as good."""
        yield from self._service.call(SetBool.Request(data=False))
