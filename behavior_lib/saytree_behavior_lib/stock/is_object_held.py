import numpy as np

from saytree_behavior_lib.behavior import Behavior, Context, Steps, wait
from saytree_behavior_lib.capabilities import Failure, Grip, is_fitted
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.formula import Atom
from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.stock.routines.framing import shot_of_claw
from saytree_behavior_lib.stock.routines.grounding import telling_colour
from saytree_behavior_lib.stock.routines.holding import feel_grip, height_of_load, release
from saytree_behavior_lib.world import World

WIDTH_SLACK = 0.006
"""Metres by which a skewed grip may be wider or narrower than the object."""
SAME_GRIP = 0.03
"""Radians that the claw may creep before vision is asked again."""
RESTING = 0.02
"""A load less than this many metres above its support may be let go."""


def angle_fits(grip: Grip, body: Body, in_tool: Pose) -> bool:
    """Whether the jaws are as far apart as the body is wide between them, so far as the gripper can tell."""
    if grip.widths is None:
        return True
    widths = [body.size[int(np.abs(in_tool.rotation[1]).argmax())], *([body.cap.diameter] if body.cap else [])]
    return any(grip.widths[0] - WIDTH_SLACK <= width <= grip.widths[1] + WIDTH_SLACK for width in widths)


def question_about(world: World, name: str, *, is_small: bool) -> str:
    if is_small and (colour := telling_colour(world, name)):
        return f"Is there anything {colour} in the gripper?"
    return f"Is the {world.entities[name].about or spoken(name)} held by the gripper?"


class IsObjectHeld(Behavior):
    """Torque and claw angle decide if they agree. If they do not, or under `always_look`, vision must say yes."""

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
        context, name, vision = self.context, self.ports["object"], self.robot.vision
        self._feel(name)
        held, grip = context.scene.held, self.robot.gripper.grip()
        if held and held.confirmed_at is not None and abs(grip.angle - held.confirmed_at) < SAME_GRIP:
            return  # or as a guard that is ticked again and again, it would never let its action run
        fits = held is None or angle_fits(grip, floor_plan(context.world).bodies[name], held.in_tool)
        if fits and not (is_fitted(vision) and vision.always_look):
            return
        objection = (yield from self._look(name)) if is_fitted(vision) else "no vision model is at hand"
        if objection:
            raise _doubt(context, name, objection if fits else f"its width does not fit, and {objection}")
        context.scene.held = held and held._replace(confirmed_at=grip.angle)

    def _feel(self, name: str) -> None:
        # The gripper feels that it holds something. Which object that is follows from what it closed on.
        if not feel_grip(self.context) or Atom("gripped", (name,)) not in self.context.facts:
            raise Failure("not_held", f"the {spoken(name)} is not in the gripper")

    def _look(self, name: str) -> Steps[str]:
        """What keeps vision from confirming the grip, if anything."""
        try:
            view, focus = yield from shot_of_claw(self.context)
            question = question_about(self.context.world, name, is_small=self.robot.vision.is_small)
            return "" if (yield from wait(self.robot.vision.judge(view, question, focus))) else "vision says no"
        except Failure as failure:
            if not failure.recoverable:
                raise
            return f"vision is unsure: {failure}"


def _doubt(context: Context, name: str, reason: str) -> Failure:
    """The jaws squeeze something. If it rests on its support they may let go and try again; else it would fall."""
    message = f"what is in the gripper may not be the {spoken(name)}: {reason}"
    if context.scene.held is None or height_of_load(context) > RESTING:
        return Failure("unknown_load", f"{message}; take it out by hand", recoverable=False)
    release(context)
    return Failure("not_held", message)
