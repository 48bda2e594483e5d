"""The two sockets on which Groot2 finds a mission. They outlast its trees, and each new tree has a new UUID."""

import random
import struct
import time
from collections.abc import Callable
from threading import Event, Lock, Thread

import zmq
from pydantic import ValidationError

from saytree.controls import Controls
from saytree.events import Compiled, Debugged, Listener
from saytree.groot.documents import MOST_NODES
from saytree.groot.hooks import HookHost
from saytree.groot.monitor import Monitor
from saytree_behavior_lib.documents import first_problem
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import Library
from saytree_tree_engine.nodes.base import TreeNode

SILENCE_S = 5.0
LONGEST_REQUEST = 1 << 20
LONGEST_FRAME = 1 << 24
"""Past this, ZeroMQ drops the client unread."""
REQUESTS_PER_SECOND = 500
_HEADER = struct.Struct("<BcI")
_PROTOCOL = 2
_POLL_MS = 50


class GrootServer:
    def __init__(self, port: int, library: Library, controls: Controls, listener: Listener) -> None:
        if not 0 < port < 65_535:
            raise InputError(f"Groot2 takes a port and the next one, so it must be from 1 to 65534, not {port}")
        self._library = library
        self._controls = controls
        self._listener = listener
        self._monitor: Monitor | str = "no tree has started yet"
        self._heard_at = 0.0
        self._is_closing, self._notices_turn = Event(), Lock()
        self._context = zmq.Context()
        self._context.setsockopt(zmq.LINGER, 0)
        self._context.setsockopt(zmq.MAXMSGSIZE, LONGEST_FRAME)
        self._requests, self._notices = self._context.socket(zmq.REP), self._context.socket(zmq.PUB)
        try:
            self._requests.bind(f"tcp://127.0.0.1:{port}")
            self._notices.bind(f"tcp://127.0.0.1:{port + 1}")
        except zmq.ZMQError as error:
            self._context.destroy()
            raise InputError(f"Groot2 needs ports {port} and {port + 1}: {error.strerror}") from error
        self._thread = Thread(target=self._serve, name="saytree groot", daemon=True)
        self._thread.start()

    def show(self, compiled: Compiled, *, is_hardware: bool, may_force: bool) -> None:
        def on_deserted(node: TreeNode) -> None:
            if is_hardware and not self._controls.stopped:  # a closed window must not set it off
                self._controls.fail(f"Groot2 went silent at the breakpoint on {node.name}")

        def hold(node: TreeNode, is_held: Callable[[], bool]) -> None:
            self._listener(Debugged(node.name, "BREAKPOINT"))
            compiled.stand_still(lambda: is_held() or self._controls.paused)

        host = HookHost(
            lambda: time.monotonic() - self._heard_at < SILENCE_S and not self._controls.stopped,
            hold,
            self._announce,
            lambda node, state: self._listener(Debugged(node.name, state.name)),
            on_deserted,
        )
        tree = compiled.root.tree
        if len(tree.nodes) > MOST_NODES:
            self._monitor = f"the tree has {len(tree.nodes):,} nodes, and Groot2 can number {MOST_NODES:,}"
        else:
            self._monitor = Monitor(tree, self._library, host, may_force=may_force or not is_hardware)

    def close(self) -> None:
        self._is_closing.set()
        self._thread.join()
        with self._notices_turn:
            self._context.destroy()

    def _announce(self, node: TreeNode) -> None:
        with self._notices_turn:
            if not self._is_closing.is_set():
                header = _HEADER.pack(_PROTOCOL, b"N", random.getrandbits(32))
                self._notices.send_multipart([header, str(node.uid).encode()])

    def _serve(self) -> None:
        # The wait leaves the interpreter to the thread that ticks, however eager a client is.
        while not self._is_closing.wait(1 / REQUESTS_PER_SECOND):
            if self._requests.poll(_POLL_MS):
                request = self._requests.recv_multipart()
                self._heard_at = time.monotonic()
                self._requests.send_multipart(self._reply(request))

    def _reply(self, request: list[bytes]) -> list[bytes]:
        (header, *body), monitor = request, self._monitor
        try:
            if len(header) != _HEADER.size:
                raise ValueError("wrong request header")
            if sum(map(len, body)) > LONGEST_REQUEST:
                raise ValueError(f"the request is longer than {LONGEST_REQUEST:,} bytes")
            if isinstance(monitor, str):
                raise ValueError(monitor)
            answer = monitor.answer(chr(header[1]), body)
        except ValueError as error:
            message = first_problem(error)[0] if isinstance(error, ValidationError) else str(error)
            return [b"error", message.encode(errors="replace")]
        return [bytes([_PROTOCOL]) + header[1:] + monitor.uuid, *([] if answer is None else [answer])]
