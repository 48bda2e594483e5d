"""What the tests need of a Groot2 client."""

import json
import socket

import zmq
from lxml import etree


def free_ports():
    """The first of two in a row."""
    while True:
        with socket.socket() as first, socket.socket() as second:
            first.bind(("127.0.0.1", 0))
            try:
                second.bind(("127.0.0.1", first.getsockname()[1] + 1))
            except (OSError, OverflowError):
                continue
            return first.getsockname()[1]


class GrootClient:
    def __init__(self, context, port):
        self.socket = context.socket(zmq.REQ)
        self.socket.rcvtimeo = 30_000
        self.socket.connect(f"tcp://127.0.0.1:{port}")

    def close(self):
        self.socket.close(0)

    def send(self, *frames):
        self.socket.send_multipart(frames)
        return self.socket.recv_multipart()

    def ask(self, kind, **body):
        return self.send(b"\x02" + kind.encode() + b"\x07\0\0\0", *([json.dumps(body).encode()] if body else []))

    def uid(self, path):
        return int(etree.fromstring(self.ask("T")[1]).find(f"BehaviorTree//{path}").get("_uid"))

    def hook(self, path, mode=0, wish="SKIPPED", **fields):
        place = {"uid": self.uid(path), "position": 0}
        return self.ask("I", **place | {"enabled": True, "mode": mode, "once": False, "desired_status": wish} | fields)

    def release(self, path, wish="SKIPPED"):
        return self.ask("U", uid=self.uid(path), position=0, desired_status=wish, remove_when_done=False)
