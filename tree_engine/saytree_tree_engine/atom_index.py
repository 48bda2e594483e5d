"""Values filed under facts or patterns, so that finding those that overlap an atom costs only what is found."""

from collections import defaultdict

from saytree_behavior_lib.facts import index_keys
from saytree_behavior_lib.formula import ANY, Atom


class AtomIndex[Value]:
    def __init__(self) -> None:
        self._entries: defaultdict[tuple[str, int, str], dict[tuple[Atom, Value], None]] = defaultdict(dict)

    def add(self, atom: Atom, value: Value) -> None:
        for key in index_keys(atom):
            self._entries[key][atom, value] = None

    def remove(self, atom: Atom, value: Value) -> None:
        for key in index_keys(atom):
            self._entries[key].pop((atom, value), None)

    def overlapping(self, atom: Atom) -> list[tuple[Atom, Value]]:
        if not (fewest := self._entries.get((atom.name, -1, ANY))):
            return []
        wild: dict[tuple[Atom, Value], None] = {}
        for place, arg in enumerate(atom.args):
            exact, anything = self._entries[atom.name, place, arg], self._entries[atom.name, place, ANY]
            if arg != ANY and len(exact) + len(anything) < len(fewest) + len(wild):
                fewest, wild = exact, anything
        return [entry for entry in (*fewest, *wild) if atom.overlaps(entry[0])]
