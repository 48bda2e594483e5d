"""What behaviors may ask of a robot. A command returns at once, with a handle to poll and cancel.

Poses are in the map frame, in metres and radians. A canceled motion comes to rest within the robot's limits.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple, Protocol

from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.floor_plan import Footprint
from saytree_behavior_lib.poses import Array, Pose, Stance


class Failure(Exception):
    """Why a command or a behavior did not succeed: a cause for code, and a message for people."""

    def __init__(self, cause: str, message: str, *, recoverable: bool = True) -> None:
        super().__init__(message)
        self.cause = cause
        self.recoverable = recoverable


class Handle[Value](Protocol):
    """A command under way. No method blocks."""

    def done(self) -> bool:
        """Whether it has ended. After `cancel`, whether the motion has come to rest."""

    def result(self) -> Value:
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

    def spin(self, angle: float) -> Handle[None]:
        """Turn on the spot, to the left if positive. Fails as `blocked`."""

    def back_up(self, distance: float) -> Handle[None]:
        """Reverse slowly in a straight line. Fails as `blocked`."""

    def drive_ahead(self, distance: float) -> Handle[None]:
        """The same, forwards."""

    def limit_speed(self, share: float) -> None:
        """Drive at this share of the normal speed from now on, in a drive under way too."""

    def keep_out(self, zones: Sequence[Outline]) -> None:
        """Replace the zones to avoid, beyond the map's own. A drive under way goes round them or stops."""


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
    widths: tuple[float, float] | None = None
    """The least and the greatest width of a thing that would stop the jaws at this angle, if the gripper knows."""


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
    confidence: float = 1.0
    """From 0 to 1: how much of the object showed, and how well its shape fitted."""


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


class Focus(NamedTuple):
    """The ball of space that a question is about."""

    centre: Array
    radius: float
    alone: bool = False
    """Whether to blank out all that lies behind it."""


class Vision(Protocol):
    """A vision-language model. Whatever keeps it from answering, a timeout too, fails as `unsure`."""

    always_look: bool
    """Whether it is to confirm every grip, and not only a doubtful one."""
    is_small: bool
    """Whether it needs questions in simpler words."""

    def judge(self, view: View, question: str, focus: Focus | None) -> Handle[bool]:
        """Answer yes or no, from the part of the view that shows `focus`, or else from all of it."""

    def describe(self, view: View, question: str, focus: Focus | None) -> Handle[str]:
        """The same for an open question, in a few words."""


class Held(NamedTuple):
    name: str
    in_tool: Pose
    confirmed_at: float | None = None
    """The claw's angle when this grip was confirmed, if it has been."""


class PlanningScene(Protocol):
    """What the base, the arm and the head avoid, beyond the map."""

    def update(self, objects: Mapping[str, Pose], held: Held | None) -> None:
        """Replace the obstacles, and the object that moves with the tool."""


class Wall(NamedTuple):
    """A flat stretch of wall, as a lidar finds it."""

    face: Stance
    """A point on it, and the heading that looks straight at it, in the frame of the base."""
    right: float
    left: float
    """How far it runs to either side of that point, to its end, a corner or something that stands before it."""


class Scan(Protocol):
    """What one sweep of a lidar shows, in the frame of the base."""

    def wall_near(self, expected: Stance) -> Wall | None:
        """The wall whose face is about there, if there is one."""


class Lidar(Protocol):
    def scan(self) -> Handle[Scan]:
        """A sweep taken after this call."""


class Roller(NamedTuple):
    """A paint roller on a sprung mount, and how its arm uses it."""

    width: float
    lowest: float
    highest: float
    """The heights between which it reaches a wall from a painting location."""
    ready: tuple[float, float, float]
    """Where it is, facing ahead and short of that wall, once the arm is unfolded."""
    speed: float
    """Metres a second along the wall."""
    press: float
    """The newtons with which it paints."""
    max_force: float


class Painter(Protocol):
    """An arm with a roller. Its poses are in the frame of the base, which does not jump as a map position does.

    The roller's frame is at the middle of the line that touches the wall: x into the wall, y along the axle.
    """

    roller: Roller

    def roller_pose(self) -> Pose:
        """Where the roller is now, or would be if nothing pressed on its spring."""

    def force(self) -> float:
        """The newtons that press on the roller."""

    def is_stowed(self) -> bool:
        """Whether it is folded over the base."""

    def stow(self) -> Handle[None]:
        """Fold it, from `roller.ready` or from on the way there."""

    def unfold(self) -> Handle[None]:
        """Bring the stowed roller to `roller.ready`."""

    def move_straight(self, pose: Pose, speed: float) -> Handle[None]:
        """Move the roller along a line, at up to `speed` metres a second. Fails as `unreachable`."""

    def limit_speed(self, share: float) -> None:
        """Make later motions at this share of their speed."""


class PeopleSeen(NamedTuple):
    positions: tuple[tuple[float, float], ...]
    stamp: float
    """When they were there, on the robot's clock."""


class People(Protocol):
    def latest(self) -> PeopleSeen | None:
        """The newest report, or None before the first. Reports come about ten times a second, empty ones too."""


class Endpoints(Protocol):
    def call(self, behavior: str, values: Mapping[str, Any]) -> Handle[None]:
        """Make the ROS call that the library declares for a behavior, with these values of its ports."""


class _Lacking:
    """Stands where a robot has no such capability, and fails the behavior that uses it."""

    def __init__(self, what: str) -> None:
        self._what = what

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise Failure("unequipped", f"this robot has no {self._what}", recoverable=False)


def _lacking(what: str) -> Any:
    return _Lacking(what)


@dataclass(frozen=True, slots=True)
class Robot:
    """The capabilities of a robot. Each may come from a simulator or from a bridge of its own, or be left out."""

    base: Base = field(default=_lacking("mobile base"))
    arm: Arm = field(default=_lacking("arm for grasping"))
    gripper: Gripper = field(default=_lacking("gripper"))
    head: Head = field(default=_lacking("head"))
    detector: Detector = field(default=_lacking("object detector"))
    vision: Vision = field(default=_lacking("vision model at hand; a run that starts with a question fetches one"))
    planning_scene: PlanningScene = field(default=_lacking("planning scene"))
    lidar: Lidar = field(default=_lacking("lidar"))
    painter: Painter = field(default=_lacking("paint roller"))
    people: People = field(default=_lacking("people detector"))
    endpoints: Endpoints = field(default=_lacking("link to ROS 2; give --robot the file of one that has"))


def is_fitted(capability: object) -> bool:
    """Whether a robot has it: `is_fitted(robot.people)`."""
    return not isinstance(capability, _Lacking)
