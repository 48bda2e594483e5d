"""Is the object held? Each sense alone, and the rule of IsObjectHeld, on states labelled by the simulator's truth.

python benchmarks/grip_senses.py
python benchmarks/grip_senses.py --vision

Each seed grasps an object, and every other seed lifts it. The robot is asked about it, and is then made to believe
that it holds each of two others. Every third seed then empties the claw and asks again. The embedded model is asked
only where the default rule asks it, or under --vision about every state. Its answers are stored, and paid for once.
"""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table

from saytree import Mission, Options
from saytree_behavior_lib.behavior import Context, Steps, wait
from saytree_behavior_lib.capabilities import Clock, Focus, Held, View
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.poses import Pose, about_z
from saytree_behavior_lib.stock.is_object_held import angle_fits, objection_to, question_about
from saytree_behavior_lib.stock.routines.framing import shot_of_claw
from saytree_llm_planner.local.paths import cache_folder
from saytree_llm_planner.vision.choice import VisionChoice
from saytree_llm_planner.vision.local import LocalVisionModel, verdict
from saytree_perception.picture import picture_of
from saytree_simulation.gripper import SENSOR

KINDS = ("held", "wrong object", "closed on air", "jaws slack")

Query = tuple[bytes | None, str]
"""A picture and a question."""


@dataclass(frozen=True)
class State:
    kind: str
    is_held: bool
    torque: bool
    is_parted: bool
    fits: bool
    passes: bool
    """Whether the default rule passes it, if vision says yes to the `referral`."""
    referral: Query | None
    query: Query | None
    """What vision is asked under --vision."""


class Referrals:
    """In place of vision. It notes the question and says yes; the model's own answer is applied afterwards."""

    always_look, is_small = False, True
    asked: Query | None = None

    def judge(self, view: View, question: str, focus: Focus | None) -> Future[bool]:
        self.asked, answer = (picture_of(view.frame, focus), question), Future()
        answer.set_result(True)
        return answer


def finish(steps: Steps[Any], clock: Clock) -> Any:
    try:
        while True:
            handle = next(steps)
            while handle and not handle.done():
                clock.advance()
    except StopIteration as end:
        return end.value


def mistaken(held: Held, body: Body, name: str, meant: Body, tool: Pose) -> Held:
    """The belief of a robot that meant to grip another object, standing there with its narrow side across the jaws."""
    pose = tool @ held.in_tool
    rotation = about_z(np.arctan2(tool.rotation[1, 1], tool.rotation[0, 1]) - np.argmin(meant.size[:2]) * np.pi / 2)
    rise = meant.half_height(rotation) - body.half_height(pose.rotation)
    return Held(name, tool.inverse() @ Pose(pose.position, rotation).raised(rise))


def states_of(seed: int, *, with_vision: bool) -> Iterator[State]:
    with Mission(Options(seed=seed)) as mission:
        platform, world = mission.platform, mission.domain.world
        robot, bodies = platform.robot, floor_plan(world).bodies
        names = list(bodies)
        name = names[seed % len(names)]
        others = np.random.default_rng(seed).choice([each for each in names if each != name], 2, replace=False)
        context = Context(world, mission.facts, platform.clock, robot, mission.scene)
        do = partial(finish, clock=platform.clock)

        def reach(goal: str) -> None:
            result = mission.run(goal=f"{goal}({name})")
            assert result.status == "succeeded", f"seed {seed}: {result.message}"

        def sensed(kind: str, belief: Held) -> State:
            grip, vision, scene = robot.gripper.grip(), Referrals(), deepcopy(mission.scene)
            scene.held = belief
            scene.objects.pop(belief.name, None)
            believing = replace(context, robot=replace(robot, vision=vision), scene=scene)
            passes = grip.holding and not do(objection_to(believing, belief.name))
            fits = angle_fits(grip, bodies[belief.name], belief.in_tool)
            senses = grip.torque > SENSOR.min_torque, grip.angle > SENSOR.empty_angle, fits
            return State(kind, platform.truth()["held"] == belief.name, *senses, passes, vision.asked, None)

        def shown(*asked: tuple[str, Held]) -> Iterator[State]:
            """States of one load share a picture, which the model then reads only once."""
            states = [(sensed(kind, belief), belief.name) for kind, belief in asked]
            shot = do(shot_of_claw(context)) if with_vision else None
            for state, about in states:
                question = question_about(world, about, is_small=True)
                yield replace(state, query=shot and (picture_of(shot.view.frame, shot.focus), question))

        reach("holding" if seed % 2 else "gripped")
        held, tool = mission.scene.held, robot.arm.tool_pose()
        wrong = [mistaken(held, bodies[name], str(other), bodies[other], tool) for other in others]
        yield from shown(("held", held), *(("wrong object", belief) for belief in wrong))
        if seed % 3:
            return
        reach("holding")
        do(wait(robot.gripper.open(robot.gripper.max_opening)))
        for _ in range(20):
            platform.clock.advance()
        if seed % 2:
            do(wait(robot.gripper.close()))
        mission.scene.held = None
        yield from shown(("closed on air" if seed % 2 else "jaws slack", held))


def verdicts_on(queries: list[Query], store: Path, console: Console) -> dict[Query, bool | None]:
    """Yes, no, or None for unsure. The model is started only if an answer is not in the store."""
    answers = json.loads(store.read_text()) if store.exists() else {}
    keys = {query: hashlib.sha256((query[0] or b"") + query[1].encode()).hexdigest() for query in queries}
    if new := [query for query, key in keys.items() if key not in answers]:
        choice = VisionChoice.parse("local", timeout_s=600)
        choice.fetch(lambda *progress: None)
        with closing(LocalVisionModel(choice.model.name, choice.model.timeout_s)) as model:
            for picture, question in track(new, "Asking", console=console):
                answers[keys[picture, question]] = model.odds(picture, question) if picture else (0, 0)
                store.write_text(json.dumps(answers))
    return {query: verdict(*answers[key]) for query, key in keys.items()}


def rules(said: dict[Query, bool | None], *, with_vision: bool) -> dict[str, Callable[[State], bool]]:
    def by_default(state: State) -> bool:
        return state.passes and (state.referral is None or said[state.referral] is True)

    cheap = {
        "torque": lambda state: state.torque,
        "claw angle": lambda state: state.is_parted and state.fits,
        "fused, default": by_default,
    }
    costly = {
        "vision": lambda state: said[state.query] is True,
        "fused, --always-look": lambda state: state.passes and said[state.query] is True,
    }
    return cheap | costly if with_vision else cheap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=30, help="how many (default: 30)")
    parser.add_argument("--first-seed", type=int, default=7000)
    parser.add_argument("--vision", action="store_true", help="ask the model about every state")
    parser.add_argument("--answers", type=Path, default=cache_folder() / "grip_senses.json")
    args, console = parser.parse_args(), Console(width=140)
    seeds = track(range(args.first_seed, args.first_seed + args.seeds), "Picking", console=console)
    states = [state for seed in seeds for state in states_of(seed, with_vision=args.vision)]
    queries = [query for state in states for query in (state.query, state.referral) if query]
    said = verdicts_on(queries, args.answers, console)
    totals = Counter(state.kind for state in states)
    table = Table("right answers", *(f"{kind} ({totals[kind]})" for kind in KINDS), f"all ({len(states)})")
    for title, rule in rules(said, with_vision=args.vision).items():
        right = Counter(state.kind for state in states if rule(state) == state.is_held)
        table.add_row(title, *(str(right[kind]) for kind in KINDS), str(right.total()))
    console.print(table)
    referred = Counter(state.kind for state in states if state.referral)
    console.print(f"The default rule asked the model in {referred.total()}: {dict(referred)}")
    if args.vision:
        unsure = Counter(state.kind for state in states if said[state.query] is None)
        console.print(f"Vision was unsure, which counts as not held, in {unsure.total()}: {dict(unsure)}")


if __name__ == "__main__":
    main()
