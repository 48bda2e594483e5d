"""The one table of settings. Each is a launch argument, and a parameter of the nodes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from saytree.options import Options
from saytree_behavior_lib.errors import InputError

Value = str | int | float | bool
Values = Mapping[str, Any]

WATCHED_PACE = 5.0
DISCOVERY_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
SUPERVISOR = "SAYTREE_SUPERVISOR"
"""Holds the pid of the process that started a node. The node ends when that one does, however it dies."""


class Setting(NamedTuple):
    default: Value
    description: str
    option: str | None = None
    """The field of Options that it fills. An empty value leaves that field's own default."""


PARAMETERS = {
    "robot": Setting("", "centauro or husky, which are simulated, or the YAML file of a real robot", "robot"),
    "world": Setting("", "desk, apartment or a YAML file; by default the job's or the robot's", "world"),
    "library": Setting("", "a YAML file that replaces the stock behaviors", "library"),
    "job": Setting("", "the folder of a construction job", "job"),
    "model": Setting("local", "local, local:REPO_OR_GGUF or openai:NAME", "model"),
    "base_url": Setting("", "the server of an openai: model", "base_url"),
    "model_timeout_s": Setting(0.0, "seconds to wait for the model; 0 for the default", "model_timeout_s"),
    "planner": Setting("intent", "what the model writes: intent or xml", "planner"),
    "vision_model": Setting("local", "the model that answers questions about images, named like model", "vision_model"),
    "vision_base_url": Setting("", "the server of an openai: vision model", "vision_base_url"),
    "always_look": Setting(False, "confirm every grasp with the vision model too", "always_look"),
    "recovery": Setting(True, "retry and replan after a failure", "recovery"),
    "run_dir": Setting("", "where the journal goes; by default among the user's state files", "run_dir"),
    "groot_port": Setting(0, "the port on which Groot2 may watch; 0 for none", "groot_port"),
    "groot_force": Setting(False, "let Groot2 force a node's result on a real robot", "groot_force"),
    "dry_run": Setting(False, "contracts only, with no physics", "dry_run"),
    "seed": Setting(0, "draws the simulated poses", "seed"),
    "faults": Setting("", "faults to inject into the simulator, separated by commas", "faults"),
    "pace": Setting(WATCHED_PACE, "how many times faster than real time the simulated robot moves", "pace"),
    "bridges": Setting("", "the robot file through which a simulated robot is driven; empty to attach directly"),
    "approval_timeout_s": Setting(300.0, "how long a plan waits for a person's approval"),
    "planner_timeout_s": Setting(600.0, "how long the planner may stay silent about an instruction"),
}
LAUNCH_ARGUMENTS = PARAMETERS | {
    "namespace": Setting("", "the namespace of saytree's nodes"),
    "use_sim_time": Setting(False, "follow /clock, as with Gazebo"),
    "nodes": Setting("all", "which to start on this machine: all, executor or planner"),
    "discovery": Setting("", "localhost or subnet: how far DDS looks. A simulation keeps to localhost by default"),
    "rviz": Setting(False, "start RViz"),
}


def typed(name: str, given: Any) -> Value:
    """A launch argument's text, or any other value, as the type of its default."""
    kind = type(LAUNCH_ARGUMENTS[name].default)
    try:
        return {"true": True, "false": False}[str(given).lower()] if kind is bool else kind(given)
    except (KeyError, ValueError) as error:
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise InputError(f"{name} must be {wanted}, not {given!r}") from error


def options_from(values: Values) -> Options:
    for name in ("approval_timeout_s", "planner_timeout_s"):
        if not values[name] > 0:
            raise InputError(f"{name} must be above 0, not {values[name]:g}")
    fields = {setting.option: values[name] for name, setting in PARAMETERS.items() if setting.option}
    fields["faults"] = tuple(fault.strip() for fault in fields["faults"].split(",") if fault.strip())
    fields |= {name: fields[name] or None for name in ("model_timeout_s", "groot_port")}
    return Options(**{name: value for name, value in fields.items() if value != ""})


def values_from(options: Options) -> dict[str, Any]:
    given = {name: getattr(options, setting.option) for name, setting in PARAMETERS.items() if setting.option}
    given["faults"] = ",".join(options.faults)
    return {name: value for name, value in given.items() if value is not None}
