"""The geometry of no-go zones. Shapely is slow to import, and is imported only once there is a zone."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from saytree_behavior_lib.building import WALL_STANDOFF, Outline
from saytree_behavior_lib.errors import Refusal
from saytree_construction.rooms import Location

if TYPE_CHECKING:
    from shapely import Polygon

MARGIN_M = 0.5


def drawn(corners: str) -> Outline:
    """From `x y, x y, x y` in the map frame."""
    with suppress(ValueError):
        shape = TypeAdapter[Outline](Outline, config={"allow_inf_nan": False})
        outline = shape.validate_python([corner.split() for corner in corners.split(",")])
        if _polygon(outline).is_valid:
            return outline
    raise Refusal("A no-go zone needs three or more corners round some area, and edges that do not cross.")


def around(locations: Sequence[Location]) -> Outline:
    """The floor where the robot would stand for these locations, up to their walls."""
    from shapely import MultiPoint, get_coordinates

    stances = [location.stance for location in locations]
    points = [(x + d * math.cos(turn), y + d * math.sin(turn)) for x, y, turn in stances for d in (0, WALL_STANDOFF)]
    zone = MultiPoint(points).convex_hull.buffer(MARGIN_M, quad_segs=2)
    return tuple((round(x, 3), round(y, 3)) for x, y in get_coordinates(zone)[:-1].tolist())


def distance_to(outline: Outline, point: Sequence[float]) -> float:
    """Zero inside it."""
    from shapely import Point

    return _polygon(outline).distance(Point(point))


@lru_cache(maxsize=1_024)
def _polygon(outline: Outline) -> "Polygon":
    from shapely import Polygon

    return Polygon(outline)
