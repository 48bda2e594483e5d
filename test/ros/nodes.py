"""`saytree ros up` as a user starts it, and a client in this process."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ros.ros_types import fresh_namespace
from ros.waiting import PATIENCE_S, eventually

SAYTREE = [sys.executable, "-P", "-m", "saytree"]


class Nodes:
    def __init__(self, process, client, namespace):
        self.process, self.client, self.namespace = process, client, namespace
        self.node = client._node

    def send(self, approve=False, **fields):
        """A future of the result, whose `feedback` fills up meanwhile. `approve` may be a function of the feedback."""
        future = Future()
        future.feedback = []

        def follow():
            try:
                future.set_result(self.client.send(fields, future.feedback.append, answer))
            except Exception as error:
                future.set_exception(error)

        def answer(feedback):
            return approve(feedback) if callable(approve) else approve

        threading.Thread(target=follow, daemon=True).start()
        return future

    def run(self, **fields):
        return self.send(**fields).result(2 * PATIENCE_S)

    def pid(self, name):
        return next(pid for pid, command in members(self.process.pid).items() if f"saytree.ros.{name}" in command)

    def hear(self, kind, topic, qos=10):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, qos)
        return heard


def members(session):
    """The command line of each living process in a session."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(folder.name)) == session and (command := (folder / "cmdline").read_text()):
                found[int(folder.name)] = command
    return found


def await_event(future, text):
    def has_come():
        has_ended = future.done()
        found = any(text in each.event for each in future.feedback)
        assert found or not has_ended, future.result()
        return found

    eventually(has_come)


@contextmanager
def nodes_up(*arguments, environment=None):
    from saytree.ros.client import ExecutorClient

    namespace = fresh_namespace()
    command = [*SAYTREE, "ros", "up", "--namespace", namespace, *map(str, arguments)]
    environment = (environment or dict(os.environ)) | {"XDG_STATE_HOME": os.environ["XDG_STATE_HOME"]}
    process = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        with closing(ExecutorClient(namespace, PATIENCE_S)) as client:
            yield Nodes(process, client, namespace)
        process.terminate()
        process.wait(PATIENCE_S)
        assert not members(process.pid)
    finally:
        for pid in members(process.pid):
            os.kill(pid, signal.SIGKILL)
        process.wait()
