"""A simulated painter whose behaviors are ticked one at a time, with no tree round them."""

import json
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from py_trees.common import Status

from saytree_behavior_lib.behavior import Behavior, Context, StepEvent
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.library import painting_library
from saytree_behavior_lib.world import World
from saytree_simulation.husky.simulator import HuskySimulator

APARTMENT = World(Path(str(files("saytree_simulation") / "worlds/apartment.yaml")))


def box(left: float, bottom: float, right: float, top: float) -> tuple[tuple[float, float], ...]:
    return (left, bottom), (right, bottom), (right, top), (left, top)


def hall(*extra: dict[str, Any], east_wall: float | None = 8.0, **building: Any) -> World:
    """8 by 5 m. `east` is a location that faces the east wall, and the robot starts 2 m from it."""
    walls = [box(-0.2, -0.2, 9, 0), box(-0.2, 5, 9, 5.2), box(-0.2, 0, 0, 5)]
    walls += [box(east_wall, 0, east_wall + 0.2, 5)] if east_wall else []
    document = {
        "entities": {
            "east": {"is": ["location", "wall"], "stance": [7, 2.5, 0]},
            "west": {"is": ["location", "wall"], "stance": [1, 2.5, 3.1416]},
        },
        "building": {"start": [5.3, 1.5, 0.3], "walls": [*({"outline": wall} for wall in walls), *extra]} | building,
    }
    return World(Path("hall.yaml"), json.dumps(document).encode())


class Site:
    def __init__(self, world: World, seed: int = 0, faults: Sequence[str] = ()) -> None:
        self.domain = Domain(painting_library(), world)
        facts = self.domain.starting_facts()
        self.simulator = HuskySimulator(world, facts, seed=seed, faults=faults)
        self.robot = self.simulator.robot
        self.events: list[StepEvent] = []
        self.context = Context(world, facts, self.simulator.clock, self.robot, emit=self.events.append)

    @property
    def truth(self) -> dict[str, Any]:
        return self.simulator.truth()

    def node(self, behavior: str, *args: object) -> Behavior:
        return self.domain.library.code[behavior](self.domain.step(behavior, [*map(str, args)]), self.context)

    def tick(self, node: Behavior, until: Callable[[], bool] = lambda: False) -> Status:
        node.tick_once()
        while node.status is Status.RUNNING and not until():
            self.simulator.advance()
            node.tick_once()
        return node.status

    def do(self, behavior: str, *args: object) -> None:
        node = self.node(behavior, *args)
        assert self.tick(node) is Status.SUCCESS, f"{node.name}: {node.feedback_message}"

    def fail(self, behavior: str, *args: object) -> str:
        node = self.node(behavior, *args)
        assert self.tick(node) is Status.FAILURE
        return node.feedback_message

    def paint(self, location: str, strokes: int = 1) -> None:
        self.do("NavigateToLocation", location)
        self.do("PaintWall", location, strokes)

    def wait(self, seconds: float) -> None:
        end = self.simulator.now() + seconds
        while self.simulator.now() < end:
            self.simulator.advance()
