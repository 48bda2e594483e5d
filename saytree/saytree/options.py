"""The settings of a mission. They are the command line's common options."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from saytree_behavior_lib.errors import InputError, unknown

ROBOTS = {
    "centauro": "a CENTAURO: a humanoid upper body on four wheeled legs, with a colour and depth camera in its head, "
    "torque sensors in its joints, and one arm with a two-fingered claw that holds one object at a time",
    "husky": "a Husky: a four-wheeled base with a lidar, and a UR5 arm that holds a paint roller",
}
"""The simulated robots, each with the description of its hardware that a model may be given."""
WORLDS = ("desk", "apartment")
PLANNERS = ("intent", "xml")


@dataclass(frozen=True, kw_only=True)
class Options:
    robot: str | Path | None = None
    """The name of a simulated robot, or the YAML file of a real one. By default centauro, or with a job husky."""
    world: str | Path | None = None
    """The name of a stock world, or a YAML file. By default the job's, else desk, or for the husky apartment."""
    job: str | Path | None = None
    library: str | Path | None = None
    """A YAML file that replaces the stock behaviors."""
    model: str = "local"
    base_url: str | None = None
    model_timeout_s: float | None = None
    quick_start: bool = False
    """Load the local model in a third of the time, and let each reply take half longer. It suits one instruction."""
    planner: Literal["intent", "xml"] = "intent"
    vision_model: str = "local"
    vision_base_url: str | None = None
    always_look: bool = False
    """Ask the vision model about every grasp, and not only when torque and claw angle disagree."""
    record: str | Path | None = None
    groot_port: int | None = None
    groot_force: bool = False
    """Let Groot2 force a node's result on a real robot."""
    dry_run: bool = False
    """Run the contracts alone, with no physics."""
    seed: int = 0
    faults: tuple[str, ...] = ()
    recovery: bool = True
    pace: float | None = None
    """Times real time. None runs flat out."""
    run_dir: str | Path | None = None
    """Where the journal goes. By default a new folder among the user's state files, and none for a dry run."""
    approve_amendments: bool = False
    """On hardware, take amendments without asking, except those that loosen a limit or a rule."""

    def __post_init__(self) -> None:
        if not self.is_simulated and not Path(self.robot_name).is_file():
            raise InputError(f"{unknown('robot', str(self.robot), ROBOTS)}; a real one is the path of its YAML file")
        if self.planner not in PLANNERS:
            raise InputError(unknown("planner", self.planner, PLANNERS))
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")
        for name, number in (("pace", self.pace), ("model's timeout", self.model_timeout_s)):
            if number is not None and not 0 < number < math.inf:
                raise InputError(f"the {name} must be a number above 0, not {number:g}")
        if self.faults and (self.dry_run or not self.is_simulated):
            raise InputError("faults happen only in the simulator's physics")

    @property
    def is_simulated(self) -> bool:
        return self.robot_name in ROBOTS

    @property
    def robot_name(self) -> str:
        """A key of ROBOTS, or the path of a real robot's file."""
        given = str(self.robot or ("husky" if self.job else "centauro"))
        return given.lower() if given.lower() in ROBOTS else given

    def with_absolute_paths(self) -> "Options":
        """The same options, good from any working directory."""

        def absolute(given: str | Path | None) -> str | None:
            return None if given is None else str(Path(given).absolute())

        def absolute_model(given: str) -> str:
            kind, _, model = given.partition(":")
            return f"{kind}:{absolute(model)}" if model.lower().endswith(".gguf") and kind == "local" else given

        return replace(
            self,
            robot=self.robot_name if self.is_simulated else absolute(self.robot),
            world=self.world if self.world is None or str(self.world).lower() in WORLDS else absolute(self.world),
            job=absolute(self.job),
            library=absolute(self.library),
            model=absolute_model(self.model),
            vision_model=absolute_model(self.vision_model),
        )
