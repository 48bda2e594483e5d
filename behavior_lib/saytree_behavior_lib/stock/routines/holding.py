"""Keeping beliefs, and the robot's planning scene, in step with what the gripper holds."""

from collections.abc import Mapping

from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Failure, Robot
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Array, Pose

GRIPPED = Atom("gripped", (ANY,))
HOLDING = Atom("holding", (ANY,))


def robot_of(context: Context) -> Robot:
    assert context.robot is not None, "a dry run uses no behavior's own code"
    return context.robot


def informed_robot(context: Context) -> Robot:
    """The robot, told where everything is believed to be. Plan every motion through this."""
    robot, scene = robot_of(context), context.scene
    robot.planning_scene.update({name: belief.pose for name, belief in scene.objects.items()}, scene.held)
    return robot


def feel_grip(context: Context) -> bool:
    """Whether the gripper is closed on something. If it has lost its object, that is taken to lie straight below."""
    holding = robot_of(context).gripper.grip().holding
    if not holding and (held := context.scene.held):
        context.scene.picked_from.pop(held.name, None)
        release(context)
        context.scene.dropped_at[held.name] = context.scene.objects[held.name].pose.position
    return holding


def release(context: Context) -> None:
    context.scene.release(pose_of_load(context).raised(-height_of_load(context)))


def height_of_load(context: Context) -> float:
    """Metres between the held object and what lies under it."""
    held, plan, pose = context.scene.held, floor_plan(context.world), pose_of_load(context)
    assert held is not None
    bottom = float(pose.position[2]) - plan.bodies[held.name].half_height(pose.rotation)
    return bottom - plan.height_under(pose.position)


def pose_of_load(context: Context) -> Pose:
    assert context.scene.held is not None
    return robot_of(context).arm.tool_pose() @ context.scene.held.in_tool


def object_at(context: Context, point: Array, poses: Mapping[str, Pose], within: float) -> str | None:
    """Of the objects in these poses, the one that the point lies deepest in, or else closest to."""
    bodies = floor_plan(context.world).bodies
    gaps = {name: float(bodies[name].solids[0].distance(pose.to_local(point))) for name, pose in poses.items()}
    return min((name for name in gaps if gaps[name] <= within), key=gaps.__getitem__, default=None)


def notice_drop(context: Context) -> None:
    """The `watch` of every behavior that may carry something."""
    if (gripped := context.facts.matching(GRIPPED)) and not feel_grip(context):
        raise Failure("dropped", f"the {spoken(gripped[0].args[0])} fell out of the gripper")
