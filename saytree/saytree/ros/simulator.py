"""The simulator node."""

import sys
import time
from pathlib import Path

from saytree.loading import load_domain
from saytree.ros.process import Process, run_node
from saytree.ros.settings import options_from
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.extras import require_extra
from saytree_robot_bridges.config import load_config

GRACE_S = 1.0
"""Ctrl-C reaches all nodes at once, and the executor still has a motion to cancel."""


def _serve(process: Process) -> None:
    require_extra("sim", "the simulator")
    from saytree_simulation.husky.simulator import HuskySimulator
    from saytree_simulation.ros.robot import serve_robot
    from saytree_simulation.simulator import Simulator

    values = process.parameters()
    if not values["bridges"]:
        raise InputError("the parameter bridges must name the robot file to serve")
    options, config = options_from(values), load_config(Path(values["bridges"]))
    domain, faults = load_domain(options), [fault.lower() for fault in options.faults]
    kind = HuskySimulator if options.robot_name == "husky" else Simulator
    simulator = kind(domain.world, domain.starting_facts(), seed=options.seed, faults=faults)
    host = serve_robot(process.node, config, simulator, options.seed)
    host.run(values["pace"], process.is_over)
    deadline = time.monotonic() + GRACE_S
    host.run(values["pace"], lambda: time.monotonic() > deadline)


def main() -> int:
    return run_node("saytree_simulator", _serve)


if __name__ == "__main__":
    sys.exit(main())
