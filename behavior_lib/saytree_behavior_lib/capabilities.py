"""What behaviors may ask of a robot. A command returns at once, with a handle to poll and cancel.

Poses are in the map frame, in metres and radians. A canceled motion comes to rest within the robot's limits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Protocol, TypeVar

from saytree_behavior_lib.floor_plan import Footprint
from saytree_behavior_lib.poses import Array, Pose, Stance

Value_co = TypeVar("Value_co", covariant=True)


class Failure(Exception):
    """Why a command or a behavior did not succeed: a cause for code, and a message for people."""

    def __init__(self, cause: str, message: str, *, recoverable: bool = True) -> None:
        super().__init__(message)
        self.cause = cause
        self.recoverable = recoverable


class Handle(Protocol[Value_co]):
    """A command under way. No method blocks."""

    def done(self) -> bool:
        """Whether it has ended. After `cancel`, whether the motion has come to rest."""

    def result(self) -> Value_co:
        """What it produced, once done. Raises Failure if it failed or was canceled."""

    def cancel(self) -> None:
        """Ask it to stop. Harmless once it is done; never touches a later command."""


class Clock(Protocol):
    """The robot's time. The executor alternates between ticking the tree and `advance`."""

    def now(self) -> float:
        """Seconds since some fixed moment."""

    def advance(self) -> None:
        """Let one tick period pass: a simulator steps its physics, and hardware sleeps."""


class Base(Protocol):
    footprint: Footprint

    def stance(self) -> Stance:
        """Where it stands now."""

    def go_to(self, goal: Stance) -> Handle[None]:
        """Drive there round the obstacles. Fails as `blocked`."""


class Posture(Enum):
    """The named configurations of an arm. The base may drive in either."""

    HOME = "home"
    CHEST = "chest"
    """Tucked in and out of the camera's view, with room for a held object."""


@dataclass(frozen=True, slots=True)
class Reach:
    """A way to work at a point: stand, bring the tool to the first pose, then move straight through the others."""

    stance: Stance
    path: tuple[Pose, ...]
    opening: float
    """The gap between the jaws on the way."""


class Arm(Protocol):
    """Moves the tool frame: at the tip of the gripper's fixed jaw, z out along it, y towards the other jaw."""

    workspace: Sequence[Stance]
    """Samples of where the tool works well, and its heading there, seen from above the base; the best first."""

    def tool_pose(self) -> Pose:
        """Where the tool is now."""

    def posture(self) -> Posture | None:
        """The posture that it is in, if any."""

    def assume(self, posture: Posture) -> Handle[None]:
        """Move to a posture round the obstacles. Fails as `no_path`."""

    def move_to(self, pose: Pose) -> Handle[None]:
        """Move the tool round the obstacles. Fails as `unreachable` or `no_path`."""

    def move_straight(self, pose: Pose) -> Handle[None]:
        """Move the tool slowly along a line, which may start in contact. Fails as `unreachable`."""

    def first_feasible(self, options: Sequence[Reach]) -> Handle[Reach | None]:
        """Find the first option that the joints and the obstacles allow. Nothing moves."""


class Grip(NamedTuple):
    """A reading of the gripper's sensors."""

    angle: float
    torque: float
    """In newton metres, positive when it squeezes."""
    holding: bool


class Gripper(Protocol):
    """Cancelling a command never opens the jaws."""

    max_opening: float

    def grip(self) -> Grip:
        """The latest reading."""

    def open(self, opening: float) -> Handle[None]:
        """Part the jaws until something this wide fits between them."""

    def close(self) -> Handle[None]:
        """Close until the jaws stop, on an object or on air, and go on squeezing."""


class Head(Protocol):
    field_of_regard: float
    """How far to either side of straight ahead it can see by turning."""

    def look_at(self, point: Array) -> Handle[None]:
        """Turn the camera as far towards the point as it safely can."""


class Sighting(NamedTuple):
    pose: Pose
    """Up to the object's symmetry."""
    error: float
    """How far off the position may be."""


class View(Protocol):
    """What one camera frame shows."""

    @property
    def sightings(self) -> Mapping[str, Sighting]:
        """The known objects in it, by name."""

    def shows_empty(self, point: Array) -> bool:
        """Whether the camera saw past the point. False for one that is hidden or out of view."""


class Detector(Protocol):
    def detect(self) -> Handle[View]:
        """Look for the known objects in a frame taken after this call."""


class Held(NamedTuple):
    name: str
    in_tool: Pose


class PlanningScene(Protocol):
    """What the base, the arm and the head avoid, beyond the map."""

    def update(self, objects: Mapping[str, Pose], held: Held | None) -> None:
        """Replace the obstacles, and the object that moves with the tool."""


@dataclass(frozen=True, slots=True)
class Robot:
    """The capabilities of a robot. Each may come from a simulator or from a bridge of its own."""

    base: Base
    arm: Arm
    gripper: Gripper
    head: Head
    detector: Detector
    planning_scene: PlanningScene
