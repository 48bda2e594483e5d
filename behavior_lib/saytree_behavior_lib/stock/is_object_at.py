from saytree_behavior_lib.behavior import Behavior, Steps
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.stock.routines.looking import above, look, seen_place, seen_pose


class IsObjectAt(Behavior):
    contract = Contract(
        type="perception",
        tag="look at a place; succeeds if the object rests there",
        ports={"object": "object", "place": "place"},
        senses="at(object, place)",
        discovers=True,
        effects="not at(object, _) and at(object, place)",
        occupies=("head",),
        sensed_by=("Detection(object)",),
        failures={"not_there": "not at(object, place)"},
    )

    def run(self) -> Steps[None]:
        """An object that is hidden or out of view is taken to be where it was last seen, unless touched since."""
        context, name, place = self.context, self.ports["object"], self.ports["place"]
        if belief := context.scene.objects.get(name):
            yield from look(context, belief.pose.position)
        surface = floor_plan(context.world).surfaces.get(place)
        if surface and not seen_pose(context, name):
            yield from look(context, above(surface))
        if (found := seen_place(context, name)) != place:
            seen = f"it is at {found}" if found else "it is not in view"
            raise Failure("not_there", f"the {spoken(name)} was not found at {place}: {seen}")
