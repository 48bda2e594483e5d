"""The life of ROS in a process: one context, and a thread that spins some nodes."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

JOIN_TIMEOUT_S = 5.0
BUILD_TIMEOUT_S = 60.0


def build_on(node: Any, kind: Any, *arguments: Any, **settings: Any) -> Any:
    """Make an action client or server on the thread that spins: rclpy shows one to the executor before it is whole."""
    made: Future[Any] = Future()

    def build() -> None:
        try:
            made.set_result(kind(node, *arguments, **settings))
        except Exception as error:
            made.set_exception(error)

    node.executor.create_task(build)
    return made.result(BUILD_TIMEOUT_S)


def take(subscription: Any) -> Any:
    """The oldest message that waits in a subscription of a node that is not spun, or None."""
    with subscription.handle:
        taken = subscription.handle.take_message(subscription.msg_type, False)
    return taken and taken[0]


class Spinner:
    """It has its own context and executor, so it shares nothing with a library that spins the global ones."""

    def __init__(self, arguments: list[str] | None = None) -> None:
        self.context = rclpy.Context()
        # rclpy's handlers would end the context on Ctrl-C, and with it the means to cancel a motion.
        rclpy.init(args=arguments or [], context=self.context, signal_handler_options=SignalHandlerOptions.NO)
        self.executor = SingleThreadedExecutor(context=self.context)
        self._nodes: list[Any] = []
        self._is_closing = False
        self._thread = threading.Thread(target=self._spin, name="ros", daemon=True)
        self._thread.start()

    def node(self, name: str, *, spun: bool = True, **settings: Any) -> Any:
        node = rclpy.create_node(name, context=self.context, **settings)
        self._nodes.append(node)
        if spun:
            self.executor.add_node(node)
        return node

    def helper_node(self, name: str, **settings: Any) -> Any:
        """One with no parameters or log of its own."""
        return self.node(name, start_parameter_services=False, enable_rosout=False, **settings)

    def soon(self, call: Callable[[], None]) -> None:
        """Run on the spinning thread. rclpy's action client loses a reply that overtakes a call from another."""
        self.executor.create_task(call)

    def close(self) -> None:
        self._is_closing = True
        self.soon(lambda: None)  # a bare wake-up would not end `spin_once`
        self._thread.join(JOIN_TIMEOUT_S)
        self.executor.shutdown(JOIN_TIMEOUT_S)
        for node in self._nodes:
            # rclpy leaves these to the garbage collector, and until then others go on seeing them.
            for action in [each for each in node.waitables if isinstance(each, ActionClient | ActionServer)]:
                action.destroy()
            node.destroy_node()
        self.context.try_shutdown()

    def _spin(self) -> None:
        while not self._is_closing:
            try:
                self.executor.spin_once()
            except Exception as error:  # one bad callback must not take the stop button with it
                rclpy.logging.get_logger("saytree").error(f"a callback failed: {type(error).__name__}: {error}")
