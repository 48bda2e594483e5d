import json
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.library import load_library
from saytree_behavior_lib.world import World

FIXTURES = Path(__file__).parent / "fixtures"
WARD = {"library": FIXTURES / "ward/library.yaml", "world": FIXTURES / "ward/world.yaml"}
WARD_OPTIONS = ("--library", WARD["library"], "--world", WARD["world"], "--dry-run")
JOB = FIXTURES / "job"
JOB_READINGS = {"Go to the middle of the room.": "go_to_room", "Scan it.": "scan", "Paint each wall.": "paint"}


def ward_domain():
    return Domain(load_library(WARD["library"]), World(WARD["world"]))


def domain_of(library, world):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "library.yaml"
        path.write_text(yaml.safe_dump(library, sort_keys=False))
        return Domain(load_library(path), World(Path("world.yaml"), yaml.safe_dump(world).encode()))


def tree_xml(body):
    return f'<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n{body}\n</BehaviorTree>\n</root>'.encode()


def calls(result):
    return [f"{step.behavior}({', '.join(map(str, step.ports.values()))})" for step in result.steps]


def completion(text, finish_reason="stop", **message):
    return {"choices": [{"index": 0, "finish_reason": finish_reason, "message": {"content": text, **message}}]}


class ModelServer(ThreadingHTTPServer):
    """Speaks OpenAI's protocol on loopback. Each last message gets its entry in `replies`, or else `default`.

    A reply is text, a (status, body) pair, or a function that returns one of those.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies = dict(JOB_READINGS)
        self.default = "no"
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = {"model": "openai:scripted", "base_url": self.url}
        self.arguments = ("--model", "openai:scripted", "--base-url", self.url)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gave up has closed its end."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"authorization": self.headers["Authorization"]})
        reply = self.server.replies.get(request["messages"][-1]["content"], self.server.default)
        reply = reply() if callable(reply) else reply
        status, body = (200, completion(reply)) if isinstance(reply, str) else reply
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
