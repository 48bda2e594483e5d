"""A laid-out floor as a simulator's building."""

from collections.abc import Iterator

import numpy as np
from shapely import Polygon

from saytree_behavior_lib.building import MAX_WALLS, Building, Outline, Prism
from saytree_behavior_lib.errors import InputError
from saytree_construction.bim.convex import convex_pieces
from saytree_construction.bim.layout import Layout
from saytree_construction.bim.survey import Kind, Solid
from saytree_construction.clearance import polygons

_DETAIL = 0.001
_SMALLEST_AREA = 1e-4
_NEARLY_CONVEX = 0.02
"""Furniture that is nowhere farther than this from its hull is one prism."""


def building_of(layout: Layout) -> Building:
    ceiling = max(room.space.height for room in layout.rooms)
    prisms = [
        Prism(outline=corners(piece), bottom=round(solid.bottom, 3), top=round(min(solid.top, ceiling) + 0.001, 3))
        for solid in layout.floor.solids
        for piece in _pieces(solid, layout)
        if piece.area > _SMALLEST_AREA
    ]
    if len(prisms) > MAX_WALLS:
        limit = f"past the limit of {MAX_WALLS:,}; name one room at a time, or use --unfurnished"
        raise InputError(f"its floor would be {len(prisms):,} solids, {limit}", layout.model_name)
    return Building(start=layout.rooms[0].room.stance, walls=tuple(prisms))


def corners(outline: Polygon) -> Outline:
    return tuple((x, y) for x, y in (np.round(outline.exterior.coords[:-1], 4) + 0.0).tolist())


def _pieces(solid: Solid, layout: Layout) -> Iterator[Polygon]:
    outline = solid.outline
    if solid.kind is not Kind.WALL and outline.buffer(_NEARLY_CONVEX).covers(outline.convex_hull):
        outline = outline.convex_hull
    for part in polygons(outline.intersection(layout.floor.survey.region).simplify(_DETAIL)):
        for piece in convex_pieces(part):
            yield from polygons(piece.simplify(1e-5))
