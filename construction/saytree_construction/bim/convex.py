"""Splitting an outline into convex pieces, since a physics engine would seal a doorway with a concave one's hull."""

from collections import defaultdict
from itertools import pairwise

import shapely
from shapely import Polygon

_AREA_TOLERANCE = 1e-7


def convex_pieces(outline: Polygon) -> list[Polygon]:
    """Hertel and Mehlhorn's way: triangulate, then drop each diagonal that convexity does not need."""
    if _is_convex(outline):
        return [outline]
    pieces = dict(enumerate(shapely.get_parts(shapely.constrained_delaunay_triangles(outline))))
    sides = defaultdict(list)
    for index, triangle in pieces.items():
        for side in pairwise(triangle.exterior.coords):
            sides[tuple(sorted(side))].append(index)
    merged_into: dict[int, int] = {}

    def holder(index: int) -> int:
        while index in merged_into:
            index = merged_into[index]
        return index

    diagonals = [side for side, owners in sides.items() if len(owners) == 2]
    for side in sorted(diagonals, key=lambda side: -shapely.LineString(side).length):
        first, second = map(holder, sides[side])
        if first != second and _is_convex(both := pieces[first].union(pieces[second])):
            pieces[first], merged_into[second] = both, first
            del pieces[second]
    return list(pieces.values())


def _is_convex(outline: Polygon) -> bool:
    return outline.convex_hull.area - outline.area < _AREA_TOLERANCE
