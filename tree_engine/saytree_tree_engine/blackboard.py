"""The entries of one tree instance. Unlike py_trees' blackboard, it shares nothing with other trees."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class Entry(NamedTuple):
    value: Any = None
    """None in an entry that a port names and nothing has written."""
    seen_by: frozenset[int] = frozenset()
    """The uids of the nodes that have noticed its last update."""


class Blackboard:
    """A key is local, or leads to the parent through a SubTree's remapping. `@key` is in the outermost blackboard."""

    def __init__(self, enums: Mapping[str, int], parent: Blackboard | None = None) -> None:
        self.enums = enums
        self.entries: dict[str, Entry] = {}
        self.remapped: dict[str, str] = {}
        self.autoremaps = False
        self._parent = parent
        self._root: Blackboard = parent._root if parent else self

    def __contains__(self, key: str) -> bool:
        entries, name = self._locate(key)
        return name in entries

    def __getitem__(self, key: str) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        entries, name = self._locate(key)
        entries[name] = Entry(value)

    def get(self, key: str) -> Any:
        entries, name = self._locate(key)
        return entries[name].value if name in entries else None

    def local(self) -> dict[str, Any]:
        """The values held here, without those that are remapped to the parent."""
        return {key: entry.value for key, entry in self.entries.items()}

    def declare(self, key: str) -> None:
        entries, name = self._locate(key)
        entries.setdefault(name, Entry())

    def take_update(self, key: str, uid: int) -> bool:
        """Whether the entry has been written since that node last asked."""
        entries, name = self._locate(key)
        value, seen_by = entries.get(name, Entry())
        if value is None or uid in seen_by:
            return False
        entries[name] = Entry(value, seen_by | {uid})
        return True

    def _locate(self, key: str) -> tuple[dict[str, Entry], str]:
        board = self
        while key[:1] != "@":
            if key in board.entries or board._parent is None:
                return board.entries, key
            if key in board.remapped:
                key = board.remapped[key]
            elif not board.autoremaps or key[:1] == "_":
                return board.entries, key
            board = board._parent
        return self._root.entries, key[1:]
