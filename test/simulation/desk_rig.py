"""The simulated CENTAURO in the desk world, with its behaviors ticked one at a time."""

from importlib.resources import files
from pathlib import Path

import numpy as np
from py_trees.common import Status

from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.library import stock_library
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.world import World
from saytree_simulation.centauro import CLAW
from saytree_simulation.simulator import Simulator

DESK_FILE = Path(str(files("saytree_simulation") / "worlds/desk.yaml"))
DESK = Domain(stock_library(), World(DESK_FILE))
OBJECTS = DESK.world.tagged("object")
MAX_TICKS = 10_000


def finish(handle, clock):
    """Let time pass until a command ends, and give its result."""
    for _ in range(MAX_TICKS):
        if handle.done():
            return handle.result()
        clock.advance()
    raise AssertionError("the command never ended")


class Rig:
    def __init__(self, seed=0, faults=(), start="true"):
        self.facts = DESK.starting_facts()
        self.facts.apply(DESK.effect(start))
        self.simulator = Simulator(DESK.world, self.facts, seed=seed, faults=faults)
        self.robot, self.clock, self.truth = self.simulator.robot, self.simulator.clock, self.simulator.truth
        self.events = []
        self.context = Context(DESK.world, self.facts, self.clock, self.robot, emit=self.events.append)

    def believes(self, formula):
        return self.facts.holds(DESK.formula(formula))

    def tick(self, behavior, *args, until=lambda: False):
        """Tick a behavior until it ends or `until` holds, and give its node."""
        node = DESK.library.code[behavior](DESK.step(behavior, args), self.context)
        node.tick_once()
        while node.status is Status.RUNNING and not until():
            self.clock.advance()
            node.tick_once()
        return node

    def do(self, behavior, *args):
        node = self.tick(behavior, *args)
        assert node.status is Status.SUCCESS, f"{node.name}: {node.feedback_message}"

    def fail(self, behavior, *args):
        assert self.tick(behavior, *args).status is Status.FAILURE
        return self.events[-1].failure

    def approach(self, name):
        self.do("Detection", name)
        self.do("Approach", name)

    def pick(self, name):
        self.approach(name)
        self.do("Grasp", name)
        self.do("Lift", name)

    def wait(self, seconds):
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            self.clock.advance()

    def pose_of(self, name):
        return self.simulator.physics.pose_of(name)

    def put(self, name, x, y, support, rotation=None):
        """Move an object behind the robot's back, as a person might."""
        rotation = np.eye(3) if rotation is None else rotation
        level = support + DESK.world.entities[name].body.half_height(rotation)
        self.simulator.physics.put(name, Pose(np.array([x, y, level]), rotation))
        self.wait(0.1)

    def loosen_claw(self):
        servos = self.simulator.physics.servos
        servos.targets[CLAW] = servos.angles[CLAW] + 0.3
