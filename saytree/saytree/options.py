"""The settings of a mission. They are the command line's common options."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from saytree_behavior_lib.errors import InputError, unknown

ROBOTS = {
    "centauro": "a CENTAURO: a humanoid upper body on four wheeled legs, with a colour and depth camera in its head, "
    "torque sensors in its joints, and one arm with a two-fingered claw that holds one object at a time"
}
"""The simulated robots, each with the description of its hardware that a model may be given."""
PLANNERS = ("intent", "xml")


@dataclass(frozen=True, kw_only=True)
class Options:
    robot: str | Path = "centauro"
    """The name of a simulated robot, or the YAML file of a real one."""
    world: str | Path = "desk"
    """The name of a stock world, or a YAML file."""
    library: str | Path | None = None
    """A YAML file that replaces the stock behaviors."""
    model: str = "local"
    base_url: str | None = None
    model_timeout_s: float | None = None
    planner: Literal["intent", "xml"] = "intent"
    dry_run: bool = False
    """Run the contracts alone, with no physics."""
    seed: int = 0
    faults: tuple[str, ...] = ()
    recovery: bool = True
    pace: float | None = None
    """Times real time. None runs flat out."""

    def __post_init__(self) -> None:
        if not self.is_simulated and not Path(self.robot).is_file():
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
        return isinstance(self.robot, str) and self.robot.lower() in ROBOTS
