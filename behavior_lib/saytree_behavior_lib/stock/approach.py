from saytree_behavior_lib.behavior import Behavior, Steps
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.poses import Stance
from saytree_behavior_lib.stock.routines.grasps import choose_grasp, support_of
from saytree_behavior_lib.stock.routines.holding import notice_drop
from saytree_behavior_lib.stock.routines.looking import FRESH_S, locate, seen_pose
from saytree_behavior_lib.stock.routines.moving import ATTEMPTS, drive, reach_of
from saytree_behavior_lib.stock.routines.spots import choose_spot
from saytree_behavior_lib.stock.routines.stances import facing


class Approach(Behavior):
    contract = Contract(
        tag="drive to within reach of an object or a place",
        example=("go to the {target}", "move to the {target}"),
        ports={"target": "target"},
        requires="not gripped(_) or holding(_)",
        effects="not near(_) and near(target)",
        occupies=("base", "head"),
        sensed_by=("Distance(target)",),
        failures={"blocked": "not near(_)", "dropped": "not near(_) and not gripped(_) and not holding(_)"},
        timeout_s=300,
        attempts=ATTEMPTS,
    )

    def watch(self) -> None:
        notice_drop(self.context)

    def run(self) -> Steps[None]:
        context, target = self.context, self.ports["target"]
        held = context.scene.held
        if target in floor_plan(context.world).surfaces:
            yield from drive(context, (yield from self._stance_at_place(target)))
        elif held is None or held.name != target:
            yield from drive(context, (yield from self._stance_at_object(target)))

    def _stance_at_place(self, place: str) -> Steps[Stance]:
        """With something in the gripper, one from which it can be set down there."""
        context, surface = self.context, floor_plan(self.context.world).surfaces[place]
        reach = (yield from choose_spot(context, place)) if context.scene.held else None
        return reach.stance if reach else facing(context, surface, surface.pose.position, reach_of(context))

    def _stance_at_object(self, name: str) -> Steps[Stance]:
        """With the gripper free, one from which the object can be grasped."""
        context = self.context
        pose = seen_pose(context, name, within_s=FRESH_S) or (yield from locate(context, name))
        reach = None if context.scene.held else (yield from choose_grasp(context, name, pose))
        if reach:
            return reach.stance
        return facing(context, support_of(context, name, pose), pose.position, reach_of(context))
