"""Which nodes to start, and how. The launch files and `saytree ros up` both start exactly these."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from saytree.loading import load_domain
from saytree.options import ROBOTS
from saytree.ros.settings import DISCOVERY_RANGE, LAUNCH_ARGUMENTS, PARAMETERS, SUPERVISOR, Values, options_from, typed
from saytree.ros.shared_files import shared_folder
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.extras import require_extra
from saytree_behavior_lib.ros_call import ros_name
from saytree_llm_planner.choice import ModelChoice
from saytree_robot_bridges.config import load_config

RANGES = ("localhost", "subnet")
PARTS = ("all", "executor", "planner")
BRIDGE_MODULES = ("nav2_msgs", "moveit_msgs", "control_msgs", "tf2_msgs", "pymoveit2")


class NodeSpec(NamedTuple):
    executable: str
    """Of the package saytree, and a module of saytree.ros."""
    arguments: list[str]
    is_vital: bool
    """Whether the others end with it. The planner's end must not disturb a running tree."""


class Description(NamedTuple):
    nodes: list[NodeSpec]
    """In the order in which to stop them."""
    environment: dict[str, str]
    summary: str
    rviz: list[str] | None
    """Its arguments, if it is wanted."""


def describe(given: Values, *, simulated: bool) -> Description:
    """Checks all that can be checked, so that a mistake is one message and not several dying nodes."""
    values: dict[str, Any] = {
        name: typed(name, given.get(name, each.default)) for name, each in LAUNCH_ARGUMENTS.items()
    }
    options, part = options_from(values), values["nodes"]
    if part not in PARTS:
        raise InputError(unknown("choice of nodes", part, PARTS))
    if simulated and not options.is_simulated:
        raise InputError(f"{unknown('simulated robot', options.robot_name, ROBOTS)}; a file goes to robot.launch.py")
    if not simulated and options.is_simulated:
        raise InputError(f"robot must be the YAML file of a real robot, such as those in {shared_folder('config')}")
    ModelChoice.parse(options.model, options.base_url, options.model_timeout_s)
    load_domain(options)

    robot_file, summary = None, f"a dry run of {options.robot_name}"
    if simulated and not options.dry_run and part != "planner":
        require_extra("sim", "the simulator")
        robot_file, summary = _simulated_bridges(options.robot_name, values["bridges"])
        values["bridges"] = str(robot_file or "")
    elif not options.dry_run:
        robot_file, summary = None if simulated else Path(options.robot_name), f"the robot of {options.robot_name}"
    if values["bridges"] and not (simulated and robot_file):
        raise InputError("bridges is only for a simulated robot with physics")
    config = robot_file and load_config(robot_file)

    ros_arguments = _ros_arguments(values)
    wanted = {
        "executor": part != "planner",
        "watchdog": part != "planner" and config is not None,
        "simulator": simulated and config is not None,
        "planner": part != "executor",
    }
    nodes = [
        NodeSpec(name, ros_arguments + _clock_arguments(name, values), name != "planner" or part == "planner")
        for name, is_wanted in wanted.items()
        if is_wanted
    ]
    environment = {SUPERVISOR: str(os.getpid())} | _discovery(values["discovery"], simulated=simulated)
    rviz = None
    if values["rviz"]:
        tf = (("/tf", config.frames.tf), ("/tf_static", config.frames.tf_static)) if config else ()
        remaps = [word for name, topic in tf if config for word in ("-r", f"{name}:={config.qualified(topic.name)}")]
        rviz = ["-d", str(shared_folder("config") / "saytree.rviz"), *_namespace_arguments(values), *remaps]
    return Description(nodes, environment, "the planner alone" if part == "planner" else summary, rviz)


def _discovery(chosen: str, *, simulated: bool) -> dict[str, str]:
    if chosen.lower() not in ("", *RANGES):
        raise InputError(unknown("range of discovery", chosen, RANGES))
    inherited = os.environ.get(DISCOVERY_RANGE)
    if inherited == "SUBNET" and "ROS_DISTRO" in os.environ:  # sourcing ROS sets this, so it is nobody's wish
        inherited = None
    return {DISCOVERY_RANGE: chosen.upper() or inherited or "LOCALHOST"} if chosen or simulated else {}


def _simulated_bridges(robot: str, chosen: str) -> tuple[Path | None, str]:
    file = Path(chosen) if chosen else shared_folder("config") / f"{robot}_simulated.yaml"
    missing = [name for name in BRIDGE_MODULES if find_spec(name) is None]
    if chosen and missing:
        raise InputError(f"bridges needs {', '.join(missing)}")
    if chosen and not (load_config(file).namespace or "/").strip("/"):
        raise InputError("a simulation approves its own plans, so its file needs a namespace of its own", chosen)
    if missing:
        return None, f"the simulated {robot}, attached directly, since the bridges need {', '.join(missing)}"
    return file, f"the simulated {robot}, driven through the bridges"


def _checked_namespace(given: str) -> str:
    """Without its outer slashes."""
    try:
        return given.strip("/") and ros_name(given.strip("/"))
    except ValueError as error:
        raise InputError(str(error), "the namespace") from error


def _namespace_arguments(values: Values) -> list[str]:
    if not (namespace := _checked_namespace(values["namespace"])):
        return ["--ros-args"]
    # Each simulation keeps its own time, so two in different namespaces must not share /clock.
    return ["--ros-args", "-r", f"__ns:=/{namespace}", *(["-r", "/clock:=clock"] if values["bridges"] else [])]


def _ros_arguments(values: Values) -> list[str]:
    changed = {name: values[name] for name, each in PARAMETERS.items() if values[name] != each.default}
    return _namespace_arguments(values) + parameter_arguments(changed)


def parameter_arguments(parameters: Values) -> list[str]:
    return [
        word
        for name, value in parameters.items()
        for word in ("-p", f"{name}:={json.dumps(value, ensure_ascii=False)}")
    ]


def _clock_arguments(node: str, values: Values) -> list[str]:
    """Only the executor reads the robot's clock. The watchdog must bark even when that has stopped."""
    return parameter_arguments({"use_sim_time": True}) if node == "executor" and values["use_sim_time"] else []
