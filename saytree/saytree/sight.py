"""The vision model that the options name, fitted to a platform's robot."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from saytree.clocks import PacedClock
from saytree.events import Listener, Working
from saytree.options import Options
from saytree.platforms import Platform
from saytree_behavior_lib.capabilities import Clock, is_fitted
from saytree_llm_planner.vision.choice import VisionChoice
from saytree_tree_engine.plan import Plan
from saytree_tree_engine.tree import Call, walk

if TYPE_CHECKING:
    from saytree_perception.visual_qa import ModelVision


class Sight:
    def __init__(self, options: Options, listener: Listener) -> None:
        self._choice = VisionChoice.parse(options.vision_model, options.vision_base_url, options.model_timeout_s)
        self._always_look = options.always_look
        self._listener = listener
        self._vision: ModelVision | None = None

    def equip(self, platform: Platform, plan: Plan) -> Platform:
        """A model is fetched only for a plan that is sure to need it, and before the robot moves."""
        robot = platform.robot
        if robot is None or is_fitted(robot.vision) or not is_fitted(robot.detector):
            return platform
        asks = any(isinstance(node, Call) and node.step.contract.asks for node in walk(plan.root))
        if is_needed := asks or self._always_look:
            self._choice.fetch(lambda *progress: self._listener(Working(*progress)))
        elif not self._choice.is_at_hand():
            return platform
        from saytree_perception.visual_qa import ModelVision

        vision = self._vision = self._vision or ModelVision(
            self._choice.open, always_look=self._always_look, is_small=self._choice.model.local
        )
        if is_needed:
            self._listener(Working("Loading the vision model", None))
            vision.model()
        clock = platform.clock if platform.is_hardware else _PatientClock(platform.clock, vision.is_thinking)
        return replace(platform, robot=replace(robot, vision=vision), clock=clock)

    def close(self) -> None:
        if self._vision:
            self._vision.close()


class _PatientClock:
    """Holds a simulator to real time while a model thinks, so that an answer costs the robot what it really takes."""

    def __init__(self, clock: Clock, is_thinking: Callable[[], bool]) -> None:
        self._clock = clock
        self._paced = PacedClock(clock, 1.0)
        self._is_thinking = is_thinking

    def now(self) -> float:
        return self._clock.now()

    def advance(self) -> None:
        (self._paced if self._is_thinking() else self._clock).advance()
