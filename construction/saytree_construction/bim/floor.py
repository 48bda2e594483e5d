"""Where on a surveyed floor the robot can stand and drive."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.building import TURNING_RADIUS, StanceTuple
from saytree_behavior_lib.poses import Array
from saytree_construction.bim.survey import Kind, Solid, Survey
from saytree_construction.clearance import PAINT_BOTTOM, PASSAGE_WIDTH, polygons

STANDING_ROOM = TURNING_RADIUS + 0.03
DRIVING_ROOM = PASSAGE_WIDTH / 2 + 0.03
ARM_CLEARANCE = 0.05
_THICKEST_WALL = 0.7
_DOOR_FRAME = 0.1
_CRACK = 0.02


class Floor:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        # Closing the gaps between spaces puts floor in the doorways. Elsewhere walls stand in those gaps.
        self.ground = closed(survey.indoors, _THICKEST_WALL).intersection(survey.region)
        self._sealed_ground = self.ground.buffer(_CRACK)
        shapely.prepare(self._sealed_ground)
        self.solids = [solid for solid in survey.solids if not self._is_passage(solid)]
        """What is in the way. A door that the robot cannot use stays shut."""
        self.blocked = outline_of(self.solids)
        self.fittings = outline_of(
            solid for solid in self.solids if solid.kind is Kind.OBSTACLE and solid.top > PAINT_BOTTOM - ARM_CLEARANCE
        )
        """What is high enough for the arm to meet, walls aside."""
        zones = [*survey.no_go, *(("opening in the floor", hole) for hole in self._holes())]
        self.no_go = _named([(name, part) for name, zone in zones for part in polygons(zone & survey.region)])
        self.forbidden = shapely.union_all(list(self.no_go.values()))
        free = self.ground - self.blocked - self.forbidden
        self.standable = free.buffer(-STANDING_ROOM)
        self._drivable = polygons(free.buffer(-DRIVING_ROOM, quad_segs=4))
        shapely.prepare([self.fittings, self.blocked, self.forbidden])

    def standing_room(self, room: BaseGeometry) -> BaseGeometry:
        return room & self.standable

    def drivable_through(self, rooms: Sequence[BaseGeometry], wanted: Sequence[BaseGeometry] = ()) -> Polygon | None:
        """The connected stretch of floor with standing room in each of `rooms`, and the most in those `wanted`."""
        spots = [*map(self.standing_room, rooms)]
        shared = [part for part in self._drivable if all(part.intersection(spot).area for spot in spots)]
        most = shapely.union_all([*map(self.standing_room, wanted)])
        return max(shared, key=lambda part: part.intersection(most).area, default=None)

    def middle(self, room: BaseGeometry, drivable: Polygon) -> StanceTuple:
        """The room's centre, or the most open spot if something is near the centre."""
        spots = shapely.MultiPolygon(polygons(self.standing_room(room) & drivable))
        point = room.centroid
        if not spots.buffer(-0.2).contains(point):
            point = shapely.Point(shapely.maximum_inscribed_circle(spots, 0.005).coords[0])
        return round(point.x, 3), round(point.y, 3), 0.0

    def _is_passage(self, solid: Solid) -> bool:
        """Whether it is a door that is wide enough, with floor on both sides."""
        if solid.kind is not Kind.DOOR or np.hypot(*axes(solid.outline)[0]) - _DOOR_FRAME < 2 * DRIVING_ROOM:
            return False
        return self._sealed_ground.covers(solid.outline.centroid.buffer(_THICKEST_WALL / 2 + 0.1))

    def _holes(self) -> list[Polygon]:
        """Stairwells and shafts, in the rooms for which the model has a floor at all."""
        slabs = shapely.union_all(self.survey.slabs)
        rooms = [self.survey.footprint(space) for space in self.survey.spaces]
        floored = shapely.union_all([room for room in rooms if (room & slabs).area > room.area / 4])
        bare = floored - slabs - self.blocked
        return polygons(bare.buffer(-0.1, join_style="mitre").buffer(0.1, join_style="mitre"))


def outline_of(solids: Iterable[Solid]) -> BaseGeometry:
    return closed(shapely.union_all([solid.outline for solid in solids]), _CRACK)


def closed(area: BaseGeometry, gap: float) -> BaseGeometry:
    """The area, with the gaps narrower than `gap` filled in."""
    return area.buffer(gap / 2, join_style="mitre").buffer(-gap / 2, join_style="mitre").union(area)


def axes(area: BaseGeometry) -> list[Array]:
    """The long and the short side of the smallest rectangle round an area, as vectors."""
    first, second, third = shapely.get_coordinates(shapely.oriented_envelope(area))[:3]
    return sorted((second - first, third - second), key=lambda side: -np.hypot(*side))


def _named(zones: Sequence[tuple[str, Polygon]]) -> dict[str, Polygon]:
    named: dict[str, Polygon] = {}
    for name, zone in zones:
        unique = next(key for n in range(1, len(zones) + 1) if (key := f"{name} {n}" if n > 1 else name) not in named)
        named[unique] = polygons(Polygon(zone.exterior).simplify(0.005))[0]
    return named
