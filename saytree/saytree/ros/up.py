"""`saytree ros up`: what `ros2 launch` does, where there is none."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable

from saytree.ros.description import Description

POLL_S = 0.2
PATIENCE_S = 25.0


def run_nodes(description: Description, note: Callable[[str], None]) -> int:
    """Until a signal comes or a vital node ends. Gives the exit status."""
    is_signalled = False

    def on_signal(*_: object) -> None:
        nonlocal is_signalled
        is_signalled = True

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, on_signal)
    running = []
    try:
        for node in description.nodes:
            command = [sys.executable, "-P", "-m", f"saytree.ros.{node.executable}", *node.arguments]
            # In groups of their own they do not hear Ctrl-C, and can be stopped in order: the executor first.
            environment = os.environ | description.environment
            running.append(
                (node, subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, process_group=0))
            )
        while not is_signalled:
            time.sleep(POLL_S)
            for node, process in [each for each in running if each[1].poll() is not None]:
                running.remove((node, process))
                note(f"the {node.executable} has ended with status {process.returncode}")
                if node.is_vital:
                    return 2 if process.returncode == 2 else 1
        return 0
    finally:
        for _, process in running:
            process.terminate()
            try:
                process.wait(PATIENCE_S)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
