"""The faults that were asked for, and those that have happened."""

from collections.abc import Sequence

from saytree_behavior_lib.errors import InputError, unknown


class Strikes:
    """A fault strikes once for each time that it was asked for."""

    def __init__(self, kinds: Sequence[str], known: Sequence[str]) -> None:
        for kind in kinds:
            if kind not in known:
                raise InputError(unknown("fault", kind, known))
        self.struck: list[str] = []
        self._asked = list(kinds)

    def asked(self, kind: str) -> int:
        return self._asked.count(kind)

    def is_due(self, kind: str) -> bool:
        return self.struck.count(kind) < self.asked(kind)

    def strike(self, kind: str) -> bool:
        """Whether it was due."""
        if is_due := self.is_due(kind):
            self.struck.append(kind)
        return is_due
