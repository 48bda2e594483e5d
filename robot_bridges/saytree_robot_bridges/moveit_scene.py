"""Keeping MoveIt's planning scene in step with what the robot believes."""

from typing import Any

from moveit_msgs.msg import AttachedCollisionObject, CollisionObject, PlanningSceneComponents
from moveit_msgs.srv import ApplyPlanningScene, GetPlanningScene
from shape_msgs.msg import SolidPrimitive

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.poses import Pose
from saytree_robot_bridges.clients import Service
from saytree_robot_bridges.config import ArmConfig
from saytree_robot_bridges.link import Link
from saytree_robot_bridges.messages import placed, pose_message
from saytree_robot_bridges.obstacles import WALL, Obstacle, Obstacles

OURS = "saytree/"
HELD = "held/"


class MoveItScene:
    """Everything is given in the base frame, since an arm's MoveIt model seldom knows that its base drives."""

    def __init__(self, link: Link, config: ArmConfig, prefix: str, obstacles: Obstacles) -> None:
        self._config = config
        self._frame = link.config.frames.base
        self._obstacles = obstacles
        self._get = Service(link, GetPlanningScene, f"{prefix}get_planning_scene")
        self._apply = Service(link, ApplyPlanningScene, f"{prefix}apply_planning_scene")

    def show(self, base: Pose, *, walls: bool = True) -> Steps[None]:
        """Give MoveIt the surroundings as they are from this pose of the base. What others have added stays."""
        parts = PlanningSceneComponents.WORLD_OBJECT_NAMES | PlanningSceneComponents.ROBOT_STATE_ATTACHED_OBJECTS
        request = GetPlanningScene.Request(components=PlanningSceneComponents(components=parts))
        before = (yield from self._get.call(request)).scene

        change = ApplyPlanningScene.Request()
        scene, held, config = change.scene, self._obstacles.held, self._config
        scene.is_diff = scene.robot_state.is_diff = True
        wanted = {name: each for name, each in self._obstacles.around(base).items() if walls or WALL not in name}
        attached = scene.robot_state.attached_collision_objects
        for name, obstacle in wanted.items():
            scene.world.collision_objects.append(_object(name, obstacle, base.inverse(), self._frame))
        gone = [each.id for each in before.world.collision_objects if each.id.removeprefix(OURS) not in wanted]
        # MoveIt puts what is detached into the world, from where it must be removed as well.
        for each in before.robot_state.attached_collision_objects:
            if each.object.id.startswith(OURS) and not (held and each.object.id == OURS + HELD + held.name):
                attached.append(AttachedCollisionObject(link_name=each.link_name, object=_removal(each.object.id)))
                gone.append(each.object.id)
        scene.world.collision_objects.extend(_removal(name) for name in gone if name.startswith(OURS))
        if held and config.moveit:
            load = Obstacle(held.in_tool, self._obstacles.bodies[held.name].solids)
            body = _object(HELD + held.name, load, placed(config.tool_offset), config.tool_frame)
            touching = list(config.moveit.touch_links)
            attached.append(AttachedCollisionObject(link_name=config.tool_frame, object=body, touch_links=touching))
        if not (yield from self._apply.call(change)).success:
            raise Failure("no_scene", f"{self._apply.name} refused the obstacles", recoverable=False)


def _removal(name: str) -> Any:
    return CollisionObject(id=name, operation=CollisionObject.REMOVE)


def _object(name: str, obstacle: Obstacle, parent: Pose, frame: str) -> Any:
    message = CollisionObject(id=OURS + name, pose=pose_message(parent @ obstacle.pose), operation=CollisionObject.ADD)
    message.header.frame_id = frame
    for solid in obstacle.solids:
        length, width, height = (2 * solid.half_size).tolist()
        if solid.shape == "box":
            message.primitives.append(SolidPrimitive(type=SolidPrimitive.BOX, dimensions=[length, width, height]))
        else:
            message.primitives.append(SolidPrimitive(type=SolidPrimitive.CYLINDER, dimensions=[height, width / 2]))
        message.primitive_poses.append(pose_message(Pose(solid.centre)))
    return message
