"""The faults that were asked for, and those that have happened."""

from collections.abc import Mapping, Sequence
from typing import Any

from saytree_behavior_lib.errors import InputError, unknown


class Strikes:
    """A fault strikes once for each time that it was asked for."""

    def __init__(self, kinds: Sequence[str], known: Sequence[str]) -> None:
        self.struck: list[str] = []
        self._known = known
        self._at_start = [self._checked(kind) for kind in kinds]
        self._injected: list[str] = []

    def inject(self, kind: str) -> None:
        """Ask for one more. Safe from any thread, since it only appends to a list."""
        self._injected.append(self._checked(kind))

    def asked(self, kind: str) -> int:
        return self._at_start.count(kind) + self._injected.count(kind)

    def is_due(self, kind: str) -> bool:
        return self.struck.count(kind) < self.asked(kind)

    def strike(self, kind: str) -> bool:
        """Whether it was due."""
        if is_due := self.is_due(kind):
            self.struck.append(kind)
        return is_due

    def snapshot(self) -> dict[str, Any]:
        return {"struck": list(self.struck), "injected": list(self._injected)}

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        self.struck, self._injected = list(snapshot["struck"]), list(snapshot.get("injected", ()))

    def _checked(self, kind: str) -> str:
        if kind not in self._known:
            raise InputError(unknown("fault", kind, self._known))
        return kind
