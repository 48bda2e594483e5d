import math

from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Posture, Reach
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.stock.routines.grasps import JAW_GAP, choose_grasp, no_grasp, support_of
from saytree_behavior_lib.stock.routines.holding import informed_robot
from saytree_behavior_lib.stock.routines.looking import glance, is_half_hidden, locate, look, look_round, seen_pose
from saytree_behavior_lib.stock.routines.moving import ATTEMPTS, MAX_STANCES, drive, stands_at, tuck


class Grasp(Behavior):
    contract = Contract(
        tag="close the gripper on an object, without lifting it",
        example="grasp the {object}",
        ports={"object": "object"},
        requires="not gripped(_) and seen(object) and near(object)",
        effects="gripped(object) and not home()",
        occupies=("base", "arm", "head"),
        sensed_by=("IsObjectHeld(object)",),
        timeout_s=300,
        attempts=ATTEMPTS,
    )

    def run(self) -> Steps[None]:
        context, name = self.context, self.ports["object"]
        yield from tuck(context, Posture.CHEST)
        pose, reach = yield from self._line_up(name)
        standoff, grasp, _ = reach.path
        robot = informed_robot(context)
        yield from wait(robot.gripper.open(reach.opening))
        yield from wait(robot.arm.move_to(standoff))
        yield from self._check_unmoved(name, pose)
        context.scene.touch(name)
        yield from wait(robot.arm.move_straight(grasp))
        yield from wait(robot.gripper.close())
        if not robot.gripper.grip().holding:
            yield from self._check_unmoved(name, pose)
            raise Failure("missed", f"the gripper closed on air, and not on the {spoken(name)}")
        # Closing has pushed the object against the fixed jaw.
        pushed = Pose(pose.position - JAW_GAP * grasp.rotation[:, 1], pose.rotation)
        context.scene.attach(name, pushed, robot.arm.tool_pose())

    def _check_unmoved(self, name: str, pose: Pose) -> Steps[None]:
        """The claw may hide the object, so only seeing it elsewhere, or seeing through its place, counts."""
        beliefs = self.context.scene.objects
        belief, view = beliefs[name], (yield from glance(self.context))
        if seen := view.sightings.get(name):
            has_moved = math.dist(seen.pose.position, pose.position) > seen.error + JAW_GAP
        else:
            has_moved = view.shows_empty(pose.position)
        if has_moved:
            raise Failure("moved", f"the {spoken(name)} was moved as the gripper came to it")
        beliefs[name] = belief  # it came from a clear view

    def _line_up(self, name: str) -> Steps[tuple[Pose, Reach]]:
        """Look, and drive, until a grasp is feasible from where the robot last looked."""
        context = self.context
        pose, has_looked_round = (yield from locate(context, name)), False
        for _ in range(MAX_STANCES + 1):
            reach = yield from choose_grasp(context, name, pose)
            if reach is None:
                break
            if not stands_at(context, reach.stance):
                yield from drive(context, reach.stance)
                yield from look(context, pose.position)
            elif is_half_hidden(context, name) and not has_looked_round:
                has_looked_round = True
                yield from look_round(context, name, support_of(context, name, pose))
            else:
                return pose, reach
            pose = seen_pose(context, name) or (yield from locate(context, name))
        raise no_grasp(context, name, pose)
