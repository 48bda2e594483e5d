"""How long a cancel takes from a client to the robot's server, and what an idle executor costs.

    SAYTREE_SHARED=../shared python benchmarks/ros_latency.py cancel --count 200 [--model local]
    SAYTREE_SHARED=../shared python benchmarks/ros_latency.py idle

The executor, the watchdog and the planner are processes under `saytree ros up`. The client and the robot's server are
in this one, so both ends read one clock. With --model, the planner is kept busy with instructions all the while.
"""

import argparse
import os
import random
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))  # for the tests' scripted robot

from ros.nodes import nodes_up
from ros.ros_types import need_robot_types, plain_environment
from ros.waiting import eventually

IDLE_S = 15


def keep_model_busy(nodes, is_over: threading.Event, answers: list[str]) -> None:
    from rclpy.action import ActionClient
    from saytree_interfaces.action import PlanInstruction

    from saytree.loading import load_domain
    from saytree.options import Options
    from saytree.ros.calling import RemoteGoal
    from saytree.ros.wire import PLAN_ACTION, request_fields
    from saytree_robot_bridges.spinning import build_on

    client = build_on(nodes.node, ActionClient, PlanInstruction, f"/{nodes.namespace}/{PLAN_ACTION}")
    eventually(client.server_is_ready)
    domain = load_domain(Options())
    while not is_over.is_set():
        thing, place = random.choice(domain.world.tagged("object")), random.choice(["tray", "shelf", "bin"])
        words = f"Please bring the {thing.replace('_', ' ')} to the {place}, and then go home"
        request = PlanInstruction.Goal(instruction=words, **request_fields(domain, domain.starting_facts()))
        goal = RemoteGoal(nodes.client._spinner, client, request, lambda feedback: None)
        while not is_over.is_set() and not goal.has_ended("the planner"):
            pass
        answers.append(words)


def cancel(fake, count: int, model: str | None) -> None:
    from saytree_interfaces.action import ExecuteInstruction

    from saytree.ros.calling import RemoteGoal

    fake.mode, delays, answers, is_over = "hold", [], [], threading.Event()
    with nodes_up("--robot", fake.file, "--model", model or "local") as nodes:
        client = nodes.client
        eventually(client._actions.server_is_ready)
        asker = threading.Thread(target=keep_model_busy, args=(nodes, is_over, answers), daemon=True)
        if model:
            asker.start()
            eventually(lambda: answers)
        for _ in range(count):
            fake.log.clear()
            news = []
            goal = RemoteGoal(
                client._spinner, client._actions, ExecuteInstruction.Goal(goal="near(shelf)"), news.append
            )
            client.answer(eventually(lambda news=news: [each.plan_id for each in news if each.plan_id])[0], True)
            eventually(lambda: "navigate_to_pose began" in fake.log)
            time.sleep(random.uniform(0.01, 0.05))
            asked_at = time.monotonic()
            goal.cancel()
            eventually(lambda goal=goal: goal.has_ended("the executor"))
            delays.append(1000 * (fake.cancel_times[-1] - asked_at))
        is_over.set()
        if model:
            asker.join()
    assert len(fake.cancel_times) == count
    median, p99 = np.percentile(delays, [50, 99])
    print(f"{count} cancels: median {median:.1f} ms, 99th percentile {p99:.1f} ms, longest {max(delays):.1f} ms")
    print(f"{len(answers)} instructions planned meanwhile; load average {os.getloadavg()[0]:.1f}")


def idle(name: str, *arguments: object, environment: dict[str, str] | None = None) -> None:
    def used_s(pid: int) -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    with nodes_up(*arguments, environment=environment) as nodes:
        assert nodes.run(approve=True, goal="near(shelf)").status == "succeeded"
        time.sleep(1)
        before = used_s(pid := nodes.pid("executor"))
        time.sleep(IDLE_S)
        print(f"idle executor, {name}: {(used_s(pid) - before) / IDLE_S:.2%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("cancel", "idle"))
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        need_robot_types()
        from ros.fake_robot import FakeRobot

        with closing(FakeRobot(Path(folder))) as fake:
            if arguments.measure == "cancel":
                cancel(fake, arguments.count, arguments.model)
                return
            idle("a robot that publishes TF, odometry, joints and its stop at 30 Hz", "--robot", fake.file)
        idle("the simulator through the bridges")
        idle("the simulator attached directly", environment=plain_environment())


if __name__ == "__main__":
    main()
