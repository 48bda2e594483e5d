"""The fixed parts of a building, as a robot's map gives them. Metres and radians, in the map frame."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from saytree_behavior_lib.documents import BadValue, Items, Schema, by_name

WALL_STANDOFF = 1.0
"""From the middle of the base to the wall that it faces at a painting location."""
PATCH_WIDTH = 0.9
"""The width of wall that is painted from one location."""
TURNING_RADIUS = 0.75
"""The free circle in which the base turns on the spot."""
MAX_STROKES = 20
MAX_WALLS = 20_000

Outline = Annotated[Items[tuple[float, float]], Field(min_length=3, max_length=1_000)]
Zones = Annotated[dict[str, Outline], by_name(10_000, distinct=False)]
StanceTuple = tuple[float, float, float]
"""x, y and heading."""


class Prism(Schema):
    """A piece of wall, or anything else solid, with a convex outline."""

    outline: Outline
    bottom: float = 0.0
    top: float = 2.6

    @model_validator(mode="after")
    def _upright(self) -> Self:
        if self.top <= self.bottom:
            raise BadValue("the top must be above the bottom", "top")
        return self


class Building(Schema):
    start: StanceTuple
    """Where a simulated robot begins."""
    walls: Items[Prism] = Field(max_length=MAX_WALLS)
    no_go: Zones = Field(default_factory=dict)
    """Areas that the robot must stay out of, by name."""
