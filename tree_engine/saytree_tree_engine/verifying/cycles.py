"""Finds a way to tick for ever, given that every behavior and every timer ends in time."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from saytree_tree_engine.verifying.simulation import Tick


class Edge(NamedTuple):
    """A tick between two moments, which are known by their numbers."""

    source: int
    target: int
    tick: Tick


def endless_cycle(edges: list[Edge]) -> list[Edge]:
    """Empty if there is none."""
    # Moments are numbered as they are found, so a cycle needs an edge that leads back.
    pending = [edges] if any(edge.target <= edge.source for edge in edges) else []
    while pending:
        for component in _components(pending.pop()):
            started = {uid for edge in component for uid in edge.tick.started}
            # What waits here and never starts here cannot end here, so the waiting cannot go on for ever.
            lasting = [edge for edge in component if edge.tick.stayed <= started]
            if len(lasting) == len(component):
                return _cycle_through(_most_telling(component), component)
            pending.append(lasting)
    return []


def _most_telling(edges: list[Edge]) -> Edge:
    """The edge that best shows why the waiting never ends: one that starts afresh what the others wait for."""
    awaited = {uid for edge in edges for uid in edge.tick.stayed}
    return max(edges, key=lambda edge: (bool(edge.tick.slow_sensor), len(edge.tick.started & awaited), -edge.source))


def _cycle_through(first: Edge, edges: list[Edge]) -> list[Edge]:
    leaving = _leaving(edges)
    ways = {first.target: [first]}
    pending = deque([first.target])
    while first.source not in ways:
        for edge in leaving[pending.popleft()]:
            if edge.target not in ways:
                ways[edge.target] = [*ways[edge.source], edge]
                pending.append(edge.target)
    return ways[first.source]


def _components(edges: list[Edge]) -> Iterator[list[Edge]]:
    """The edges inside each strongly connected component, by Kosaraju's two passes."""
    backward = _leaving([Edge(target, source, tick) for source, target, tick in edges])
    forward, leader = _leaving(edges), dict[int, int]()
    seen: set[int] = set()
    order = [moment for edge in edges for moment in _finishing(edge.source, forward, seen)]
    seen = set()
    for start in reversed(order):
        leader |= dict.fromkeys(_finishing(start, backward, seen), start)
    inside = defaultdict(list)
    for edge in edges:
        if leader[edge.source] == leader[edge.target]:
            inside[leader[edge.source]].append(edge)
    yield from inside.values()


def _finishing(start: int, leaving: dict[int, list[Edge]], seen: set[int]) -> Iterator[int]:
    """Depth first, the moments not yet seen, each after all that it leads to."""
    stack = [] if start in seen else [(start, iter(leaving[start]))]
    seen.add(start)
    while stack:
        if edge := next((edge for edge in stack[-1][1] if edge.target not in seen), None):
            seen.add(edge.target)
            stack.append((edge.target, iter(leaving[edge.target])))
        else:
            yield stack.pop()[0]


def _leaving(edges: list[Edge]) -> dict[int, list[Edge]]:
    leaving = defaultdict(list)
    for edge in edges:
        leaving[edge.source].append(edge)
    return leaving
