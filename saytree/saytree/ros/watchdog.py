"""The watchdog node."""

import sys
import time
from pathlib import Path

from saytree.ros.process import Process, run_node
from saytree_robot_bridges.config import load_config
from saytree_robot_bridges.watchdog import Watchdog

CHECK_PERIOD_S = 0.05
LAST_BEAT_S = 0.2
"""For a beat that was sent in the executor's last moment to arrive."""


def _serve(process: Process) -> None:
    values = process.parameters()
    watchdog = Watchdog(process.node, load_config(Path(values["bridges"] or values["robot"])))
    process.wait(CHECK_PERIOD_S, watchdog.check)
    time.sleep(LAST_BEAT_S)
    watchdog.stop_robot()  # from here on, nothing would


def main() -> int:
    return run_node("saytree_watchdog", _serve)


if __name__ == "__main__":
    sys.exit(main())
