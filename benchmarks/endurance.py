"""Whether a process stays the same size over a working day, how late its ticks come, and how a journal scales.

usage: python benchmarks/endurance.py missions [--count 500] [--physics-every 100]
       python benchmarks/endurance.py shift [--hours 8] [--rate 50]
       python benchmarks/endurance.py lateness [--seconds 40] [--model local]
       python benchmarks/endurance.py journal

Where there is no physics, each behavior is a stand-in that takes a fixed time. The executor, the journal, the tree
logs and the Groot2 server are the real ones.
"""

import argparse
import gc
import math
import os
import statistics
import sys
import tempfile
import threading
import time
import tracemalloc
from itertools import count, cycle, pairwise
from pathlib import Path
from unittest.mock import Mock

import zmq
from scale import job

from saytree import Mission, Options, SaytreeError
from saytree.clocks import PacedClock
from saytree.events import Stepped, Ticked
from saytree.platforms import Platform
from saytree.runs.history import read_history
from saytree_behavior_lib.behavior import Behavior

sys.path.insert(0, str(Path(__file__).parent.parent / "test"))
from helpers import ModelServer
from toy_robot import DELIVERY, ToyRobot

GROOT_PORT = 16_670
PERIOD_S = 0.02
WALL_S = 96
"""A drive and a wall."""
INSTRUCTIONS = ["Put the mustard on the tray", "Pick up the soup can, then go to the shelf", "Find the sugar box"]


class SteppedClock:
    def __init__(self, period_s):
        self._period_s, self._time = period_s, 0.0

    def now(self):
        return self._time

    def advance(self):
        self._time += self._period_s


def stand_in(options, listener, clock, step_s):
    class Timed(Behavior):
        def run(self):
            end = clock.now() + step_s * (self.step.contract.type == "action")
            while clock.now() < end:
                yield None

    mission = Mission(options, listener, Platform(robot=Mock(), clock=clock))
    mission.domain.library.code = dict.fromkeys(mission.domain.library.contracts, Timed)
    return mission


def report(moment):
    gc.collect()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    threads, files = (len([*Path("/proc/self", each).iterdir()]) for each in ("task", "fd"))
    print(f"{moment}: {resident:.1f} MB resident, {threads} threads, {files} open files", flush=True)


def missions(arguments, folder):
    """Each is opened, amended and closed. Every third is also stopped and resumed."""
    for number in range(1, arguments.count + 1):
        run_dir = folder / str(number)
        if number % arguments.physics_every == 1:
            with Mission(Options(seed=number, run_dir=run_dir)) as mission:
                result = mission.run(goal="holding(soup_can)")
        else:
            robot = ToyRobot()
            with robot.mission(run_dir=run_dir, groot_port=GROOT_PORT) as mission:
                mission.say("the lamp too", after="carrying(jug)")
                if number % 3 == 0:
                    mission.say("stop", after="near(station)")
                result = mission.run(goal=DELIVERY)
            if result.status == "canceled":
                with robot.reopen(run_dir) as mission:
                    result = mission.run()
        assert result.status == "succeeded", result.message
        if number % (arguments.count // 5) == 0:
            report(f"after {number} missions")


def painting(folder, server, walls):
    job(folder / "job", server, math.ceil(walls / 10), 10)
    return Options(job=folder / "job", run_dir=folder / "run", **server.options)


def shift(arguments, folder):
    hours = count(1)
    due = [next(hours)]

    def listen(event):
        if isinstance(event, Stepped) and event.robot_s > due[0] * 3600:
            report(f"after {due[0]} h")
            due[0] = next(hours)

    with ModelServer() as server:
        options = painting(folder, server, arguments.hours * 3600 // WALL_S)
        with stand_in(options, listen, SteppedClock(1 / arguments.rate), WALL_S / 2) as mission:
            result = mission.run()
    size = sum(path.stat().st_size for path in (folder / "run").iterdir()) / 1e6
    print(f"{result.status} after {result.robot_s / 3600:.1f} h and {len(result.steps)} steps; {size:.1f} MB on disk")


def lateness(arguments, folder):
    """The model plans without a break, and Groot2 polls 25 times a second."""
    ticks, plans, has_ended = [], [], threading.Event()

    def keep_planning(planner):
        for words in cycle(INSTRUCTIONS):
            if has_ended.is_set():
                return
            planner.start_over(planner.domain.starting_facts())
            try:
                plans.append(planner.plan(words) if arguments.model else planner.plan(goal="at(soup_can, tray)"))
            except SaytreeError as error:
                plans.append(error)

    def keep_polling():
        with zmq.Context() as context, context.socket(zmq.REQ) as groot:
            groot.connect(f"tcp://127.0.0.1:{GROOT_PORT}")
            while not has_ended.wait(0.04):
                groot.send(b"\x02S\0\0\0\0")
                groot.recv_multipart()

    def listen(event):
        if isinstance(event, Ticked):
            ticks.append(began[0])

    class NotingClock(SteppedClock):
        def advance(self):
            paced.advance()
            super().advance()
            began[0] = time.monotonic()

    began, paced = [time.monotonic()], PacedClock(SteppedClock(PERIOD_S), 1)
    goal = " and ".join(f"at({thing}, shelf)" for thing in ("soup_can", "meat_can", "sugar_box", "mustard_bottle"))
    options = Options(run_dir=folder, groot_port=GROOT_PORT)
    with (
        Mission(Options(dry_run=True, model=arguments.model or "local")) as planner,
        stand_in(options, listen, NotingClock(PERIOD_S), arguments.seconds / 20) as mission,
    ):
        if arguments.model:
            planner.prepare()
        threads = [threading.Thread(target=keep_planning, args=(planner,)), threading.Thread(target=keep_polling)]
        for thread in threads:
            thread.start()
        try:
            mission.run(goal=goal)
        finally:
            has_ended.set()
            for thread in threads:
                thread.join()
    late_ms = sorted(max(0.0, later - earlier - PERIOD_S) * 1000 for earlier, later in pairwise(ticks[1:]))
    print(
        f"{len(late_ms)} ticks beside {len(plans)} plans: lateness median {statistics.median(late_ms):.2f} ms, "
        f"99th percentile {late_ms[len(late_ms) * 99 // 100]:.2f} ms, worst {late_ms[-1]:.2f} ms"
    )


def journal(arguments, folder):
    with ModelServer() as server:
        for walls in (90, 900):
            options = painting(folder / str(walls), server, walls)
            with stand_in(options, None, SteppedClock(PERIOD_S), 0) as mission:
                mission.run()
            read_history(options.run_dir)
            started = time.process_time()
            records = len(read_history(options.run_dir).timeline)
            seconds = time.process_time() - started
            tracemalloc.start()
            read_history(options.run_dir)
            print(f"{records:,} records: {seconds:.3f} s of CPU, {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
            tracemalloc.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = {part.__name__: part for part in (missions, shift, lateness, journal)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--physics-every", type=int, default=100)
    parser.add_argument("--hours", type=int, default=8)
    parser.add_argument("--rate", type=float, default=50, help="ticks in a second of the robot's clock")
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--model", default="local", help="empty, to plan goals in a loop with no model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.part != "lateness":
            os.environ["SAYTREE_CACHE"] = scratch
        parts[arguments.part](arguments, Path(scratch))


if __name__ == "__main__":
    main()
