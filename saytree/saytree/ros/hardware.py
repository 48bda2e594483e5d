"""A real robot as a platform, and the doctor's examination of one."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from saytree.findings import Finding
from saytree.loading import load_domain
from saytree.options import Options
from saytree.platforms import Platform
from saytree.ros.description import parameter_arguments
from saytree.ros.interfaces import require_ros
from saytree.ros.settings import SUPERVISOR
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal, SaytreeError
from saytree_robot_bridges.config import load_config

if TYPE_CHECKING:
    from saytree_robot_bridges.link import Link

WATCHDOG_EXIT_S = 5.0
FOR_PAINTING = {
    "base": "it cannot drive to a wall",
    "lidar": "it cannot find a wall",
    "painter": "it has no roller",
    "people": "under a rule about distance it would never paint",
}
"""Sections of a robot's file, and what follows from the lack of each."""


def connect(path: Path, domain: Domain) -> Platform:
    """For a program that is not the executor node. It brings its own watchdog."""
    with ExitStack() as stack:
        link = stack.enter_context(open_link(path))
        platform = bridged_platform(link, domain)
        stack.enter_context(_watchdog(path))
        stack.callback(link.halt)
        require_ready(link)
        return replace(platform, close=stack.pop_all().close)


def examine_robot(path: Path, domain: Domain | None = None) -> Iterator[Finding]:
    """Nothing moves."""
    try:
        with open_link(path) as link:
            bridged_platform(link, domain or load_domain(Options()))
            link.needs[:] = [need for need in link.needs if need.name != "watchdog"]  # it starts with each run
            problems = link.problems(link.config.timeouts.startup, servers=True)
    except SaytreeError as error:
        yield Finding("robot", False, str(error))
        return
    for name, problem in problems.items():
        yield Finding(name, not problem, problem or "fine")
    if not link.config.stops:
        yield Finding("stops", False, f"{path} names no emergency stop, so saytree would not know of one; add `stops`")
    if link.config.painter or (domain and domain.world.tagged("wall")):
        for section, consequence in FOR_PAINTING.items():
            if getattr(link.config, section) is None:
                yield Finding(section, False, f"{path} has no `{section}`, so {consequence}")


@contextmanager
def open_link(path: Path) -> Iterator["Link"]:
    config = load_config(path)
    require_ros()
    from saytree_robot_bridges.link import Link
    from saytree_robot_bridges.spinning import Spinner

    with closing(Spinner()) as spinner:
        yield Link(config, spinner, spinner.node(f"saytree_{os.getpid()}"))


def bridged_platform(link: "Link", domain: Domain) -> Platform:
    from saytree_robot_bridges.robot import bridge_robot

    robot = bridge_robot(link, domain)
    return Platform(robot=robot, clock=link, is_hardware=True, release=link.interlock.release, interrupt=link.wake)


def require_ready(link: "Link", give_up: Callable[[], bool] = bool) -> None:
    """Wait for the sensors, the frames and the watchdog. Raises if the robot cannot, or may not, move."""
    found = link.problems(
        link.config.timeouts.startup, servers=False, give_up=lambda: give_up() or bool(link.interlock.reason)
    )
    try:
        if link.interlock.reason:
            link.interlock.check()
    except Failure as failure:
        raise Refusal(f"{failure}: saytree ros resume") from failure
    if (problems := list(dict.fromkeys(filter(None, found.values())))) and not give_up():
        raise SaytreeError(f"the robot is not ready: {'. '.join(problems)}")


@contextmanager
def _watchdog(path: Path) -> Iterator[None]:
    naming = ["--ros-args", "-r", f"__node:=saytree_{os.getpid()}_watchdog"]
    command = [sys.executable, "-m", "saytree.ros.watchdog", *naming, *parameter_arguments({"robot": str(path)})]
    # In a session of its own, it outlives whatever kills this process group, for long enough to stop the robot.
    environment = os.environ | {SUPERVISOR: str(os.getpid())}
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=2, start_new_session=True)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(WATCHDOG_EXIT_S)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
