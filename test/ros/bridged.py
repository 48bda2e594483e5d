"""The simulator behind ROS servers, and the bridges in front of them, over real DDS."""

import time
from contextlib import ExitStack, closing, contextmanager

from ros.ros_types import fresh_namespace, need_robot_types
from saytree.loading import load_domain
from saytree.options import Options
from saytree.ros.shared_files import shared_folder
from saytree_robot_bridges.config import DetectionsConfig, Timeouts, Topic, load_config

PATIENT = Timeouts(startup=60, server=60, stop=60, sensor=2, heartbeat=60)


def simulated_config(robot="centauro"):
    return load_config(shared_folder("config") / f"{robot}_simulated.yaml")


def xbot_config():
    """The real CENTAURO's file, with the simulated head, and a detector of the robot's own."""
    real, simulated = load_config(shared_folder("config") / "centauro.yaml"), simulated_config()
    changes = {
        "use_sim_time": True,
        "head": simulated.head,
        "base": real.base.model_copy(update={"footprint": simulated.base.footprint}),
        "camera": None,
        "detections": DetectionsConfig(topic=Topic(name="detections"), timeout=60),
    }
    return real.model_copy(update=changes)


class LockStep:
    """One tick of the physics for each of the bridges', so that a slow machine changes no reading."""

    def __init__(self, host, link):
        self.now, self._host, self._link = link.now, host, link

    def advance(self):
        self._host.tick()
        deadline = time.monotonic() + 1
        time.sleep(0.001)
        while self.now() < self._host.simulator.now() - 1e-6 and time.monotonic() < deadline:
            time.sleep(0.0005)
        self._link.wake()
        self._link.advance()


@contextmanager
def bridged(simulator, config, domain=None):
    need_robot_types()
    from saytree_robot_bridges.link import Link
    from saytree_robot_bridges.robot import bridge_robot
    from saytree_robot_bridges.spinning import Spinner
    from saytree_robot_bridges.watchdog import Watchdog
    from saytree_simulation.ros.robot import serve_robot

    config = config.model_copy(update={"timeouts": PATIENT})
    arguments = ["--ros-args", "-r", f"__ns:=/{fresh_namespace()}", "-r", "/clock:=clock"]
    with ExitStack() as stack:
        robot_side, own_side = (stack.enter_context(closing(Spinner(arguments))) for _ in range(2))
        host = serve_robot(robot_side.node("simulator"), config, simulator, seed=0)
        Watchdog(robot_side.helper_node("watchdog"), config)
        link = Link(config, own_side, own_side.node("saytree"))
        robot, clock = bridge_robot(link, domain or load_domain(Options())), LockStep(host, link)

        def tick_on():
            host.tick()

        problems = link.problems(PATIENT.startup, servers=True, give_up=tick_on)
        assert not any(problems.values()), problems
        clock.advance()
        yield robot, clock
