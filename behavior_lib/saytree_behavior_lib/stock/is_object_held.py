import numpy as np

from saytree_behavior_lib.behavior import Behavior, Context, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Grip, Held, is_fitted
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import Atom
from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.stock.routines.framing import ClawShot, glimpse_of_claw, shot_of_claw
from saytree_behavior_lib.stock.routines.grounding import telling_colour
from saytree_behavior_lib.stock.routines.holding import feel_grip, height_of_load, object_at, release, robot_of
from saytree_behavior_lib.stock.routines.moving import NO_WAY
from saytree_behavior_lib.world import World

WIDTH_SLACK = 0.006
"""Metres by which a skewed grip may be wider or narrower than the object."""
SAME_GRIP = 0.03
"""Radians that the claw may creep before its load is looked at again."""
ASTRAY, ASTRAY_IN_AIR = 0.02, 0.06
"""Metres by which a sighting of the load may miss the point where its middle should be. Held up, it has no
neighbours to be taken for, and no surface to settle its pose."""
RESTING = 0.02
"""A load less than this many metres above its support may be let go."""


def angle_fits(grip: Grip, body: Body, in_tool: Pose) -> bool:
    """Whether the jaws are as far apart as the body is wide between them, so far as the gripper can tell."""
    if grip.widths is None:
        return True
    widths = [body.size[int(np.abs(in_tool.rotation[1]).argmax())], *([body.cap.diameter] if body.cap else [])]
    return any(grip.widths[0] - WIDTH_SLACK <= width <= grip.widths[1] + WIDTH_SLACK for width in widths)


def sighted_load(context: Context, shot: ClawShot) -> Held | None:
    """What the detector finds where the load should be."""
    assert context.scene.held is not None
    poses = {name: sighting.pose for name, sighting in shot.view.sightings.items()}
    middle = (shot.tool @ context.scene.held.in_tool).position
    name = object_at(context, middle, poses, ASTRAY_IN_AIR if shot.is_held_up else ASTRAY)
    return Held(name, shot.tool.inverse() @ poses[name]) if name else None


def question_about(world: World, name: str, *, is_small: bool) -> str:
    if is_small and (colour := telling_colour(world, name)):
        return f"Is there anything {colour} in the gripper?"
    return f"Is the {world.entities[name].about or spoken(name)} held by the gripper?"


class IsObjectHeld(Behavior):
    """Torque, claw angle and the detector decide if they agree. If not, or under `always_look`, vision must say yes."""

    contract = Contract(
        type="perception",
        tag="succeeds if the object is in the gripper",
        ports={"object": "object"},
        senses="gripped(object)",
        failures={"not_held": "not gripped(object) and not holding(object)"},
        timeout_s=600,
    )

    def watch(self) -> None:
        if self._is_under_way:
            self._feel(self.ports["object"])

    def run(self) -> Steps[None]:
        name = self.ports["object"]
        self._feel(name)
        held, grip = self.context.scene.held, self.robot.gripper.grip()
        if held and held.confirmed_at is not None and abs(grip.angle - held.confirmed_at) < SAME_GRIP:
            return  # or as a guard that is ticked again and again, it would never let its action run
        if objection := (yield from objection_to(self.context, name)):
            raise _doubt(self.context, name, objection)
        self.context.scene.held = held and held._replace(confirmed_at=grip.angle)

    def _feel(self, name: str) -> None:
        # The gripper feels that it holds something. Which object that is follows from what it closed on.
        if not feel_grip(self.context) or Atom("gripped", (name,)) not in self.context.facts:
            raise Failure("not_held", f"the {spoken(name)} is not in the gripper")


def objection_to(context: Context, name: str) -> Steps[str]:
    """What speaks against the load being this object, if anything. The cheapest sense comes first."""
    robot, held = robot_of(context), context.scene.held
    grip, vision = robot.gripper.grip(), robot.vision
    sighted = sighted_load(context, (yield from glimpse_of_claw(context))) if held else None
    # A robot whose gripper tells no width may have a detector that never finds a thing in it.
    doubt, shot = "the detector does not find it there, and " if held and grip.widths and not sighted else "", None
    try:
        if doubt:
            shot = yield from shot_of_claw(context)
            if sighted := sighted_load(context, shot):
                doubt = ""
        if sighted and sighted.name != name:
            if height_of_load(context) <= RESTING:
                context.scene.held = sighted  # so that the jaws open far enough, and the search goes elsewhere
            return f"the camera shows the {spoken(sighted.name)} there"
        if held and not angle_fits(grip, floor_plan(context.world).bodies[name], held.in_tool):
            doubt = "its width does not fit, and "
        if not is_fitted(vision):
            return doubt and f"{doubt}no vision model is at hand"
        if not (doubt or vision.always_look):
            return ""
        shot = shot or (yield from shot_of_claw(context))
        question = question_about(context.world, name, is_small=vision.is_small)
        return "" if (yield from wait(vision.judge(shot.view, question, shot.focus))) else f"{doubt}vision says no"
    except Failure as failure:
        if failure.cause not in ("unsure", *NO_WAY):
            raise
        return f"{doubt}vision is unsure: {failure}"


def _doubt(context: Context, name: str, reason: str) -> Failure:
    """The jaws squeeze something. If it rests on its support they may let go and try again; else it would fall."""
    message = f"what is in the gripper may not be the {spoken(name)}: {reason}"
    if context.scene.held is None or height_of_load(context) > RESTING:
        return Failure("unknown_load", f"{message}; take it out by hand", recoverable=False)
    release(context)
    return Failure("not_held", message)
