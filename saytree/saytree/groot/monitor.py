"""What Groot2 may ask about one running tree, and the replies. It knows no sockets."""

import json
import struct
import uuid
from collections import deque
from collections.abc import Callable
from typing import Any

import msgpack
from pydantic import TypeAdapter

from saytree.groot.btlog import Stopwatch
from saytree.groot.documents import nodes_of, running_tree
from saytree.groot.hooks import REPLACE, Hook, HookHost, Hooks, Place, Release, Wish
from saytree_behavior_lib.library import Library
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.runtime import Tree, Watcher
from saytree_tree_engine.status import IDLE, NodeState

MOST_TRANSITIONS = 1000
_WAS = 10
"""Added to the last status of a node that is idle again."""
_STATUS = struct.Struct("<HB")
_HOOKS = TypeAdapter(list[Hook])


class Monitor(Watcher):
    """`answer` is called on the server's thread."""

    def __init__(self, tree: Tree, library: Library, host: HookHost, *, may_force: bool) -> None:
        self.uuid = uuid.uuid4().bytes
        self._tree = tree
        self._may_force = may_force
        self._xml = running_tree(tree, library)
        listed = [node for instance in tree.instances for node in nodes_of(instance)]
        self._statuses = bytearray(b"".join(_STATUS.pack(node.uid, node.state) for node in listed))
        self._offsets = {node.uid: (index + 1) * _STATUS.size - 1 for index, node in enumerate(listed)}
        self._hooks = Hooks(host)
        self._stopwatch: Stopwatch | None = None
        self._transitions: deque[bytes] = deque(maxlen=MOST_TRANSITIONS)
        tree.watchers += [self, self._hooks]

    def changed(self, node: TreeNode, previous: NodeState) -> None:
        self._statuses[self._offsets[node.uid]] = _WAS + previous if node.state is IDLE else node.state
        if stopwatch := self._stopwatch:
            self._transitions.append(stopwatch.transition(node))

    def answer(self, kind: str, body: list[bytes]) -> bytes | None:
        """The body of the reply, if it has one. Raises ValueError with the message for the client."""
        plain: dict[str, Callable[[], bytes | None]] = {
            "T": lambda: self._xml,
            "S": lambda: bytes(self._statuses),
            "t": lambda: b"".join(self._transitions.popleft() for _ in range(len(self._transitions))),
            "D": self._list_hooks,
            "A": self._hooks.table.clear,
            "X": self._disable_hooks,
        }
        with_body: dict[str, Callable[[bytes], bytes | None]] = {
            "B": self._blackboards,
            "r": self._record,
            "I": self._insert_hooks,
            "R": self._remove_hook,
            "U": self._release,
        }
        if kind in plain:
            return plain[kind]()
        if kind not in with_body:
            raise ValueError("Request not recognized")
        if len(body) != 1:
            raise ValueError("must be 2 parts message")
        return with_body[kind](body[0])

    def _blackboards(self, body: bytes) -> bytes:
        names = set(body.decode().split(";"))
        boards = {each.path or each.tree_id: each.blackboard for each in self._tree.instances}
        dumps = {
            name: {key: _packable(entry.value) for key, entry in sorted(boards[name].entries.copy().items())} or None
            for name in sorted(names & boards.keys())
        }
        return bytes(msgpack.packb(dumps or None))

    def _record(self, body: bytes) -> bytes | None:
        if body not in (b"start", b"stop"):
            raise ValueError("the body must be start or stop")
        if body == b"stop":
            self._stopwatch = None
            return None
        self._transitions.clear()
        self._stopwatch = Stopwatch()
        return str(self._stopwatch.epoch_us).encode()

    def _insert_hooks(self, body: bytes) -> None:
        hooks = _HOOKS.validate_json(body) if body.lstrip().startswith(b"[") else [Hook.model_validate_json(body)]
        for hook in hooks:
            if hook.mode == REPLACE:
                self._check_wish(hook.desired_status)
        self._hooks.table.update({hook.key: hook for hook in hooks if hook.uid in self._offsets})

    def _remove_hook(self, body: bytes) -> None:
        self._hooks.table.pop(self._known(Place.model_validate_json(body)), None)

    def _release(self, body: bytes) -> None:
        self._known(release := Release.model_validate_json(body))
        self._check_wish(release.desired_status)
        self._hooks.release(release)

    def _list_hooks(self) -> bytes:
        hooks = [hook.model_dump() for _, hook in sorted(self._hooks.table.copy().items())]
        return json.dumps(hooks, sort_keys=True, separators=(",", ":")).encode()

    def _disable_hooks(self) -> None:
        table = self._hooks.table
        table.update({key: hook.model_copy(update={"enabled": False}) for key, hook in table.copy().items()})

    def _known(self, place: Place) -> tuple[int, int]:
        if place.key not in self._hooks.table:
            raise ValueError("Node ID not found")
        return place.key

    def _check_wish(self, wish: Wish) -> None:
        if wish != "SKIPPED" and not self._may_force:
            raise ValueError("this is a real robot: forcing a node's result needs --groot-force")


def _packable(value: Any) -> Any:
    """As BehaviorTree.CPP sends it: true is 1, and what has no plain form is nil."""
    if isinstance(value, list | tuple):
        return [*map(_packable, value)]
    if isinstance(value, int | float) and -(2**63) <= value < 2**63 and value == int(value):
        return int(value)
    return value if isinstance(value, float | str) else None
