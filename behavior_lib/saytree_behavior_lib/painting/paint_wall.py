import math

from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.building import MAX_STROKES
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Contract, Quantity
from saytree_behavior_lib.formula import Atom
from saytree_behavior_lib.painting.routines.parking import park, stance_of
from saytree_behavior_lib.painting.routines.rolling import Rolling, lanes_per_stroke, lay_out_lanes
from saytree_behavior_lib.painting.routines.stowing import stow
from saytree_behavior_lib.painting.routines.surveying import Survey, survey

MAX_OFFSET = 0.5
"""Metres from a location within which the base makes its own way there."""


class PaintWall(Behavior):
    contract = Contract(
        tag="roll paint on the wall at a location",
        example="paint the {location}",
        ports={"location": "wall", "strokes": "strokes"},
        quantities={"strokes": Quantity(least=1, most=MAX_STROKES, default=2, whole=True)},
        requires="near(location)",
        effects="painted(location)",
        occupies=("base", "arm"),
        timeout_s=3600,
    )

    def run(self) -> Steps[None]:
        context, painter, location = self.context, self.robot.painter, self.ports["location"]
        if (distance := math.dist(self.robot.base.stance()[:2], stance_of(context, location)[:2])) > MAX_OFFSET:
            context.facts.forget(Atom("near", (location,)))
            raise Failure("not_there", f"the robot is {distance:.1f} m from {location}")
        lanes = int(self.ports["strokes"]) * lanes_per_stroke(painter.roller)
        try:
            yield from self._paint(Rolling(context, painter, location), lanes)
        except Failure:
            yield from stow(painter)
            raise
        yield from stow(painter)
        context.scene.lanes_painted.pop(location, None)

    def _paint(self, rolling: Rolling, lanes: int) -> Steps[None]:
        painter, building, location = self.robot.painter, self.context.world.building, self.ports["location"]
        if rolling.lanes_done:
            rolling.note_progress()  # a roller that is told to stop runs on for a centimetre or two
        if rolling.lanes_done >= lanes:
            return
        stance = stance_of(self.context, location)
        mapped = survey(building, stance, painter.roller) if building and building.walls else Survey()
        yield from stow(painter)
        wall = yield from park(self.context, self.robot, location)
        layout = lay_out_lanes(wall, mapped, painter.roller)
        yield from wait(painter.unfold())
        while rolling.lanes_done < lanes:
            yield from rolling.roll_lane(layout)
