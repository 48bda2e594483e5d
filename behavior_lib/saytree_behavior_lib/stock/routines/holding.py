"""Keeping beliefs, and the robot's planning scene, in step with what the gripper holds."""

from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Failure, Robot
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import ANY, Atom
from saytree_behavior_lib.names import spoken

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
    return holding


def release(context: Context) -> None:
    held, plan = context.scene.held, floor_plan(context.world)
    assert held is not None
    pose = robot_of(context).arm.tool_pose() @ held.in_tool
    level = plan.height_under(pose.position) + plan.bodies[held.name].half_height(pose.rotation)
    context.scene.release(pose.raised(level - pose.position[2]))


def notice_drop(context: Context) -> None:
    """The `watch` of every behavior that may carry something."""
    if (gripped := context.facts.matching(GRIPPED)) and not feel_grip(context):
        raise Failure("dropped", f"the {spoken(gripped[0].args[0])} fell out of the gripper")
