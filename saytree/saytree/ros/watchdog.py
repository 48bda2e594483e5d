"""The watchdog node."""

import sys
from pathlib import Path

from saytree.ros.process import Process, run_node
from saytree_robot_bridges.config import load_config
from saytree_robot_bridges.watchdog import Watchdog

CHECK_PERIOD_S = 0.05


def _serve(process: Process) -> None:
    values = process.parameters()
    watchdog = Watchdog(process.node, load_config(Path(values["bridges"] or values["robot"])))
    process.wait(CHECK_PERIOD_S, watchdog.check)
    watchdog.stop_robot()  # from here on, nothing would


def main() -> int:
    return run_node("saytree_watchdog", _serve)


if __name__ == "__main__":
    sys.exit(main())
