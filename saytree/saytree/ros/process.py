"""What the processes of all nodes share: parameters, signals, and errors without tracebacks."""

import os
import select
import signal
import sys
from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor

from saytree.ros.interfaces import require_ros
from saytree.ros.settings import PARAMETERS, SUPERVISOR, typed
from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_robot_bridges.spinning import Spinner

POLL_S = 0.25
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Process:
    def __init__(self, name: str) -> None:
        self._is_signalled = False
        self._supervisor = os.environ.pop(SUPERVISOR, "")
        self._signals, writing_end = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(writing_end)
        for number in SIGNALS:
            signal.signal(number, self._on_signal)
        self.spinner = Spinner(sys.argv)
        self.node = self.spinner.node(name)

    def parameters(self) -> dict[str, Any]:
        values = {}
        for name, setting in PARAMETERS.items():
            # Dynamic typing lets `pace:=2` stand for 2.0.
            descriptor = ParameterDescriptor(description=setting.description, read_only=True, dynamic_typing=True)
            values[name] = typed(name, self.node.declare_parameter(name, setting.default, descriptor).value)
        return values

    def is_over(self) -> bool:
        return self._is_signalled or self._supervisor not in ("", str(os.getppid()))

    def wait(self, period_s: float = POLL_S, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Until the process is to end. A signal cuts the period short."""
        while not self.is_over():
            if not select.select([self._signals], [], [], period_s)[0]:
                meanwhile()

    def _on_signal(self, *_: object) -> None:
        self._is_signalled = True


def run_node(name: str, serve: Callable[[Process], None]) -> int:
    process = Process(name)
    try:
        require_ros()
        serve(process)
    except SaytreeError as error:
        process.node.get_logger().fatal(str(error))
        return 2 if isinstance(error, InputError) else 1
    finally:
        for number in SIGNALS:  # launch repeats the terminal's Ctrl-C, which would kill an interpreter that is exiting
            signal.signal(number, signal.SIG_IGN)
        process.spinner.close()
    return 0
