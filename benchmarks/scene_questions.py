"""Yes-or-no questions about what stands on the desk and on the empty shelf, put to the embedded vision model.

python benchmarks/scene_questions.py
"""

import argparse
import time
from collections import Counter
from contextlib import closing

from grip_senses import finish
from rich.progress import track

from saytree import Mission, Options
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.stock.routines.framing import shot_for
from saytree_behavior_lib.stock.routines.grounding import grounded
from saytree_llm_planner.vision.choice import VisionChoice
from saytree_perception.visual_qa import ModelVision

ABSENT = ("green cup", "laptop", "red box", "blue bottle", "banana")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=2)
    choice, tally = VisionChoice.parse("local", timeout_s=600), Counter[tuple[str, str]]()
    choice.fetch(lambda *progress: None)
    for seed in track(range(1, parser.parse_args().seeds + 1), "Asking"):
        with Mission(Options(seed=seed)) as mission:
            platform, world = mission.platform, mission.domain.world
            context = Context(world, mission.facts, platform.clock, platform.robot, mission.scene)
            with closing(ModelVision(choice.open, always_look=False, is_small=True)) as vision:
                for place in ("desk", "shelf"):
                    view, focus = finish(shot_for(context, place), platform.clock)
                    things = {spoken(name): at == place for name, at in platform.truth()["at"].items()}
                    for thing, is_there in (things | dict.fromkeys(ABSENT, False)).items():
                        question = grounded(world, view, focus, f"Is there a {thing} on the {place}?")
                        answer = vision.judge(view, question, focus)
                        while not answer.done():
                            time.sleep(0.05)
                        try:
                            outcome = "right" if answer.result() == is_there else "wrong"
                        except Failure:
                            outcome = "unsure"
                        tally["there" if is_there else "not there", outcome] += 1
    for truth in ("there", "not there"):
        print(f"{truth}:", ", ".join(f"{tally[truth, outcome]} {outcome}" for outcome in ("right", "unsure", "wrong")))


if __name__ == "__main__":
    main()
