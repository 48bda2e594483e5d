"""The `saytree ros` commands that start nodes or work on a robot. ROS is imported only once it is known to be there."""

import subprocess
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from saytree.cli.terminal import Terminal
from saytree.loading import load_domain
from saytree.options import WORLDS, Options
from saytree.result import Result
from saytree.ros.commissioning import Commissioning
from saytree.ros.description import describe
from saytree.ros.hardware import connect
from saytree.ros.interfaces import ensure_own_interfaces, require_ros
from saytree.ros.settings import values_from
from saytree.ros.up import run_nodes
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_robot_bridges.config import load_config


def run_robot_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    if arguments.ros_command == "up":
        return _up(arguments, options, terminal)
    if arguments.ros_command == "nav2":
        return terminal.result(_bring_up_nav2(arguments, options))
    return terminal.result(_commission(arguments, options, terminal))


def _up(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    if arguments.yes:
        raise InputError("--yes approves one plan, so give it to `saytree ros send`")
    require_ros()
    given = {name: getattr(arguments, name) for name in ("namespace", "nodes", "discovery", "use_sim_time")}
    description = describe(values_from(options) | given, simulated=options.is_simulated)
    ensure_own_interfaces(terminal.note)
    terminal.note(f"Starting {description.summary}. Ctrl-C stops it.")
    return run_nodes(description, terminal.note)


def _robot_file(arguments: Namespace, options: Options) -> Path:
    if options.is_simulated or options.dry_run:
        raise InputError(
            f"`saytree ros {arguments.ros_command}` works on a real robot: give --robot FILE, and no --dry-run"
        )
    return Path(options.robot_name)


def _commission(arguments: Namespace, options: Options, terminal: Terminal) -> Result:
    command, file = arguments.ros_command, _robot_file(arguments, options)
    if command == "teach" and (options.world is None or str(options.world).lower() in WORLDS):
        raise InputError("give --world FILE, the world to add to; it is created if need be")
    domain = load_domain(replace(options, world=None) if command == "teach" else options)
    with closing(connect(file, domain)) as platform:
        steps = Commissioning(platform, lambda what: arguments.yes or terminal.ask_approval((what,)), terminal.note)
        try:
            if command == "teach":
                return Result("succeeded", steps.teach(arguments.name, Path(options.world or ""), arguments.surface))
            return Result("succeeded", steps.calibrate() if command == "calibrate" else steps.smoke_test())
        except Failure as failure:
            return Result("failed", str(failure))


def _bring_up_nav2(arguments: Namespace, options: Options) -> Result:
    config = load_config(_robot_file(arguments, options))
    require_ros()
    if find_spec("nav2_simple_commander") is None:
        raise InputError("this needs a sourced ROS 2 with: apt install ros-$ROS_DISTRO-nav2-simple-commander")
    command = [sys.executable, "-m", "saytree_robot_bridges.commander", "--frame", config.frames.map]
    command += ["--namespace", config.namespace or "", *(["--start"] if arguments.start else [])]
    command += [f"--map={arguments.map}"] if arguments.map else []
    command += ["--pose", *(f"{number:f}" for number in arguments.pose)] if arguments.pose else []
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=arguments.wait)
    except subprocess.TimeoutExpired as overdue:
        step = _last_line((overdue.stdout or b"").decode()) or "starting"
        raise SaytreeError(f"Nav2 is not up after {arguments.wait:g} s; still {step}") from overdue
    if done.returncode:
        raise SaytreeError(f"failed while {_last_line(done.stdout) or 'starting'}: {_last_line(done.stderr)}")
    return Result("succeeded", _last_line(done.stdout))


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
