"""The conversation between the operators and the robot."""

from threading import Lock
from typing import Any, Literal

from saytree.console.board import Board

MAX_ENTRIES = 1_000

Kind = Literal["said", "reply", "plan", "step", "result"]


class Chat:
    """Entry N is on the board as `chat/N`. The oldest go, and stay in the journal."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._entries: dict[int, dict[str, Any]] = {}
        self._count = 0
        self._lock = Lock()

    def add(self, kind: Kind, text: str, tone: str = "", **details: Any) -> int:
        """`tone` is a result's status, or what has happened to a step."""
        with self._lock:
            self._count = number = self._count + 1
            self._entries[number] = entry = {"kind": kind, "text": text, "tone": tone, **details}
            self._entries.pop(number - MAX_ENTRIES, None)
            self._board.post(**{f"chat/{number}": entry, f"chat/{number - MAX_ENTRIES}": None})
        return number

    def change(self, number: int, **details: Any) -> None:
        with self._lock:
            if number in self._entries:
                self._entries[number] = entry = self._entries[number] | details
                self._board.post(**{f"chat/{number}": entry})
