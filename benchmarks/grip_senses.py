"""Is the object held? Torque, claw angle and vision, alone and fused, on states labelled by the simulator's truth.

python benchmarks/grip_senses.py

Each seed picks an object, and asks about it and about two others; every third then empties the claw and asks
again. The embedded model's answers are stored by picture and question, and are paid for once.
"""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table

from saytree import Mission, Options
from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.capabilities import Clock
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.stock.is_object_held import angle_fits, question_about
from saytree_behavior_lib.stock.routines.framing import shot_of_claw
from saytree_llm_planner.local.paths import cache_folder
from saytree_llm_planner.vision.choice import VisionChoice
from saytree_llm_planner.vision.local import LocalVisionModel, verdict
from saytree_perception.picture import picture_of
from saytree_simulation.gripper import SENSOR

KINDS = ("held", "wrong object", "closed on air", "jaws slack")


@dataclass(frozen=True)
class State:
    kind: str
    is_held: bool
    torque: bool
    is_parted: bool
    fits: bool
    picture: bytes | None
    question: str


def finish(steps: Steps[Any], clock: Clock) -> Any:
    try:
        while True:
            handle = next(steps)
            while handle and not handle.done():
                clock.advance()
    except StopIteration as end:
        return end.value


def states_of(seed: int) -> Iterator[State]:
    with Mission(Options(seed=seed)) as mission:
        platform, world = mission.platform, mission.domain.world
        robot, bodies = platform.robot, floor_plan(world).bodies
        names = list(bodies)
        name = names[seed % len(names)]
        others = np.random.default_rng(seed).choice([each for each in names if each != name], 2, replace=False)

        do = partial(finish, clock=platform.clock)

        def sensed(*asked: tuple[str, str]) -> Iterator[State]:
            view, focus = do(shot_of_claw(Context(world, mission.facts, platform.clock, robot, mission.scene)))
            grip, picture = robot.gripper.grip(), picture_of(view.frame, focus)
            for kind, about in asked:
                # The robot would have gripped the object that it meant to across its narrowest side.
                meant = Pose(np.zeros(3), np.roll(np.eye(3), 1 - np.argmin(bodies[about].size), axis=0))
                fits = angle_fits(grip, bodies[about], in_tool if about == name else meant)
                senses = grip.torque > SENSOR.min_torque, grip.angle > SENSOR.empty_angle, fits
                question = question_about(world, about, is_small=True)
                yield State(kind, platform.truth()["held"] == about, *senses, picture, question)

        result = mission.run(goal=f"holding({name})")
        assert result.status == "succeeded", f"seed {seed}: {result.message}"
        in_tool = mission.scene.held.in_tool
        yield from sensed(("held", name), *(("wrong object", str(other)) for other in others))
        if seed % 3:
            return
        do(wait(robot.gripper.open(robot.gripper.max_opening)))
        for _ in range(20):
            platform.clock.advance()
        if seed % 2:
            do(wait(robot.gripper.close()))
        mission.scene.held = None
        yield from sensed(("closed on air" if seed % 2 else "jaws slack", name))


def seen(states: list[State], store: Path, console: Console) -> list[bool | None]:
    """Yes, no, or None for unsure."""
    answers = json.loads(store.read_text()) if store.exists() else {}
    choice, verdicts = VisionChoice.parse("local", timeout_s=600), []
    choice.fetch(lambda *progress: None)
    with closing(LocalVisionModel(choice.model.name, choice.model.timeout_s)) as model:
        for state in track(states, "Asking", console=console):
            key = hashlib.sha256((state.picture or b"") + state.question.encode()).hexdigest()
            if key not in answers:
                answers[key] = model.odds(state.picture, state.question) if state.picture else (0, 0)
                store.write_text(json.dumps(answers))
            verdicts.append(verdict(*answers[key]))
    return verdicts


RULES: dict[str, Callable[[State, bool | None], bool]] = {
    "torque": lambda state, vision: state.torque,
    "claw angle": lambda state, vision: state.is_parted and state.fits,
    "vision": lambda state, vision: vision is True,
    "torque and angle": lambda state, vision: state.torque and state.is_parted and state.fits,
    "fused, default": lambda state, vision: state.torque and state.is_parted and (state.fits or vision is True),
    "fused, --always-look": lambda state, vision: state.torque and state.is_parted and vision is True,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--answers", type=Path, default=cache_folder() / "grip_senses.json")
    arguments, console = parser.parse_args(), Console(width=140)
    states = [state for seed in track(range(arguments.seeds), "Picking", console=console) for state in states_of(seed)]
    verdicts = seen(states, arguments.answers, console)
    totals = Counter(state.kind for state in states)
    table = Table("right answers", *(f"{kind} ({totals[kind]})" for kind in KINDS), f"all ({len(states)})")
    for title, rule in RULES.items():
        judged = zip(states, verdicts, strict=True)
        right = Counter(state.kind for state, vision in judged if rule(state, vision) == state.is_held)
        table.add_row(title, *(str(right[kind]) for kind in KINDS), str(right.total()))
    console.print(table)
    unsure = Counter(state.kind for state, vision in zip(states, verdicts, strict=True) if vision is None)
    console.print(f"Vision was unsure, which counts as not held, in {unsure.total()}: {dict(unsure)}")
    calls = sum(state.torque and state.is_parted and not state.fits for state in states)
    console.print(f"The default rule asks the model in {calls}.")


if __name__ == "__main__":
    main()
