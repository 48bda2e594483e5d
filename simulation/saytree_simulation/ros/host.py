"""The simulator behind a node: ticks on one thread, and goals that wait for them on others."""

import threading
import time
from collections.abc import Callable
from typing import Any

from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.config import RobotConfig
from saytree_robot_bridges.serving import Ending, ThreadedServer
from saytree_simulation.arm import RightArm
from saytree_simulation.centauro import PELVIS_HEIGHT
from saytree_simulation.husky.simulator import HuskySimulator
from saytree_simulation.physics import TICK
from saytree_simulation.simulator import Simulator

LINGER_S = 0.5
"""How long the pace stays up after a motion, since the next one usually follows."""
BREATH_S = 0.001


class Host:
    base_height = 0.0
    """Of the base frame, above the floor."""

    def __init__(self, node: Any, config: RobotConfig, simulator: Simulator | HuskySimulator) -> None:
        self.node = node
        self.config = config
        self.simulator = simulator
        self.robot = simulator.robot
        self.ticked = threading.Condition()
        """Held by whoever touches the simulator."""
        self.after_tick: list[Callable[[], None]] = []
        self.is_stopped = False
        self._under_way: list[Handle[Any]] = []
        self._busy_until = 0.0

    def run(self, pace: float, is_over: Callable[[], bool]) -> None:
        """A robot that stands still keeps to real time, so that waiting costs little."""
        while not is_over():
            began = time.monotonic()
            self.tick()
            if self._under_way:
                self._busy_until = began + LINGER_S
            period = TICK / (pace if began < self._busy_until else min(pace, 1.0))
            time.sleep(max(BREATH_S, began + period - time.monotonic()))

    def tick(self) -> None:
        with self.ticked:
            self.simulator.advance()
            for publish in self.after_tick:
                publish()
            self._under_way = [handle for handle in self._under_way if not handle.done()]
            self.ticked.notify_all()

    def start(self, command: Callable[[], Handle[Any]]) -> Handle[Any]:
        with self.ticked:
            handle = command()
            self._under_way.append(handle)
            if self.is_stopped:
                handle.cancel()
            return handle

    def perform(self, goal: Any, command: Callable[[], Handle[Any]]) -> Failure | None:
        """Carry out a command for an action's goal, and give its failure."""
        with self.ticked:
            try:
                handle = self.start(command)
                while not handle.done():
                    if goal.is_cancel_requested:
                        handle.cancel()
                    self.ticked.wait()
                handle.result()
            except Failure as failure:
                return failure
        return None

    def emergency_stop(self, is_pressed: bool) -> None:
        with self.ticked:
            self.is_stopped = is_pressed
            for handle in self._under_way if is_pressed else ():
                handle.cancel()

    def serve(self, kind: Any, name: str, work: Callable[[Any], Ending]) -> None:
        ThreadedServer(self.node, kind, self.config.qualified(name), work)

    def answer(self, kind: Any, name: str, reply: Callable[[Any, Any], None]) -> None:
        """A service, whose `reply` fills in the response between two ticks."""

        def respond(request: Any, response: Any) -> Any:
            with self.ticked:
                reply(request, response)
            return response

        self.node.create_service(kind, self.config.qualified(name), respond)

    def publisher(self, kind: Any, name: str, qos: Any = 10) -> Any:
        return self.node.create_publisher(kind, self.config.qualified(name), qos)

    def base_pose(self) -> Pose:
        return self.robot.base.stance().pose.raised(self.base_height)


class CentauroHost(Host):
    base_height = PELVIS_HEIGHT

    def __init__(self, node: Any, config: RobotConfig, simulator: Simulator) -> None:
        assert isinstance(simulator.robot.arm, RightArm)
        super().__init__(node, config, simulator)
        self.motion = simulator.robot.arm.motion
