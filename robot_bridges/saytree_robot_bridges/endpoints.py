"""Any ROS action or service, for the behaviors that a library declares in YAML."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from rosidl_parser.definition import AbstractNestedType, BasicType, NamespacedType

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.ros_call import RosCall, fill
from saytree_robot_bridges.clients import Action, Service
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import interface

if TYPE_CHECKING:
    from saytree_robot_bridges.nav2 import Nav2Base

_TRUTH = {"true": True, "false": False}


class RosEndpoints:
    """Every call of the library is checked against its type at the start, before anything moves."""

    def __init__(self, link: Link, domain: Domain, base: "Nav2Base | None") -> None:
        self._link = link
        self._library = library = domain.library
        self._base = base
        self._servers: dict[str, Action | Service] = {}
        for name, call in library.calls.items():
            try:
                kind = interface(call.type)
                for message, fields in zip(_parts(kind), (call.send, call.expect), strict=True):
                    _build(message, fields, {}, "")
            except (InputError, ValueError) as error:
                raise InputError(f"{name}: {error}", library.where("behaviors", name, "ros")) from error
            if base is None and "base" in library.contracts[name].occupies and (why := _needs_base(link, domain)):
                message = f"{name} drives, and {why}; for that the robot's file needs a `base` section"
                raise InputError(message, library.where("behaviors", name))
            self._servers[name] = (Action if call.action else Service)(link, kind, call.action or call.service or "")

    def call(self, behavior: str, values: Mapping[str, Any]) -> Handle[None]:
        work = self._call(self._servers[behavior], self._library.calls[behavior], values)
        occupies = self._library.contracts[behavior].occupies
        if self._base and "base" in occupies:
            return self._base.drive(work, moves_arm="arm" in occupies)
        return self._link.motions.submit(work)

    def _call(self, server: Action | Service, call: RosCall, values: Mapping[str, Any]) -> Steps[None]:
        asking, answering = _parts(interface(call.type))
        try:
            request, expected = _build(asking, call.send, values, ""), _build(answering, call.expect, values, "")
        except ValueError as error:
            raise Failure("bad_request", f"nothing was sent to {server.name}: {error}", recoverable=False) from error
        if isinstance(server, Action):
            reply = yield from server.call(request, "aborted")
        else:
            reply = yield from server.call(request, call.timeout_s)
        if "success" not in call.expect and getattr(reply, "success", True) is False:
            raise Failure("false", f"{server.name} reports no success: {getattr(reply, 'message', '')}".rstrip(": "))
        _compare(reply, expected, call.expect, server.name)


def _needs_base(link: Link, domain: Domain) -> str:
    if domain.world.no_go:
        return "the world has no-go zones to keep out of"
    return "the arm must be stowed first" if link.config.arm else ""


def _parts(kind: Any) -> tuple[Any, Any]:
    return (kind.Goal, kind.Result) if hasattr(kind, "Goal") else (kind.Request, kind.Response)


def _compare(reply: Any, expected: Any, fields: Mapping[str, Any], server: str) -> None:
    for name, given in fields.items():
        found, wanted = getattr(reply, name), getattr(expected, name)
        if isinstance(given, dict):
            _compare(found, wanted, given, server)
        elif list(found) != list(wanted) if isinstance(given, list) else found != wanted:
            raise Failure("false", f"{server} answered {name}: {found}, and not {wanted}")


def _build(kind: Any, fields: Any, values: Mapping[str, Any], path: str) -> Any:
    """A message from YAML's text. With no `values`, a field that takes a port is checked by its name alone."""
    if not isinstance(fields, dict):
        raise ValueError(f"{path.rstrip('.')} is a {kind.__name__}, so it takes a mapping of its fields")
    message, slots = kind(), dict(zip(kind.get_fields_and_field_types(), kind.SLOT_TYPES, strict=True))
    for name, given in fields.items():
        if name not in slots:
            raise ValueError(unknown(f"field of {kind.__name__}", name, slots))
        value = _value(slots[name], given, values, path + name)
        try:
            setattr(message, name, value)
        except (AssertionError, OverflowError, TypeError) as error:
            raise ValueError(f"{path}{name}: {error}") from error
    return message


def _value(slot: Any, given: Any, values: Mapping[str, Any], path: str) -> Any:
    if isinstance(slot, NamespacedType):
        return _build(interface("/".join([*slot.namespaces, slot.name])), given, values, f"{path}.")
    if isinstance(slot, AbstractNestedType) != isinstance(given, list) or not isinstance(given, str | list):
        raise ValueError(f"{path} takes {'a list' if isinstance(slot, AbstractNestedType) else 'one value'}")
    if isinstance(given, list):
        return [_value(slot.value_type, item, values, path) for item in given]
    text = fill(given, values)
    if not isinstance(slot, BasicType):
        return text
    if "{" in text and not values:
        text = "false" if slot.typename == "boolean" else "0"
    try:
        return _number(slot.typename, text)
    except (KeyError, ValueError, OverflowError) as error:
        raise ValueError(f"{path} takes a value of type {slot.typename}, not {text!r}") from error


def _number(typename: str, text: str) -> bool | float | bytes:
    """The generated classes check ranges only on request, and would otherwise wrap a number round."""
    if typename == "boolean":
        return _TRUTH[text.lower()]
    if typename == "octet":
        return bytes([int(text)])
    if "int" not in typename and np.isfinite(number := float(text)):
        return number
    if "int" in typename and np.iinfo(typename).min <= (whole := int(text)) <= np.iinfo(typename).max:
        return whole
    raise OverflowError(text)
