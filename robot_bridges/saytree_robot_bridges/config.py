"""A robot's YAML file: the names, limits and QoS of everything that the bridges talk to."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from saytree_behavior_lib.documents import BadValue, Many, Schema, YamlFile
from saytree_behavior_lib.ros_call import RosName, RosType

Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, le=1)]
Frame = Annotated[str, StringConstraints(min_length=1)]
Triple = tuple[float, float, float]


class Topic(Schema):
    """A bare name stands for `{name: …}`. Best effort and volatile, a subscriber matches every publisher."""

    name: RosName
    reliability: Literal["best_effort", "reliable"] = "best_effort"
    durability: Literal["volatile", "transient_local"] = "volatile"
    depth: int = Field(default=1, ge=1, le=10_000)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given


class Placement(Schema):
    xyz: Triple = (0, 0, 0)
    rpy: Triple = (0, 0, 0)


class Timeouts(Schema):
    """Seconds. `sensor` is on the robot's clock, and the others on the wall's."""

    startup: Positive = 10
    server: Positive = 5
    stop: Positive = 5
    sensor: Positive = 1
    heartbeat: Positive = 1


class Frames(Schema):
    map: Frame = "map"
    base: Frame = "base_link"
    tf: Topic = Topic(name="tf", depth=100)
    tf_static: Topic = Topic(name="tf_static", reliability="reliable", durability="transient_local", depth=100)


class Stop(Schema):
    """A topic that takes the robot away from saytree. With no `field`, any message on it does."""

    topic: Topic
    type: RosType = "std_msgs/msg/Bool"
    field: str | None = None
    safe: Many[str] = ("false",)
    """The values of the field at which the robot may move."""


class Localisation(Schema):
    topic: Topic = Topic(name="amcl_pose", reliability="reliable", durability="transient_local")
    max_sigma: Positive = 0.5


class Nudge(Schema):
    """For an omnidirectional base: close the gap that Nav2 leaves with velocity commands."""

    topic: RosName
    stamped: bool = False
    speed: float = Field(default=0.08, gt=0, le=0.25)


class KeepOut(Schema):
    info: RosName = "costmap_filter_info"
    mask: RosName = "keepout_filter_mask"


class BaseConfig(Schema):
    footprint: tuple[Positive, Positive]
    odometry: Topic = Topic(name="odom")
    navigate: RosName = "navigate_to_pose"
    spin: RosName = "spin"
    back_up: RosName = "backup"
    drive_ahead: RosName = "drive_on_heading"
    speed_limit: RosName = "speed_limit"
    creep_speed: float = Field(default=0.1, gt=0, le=0.5)
    tolerance: float = Field(default=0.35, gt=0, le=0.5)
    """Metres and radians. A drive that ends further from its goal has failed, whatever Nav2 says."""
    enable: RosName | None = None
    localisation: Localisation | None = None
    nudge: Nudge | None = None
    keep_out: KeepOut | None = None


class Joints(Schema):
    topic: Topic = Topic(name="joint_states", depth=10)
    type: RosType = "sensor_msgs/msg/JointState"
    position_field: str = "position"


class Lane(Schema):
    """A line ahead of the base along which the tool works well, and the tool's heading there."""

    heading: float
    left: float
    ahead: tuple[float, float]


class MoveItConfig(Schema):
    group: str
    namespace: RosName | None = None
    chest: tuple[float, ...]
    touch_links: Many[str] = ()
    """The links that may touch a held object."""
    speed: Share = 0.3
    straight_speed: Share = 0.1
    planning_time: Positive = 3

    @property
    def prefix(self) -> str:
        return f"{self.namespace.rstrip('/')}/" if self.namespace else ""

    @property
    def events(self) -> str:
        return f"{self.prefix}trajectory_execution_event"


class CartesioConfig(Schema):
    reach: RosName
    type: RosType = "cartesian_interface_ros/action/ReachPose"
    task_base: Frame
    """The task's base link, in which ReachPose takes its frames."""
    homing: RosName
    chest: Placement
    """Of the tool, in the base frame."""
    heights: tuple[float, float]
    """Above the floor, between which the tool can work."""
    speed: Positive = 0.15
    straight_speed: Positive = 0.05
    turn_speed: Positive = 0.5
    max_position_error: Positive = 0.01
    max_angle_error: Positive = 0.05


class ArmConfig(Schema):
    joints: tuple[str, ...] = Field(min_length=1)
    home: tuple[float, ...]
    posture_tolerance: Positive = 0.05
    tool_frame: Frame
    tool_offset: Placement = Placement()
    """From `tool_frame` to the tip of the fixed jaw: z out along it, y towards the other jaw."""
    workspace: tuple[Lane, ...] = ()
    """Only for grasping."""
    moveit: MoveItConfig | None = None
    cartesio: CartesioConfig | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.moveit is None) == (self.cartesio is None):
            raise ValueError("give either moveit or cartesio")
        if len(self.home) != len(self.joints):
            raise BadValue(f"needs an angle for each of the {len(self.joints)} joints", "home")
        if self.moveit and len(self.moveit.chest) != len(self.joints):
            raise BadValue(f"needs an angle for each of the {len(self.joints)} joints", "moveit", "chest")
        return self


class GripperConfig(Schema):
    joint: str
    action: RosName | None = None
    """A GripperCommand action. Or else `command`, a JointState topic."""
    command: RosName | None = None
    state: Joints | None = None
    """If the joint is not among the robot's joint states."""
    openings: tuple[tuple[float, float], ...] = Field(min_length=2)
    """Gaps between the jaws, each with its joint position, from closed to open."""
    max_effort: Positive
    effort_sign: Literal["1", "-1"] = "1"
    """What makes the reported effort positive when it squeezes."""
    empty_angle: Positive = 0.03
    min_torque: Positive

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.action is None) == (self.command is None):
            raise ValueError("give either action or command")
        gaps = [gap for gap, _ in self.openings]
        if gaps != sorted(set(gaps)) or gaps[0] != 0:
            raise BadValue("the gaps must start at 0 and rise", "openings")
        return self


class HeadJoint(Schema):
    joint: str
    limit: Positive
    sign: Literal["1", "-1"] = "1"
    """What makes the angle positive to the left, or upwards."""


class HeadConfig(Schema):
    action: RosName
    """A FollowJointTrajectory action."""
    pivot: Triple
    """In the base frame: on the axis of panning, at the height of the camera."""
    camera_ahead: float = 0.0
    """Of that axis."""
    pan: HeadJoint | None = None
    tilt: HeadJoint
    speed: Positive = 0.8


class CameraConfig(Schema):
    """Depth must be registered to the rectified colour image."""

    colour: Topic
    depth: Topic
    info: Topic
    timeout: Positive = 5


class DetectionsConfig(Schema):
    """A vision_msgs/Detection3DArray whose class ids are the world's names."""

    topic: Topic
    min_score: float = 0.5
    error: Positive = 0.01
    """Metres, for a detection that gives no covariance."""
    timeout: Positive = 5


class LidarConfig(Schema):
    """A sensor_msgs/LaserScan, whose frame is in TF."""

    topic: Topic
    timeout: Positive = 5


class PeopleConfig(Schema):
    """Reports must come at least five times a second, empty ones too, stamped with when the people were there."""

    topic: Topic
    type: Literal["geometry_msgs/msg/PoseArray", "vision_msgs/msg/Detection3DArray"] = "geometry_msgs/msg/PoseArray"
    classes: Many[str] = ()
    """The class ids of detections that are people. With none given, every detection is one."""


class ForceConfig(Schema):
    """A geometry_msgs/WrenchStamped, whose frame is in TF, with the roller's own weight taken out."""

    topic: Topic
    sign: Literal["1", "-1"] = "1"
    """What makes it the force that acts on the roller."""
    max_age: Positive = 0.2
    """Seconds. An older reading stops the arm."""


class RollerConfig(Schema):
    """As `Roller` describes them. Heights are above the floor."""

    width: Positive
    lowest: float
    highest: float
    ready: Triple
    speed: Positive
    press: Positive
    max_force: Positive

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.highest <= self.lowest:
            raise BadValue("must be above lowest", "highest")
        if self.max_force <= self.press:
            raise BadValue("must be above press", "max_force")
        return self


class PainterConfig(Schema):
    """A sprung roller on the arm, which is stowed at `arm.moveit.chest`."""

    offset: Placement
    """From `arm.tool_frame` to the middle of the line that touches the wall: x into the wall, y along the axle."""
    unfolded: tuple[float, ...]
    """The angles that put the roller at `roller.ready`, facing ahead."""
    base_height: float = 0.0
    """Of the base frame, above the floor."""
    roller: RollerConfig
    force: ForceConfig
    max_speed: Positive = 0.25
    """Metres a second, of any straight motion."""


class RobotConfig(Schema):
    version: Literal["1"] = "1"
    namespace: RosName | None = None
    use_sim_time: bool = False
    timeouts: Timeouts = Timeouts()
    frames: Frames = Frames()
    stops: dict[str, Stop] = Field(default_factory=dict)
    joints: Joints = Joints()
    base: BaseConfig | None = None
    arm: ArmConfig | None = None
    gripper: GripperConfig | None = None
    head: HeadConfig | None = None
    camera: CameraConfig | None = None
    detections: DetectionsConfig | None = None
    lidar: LidarConfig | None = None
    people: PeopleConfig | None = None
    painter: PainterConfig | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.camera and self.detections:
            raise BadValue("give either camera or detections", "detections")
        if self.arm and not (self.arm.workspace or self.painter):
            raise BadValue("an arm that holds no roller needs a workspace", "arm")
        if self.painter:
            if not (self.arm and self.arm.moveit):
                raise BadValue("needs an arm with moveit", "painter")
            if len(self.painter.unfolded) != len(self.arm.joints):
                raise BadValue(f"needs an angle for each of the {len(self.arm.joints)} joints", "painter", "unfolded")
        return self

    def qualified(self, name: str) -> str:
        """A name under the robot's namespace, unless it is absolute."""
        return name if name.startswith("/") or not self.namespace else f"{self.namespace}/{name}"


def load_config(path: Path) -> RobotConfig:
    return YamlFile(path).parse(RobotConfig)
