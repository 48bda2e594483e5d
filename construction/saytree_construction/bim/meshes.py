"""An element's shape as triangles in metres, and its outlines seen from above."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import ifcopenshell.geom
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.poses import Array
from saytree_construction.bim.ifc_file import Element
from saytree_construction.clearance import polygons

GRID = 1e-4
"""Outlines are snapped to this, so that faces which meet in the model meet in the plan."""
_SHEET_THICKNESS = 0.01


@dataclass(frozen=True)
class Mesh:
    triangles: Array
    """Indexed by triangle, corner and axis."""

    @property
    def bottom(self) -> float:
        return float(self.triangles[..., 2].min())

    @property
    def top(self) -> float:
        return float(self.triangles[..., 2].max())

    @property
    def box(self) -> shapely.Polygon:
        (left, near, _), (right, far, _) = self.triangles.min(axis=(0, 1)), self.triangles.max(axis=(0, 1))
        return shapely.box(float(left), float(near), float(right), float(far))

    def moved(self, offset: Array) -> "Mesh":
        return Mesh(self.triangles + offset)

    def footprint(self) -> BaseGeometry:
        return _union(shapely.polygons(self.triangles[..., :2]))

    def shadow(self, low: float, high: float) -> BaseGeometry:
        """All that the shape covers between two heights. A sheet with no thickness is given some."""
        heights = self.triangles[..., 2]
        within = self.triangles[(heights.max(axis=1) > low) & (heights.min(axis=1) < high)]
        if not len(within):
            return shapely.Polygon()
        # A triangle's part between two planes is the hull of its corners there and of its edges' crossings.
        is_between = (within[..., 2:] >= low) & (within[..., 2:] <= high)
        corners = np.where(is_between, within[..., :2], np.nan)
        points = np.concatenate([corners, _crossings(within, low), _crossings(within, high)], axis=1)
        is_real = ~np.isnan(points[..., 0])
        parts = np.asarray(shapely.convex_hull(shapely.multipoints(points[is_real], indices=np.nonzero(is_real)[0])))
        area = _union([*parts, self.section((low + high) / 2)])
        sheets = parts[~shapely.covers(area.buffer(_SHEET_THICKNESS), parts)]
        return _union([area, *shapely.buffer(sheets, _SHEET_THICKNESS / 2, cap_style="flat")])

    def section(self, height: float) -> BaseGeometry:
        """What is solid at one height."""
        crossings = _crossings(self.triangles, height)
        cuts = crossings[~np.isnan(crossings[..., 0])].reshape(-1, 2, 2)
        cells = polygons(shapely.polygonize([shapely.union_all(shapely.linestrings(cuts), grid_size=GRID)]))
        return _union([cell for cell in cells if _is_inside(cell.representative_point(), cuts)])


def meshes_of(file: Any, elements: Sequence[Element]) -> Iterator[tuple[Element, Mesh | None]]:
    """Each element, in any order, with its mesh, or None if it has no body or one that cannot be built."""
    waiting = {element.id(): element for element in elements}
    if shaped := [element for element in elements if element.Representation]:
        # The iterator shares work between elements, but passes over bodies that are filed under an unusual context.
        for shape in ifcopenshell.geom.iterate(_settings(curves=False), file, include=shaped):
            if shape.id in waiting and (mesh := _mesh(shape.geometry)):
                yield waiting.pop(shape.id), mesh
    for element in waiting.values():
        yield element, _mesh(_shape(element, _settings(curves=False)))


def drawn_outline(element: Element) -> tuple[BaseGeometry, float] | None:
    """The area inside an element's plan curves, and their height, for one that has no body."""
    for representation in element.Representation.Representations if element.Representation else ():
        if representation.RepresentationIdentifier not in ("FootPrint", "Annotation"):
            continue
        if (shape := _shape(element, _settings(curves=True), representation)) and len(shape.edges):
            edges = np.reshape(shape.verts, (-1, 3))[np.reshape(shape.edges, (-1, 2))]
            area = shapely.build_area(shapely.union_all(shapely.linestrings(edges[..., :2]), grid_size=GRID))
            if area.area:
                return area, float(edges[..., 2].min())
    return None


def _mesh(shape: Any) -> Mesh | None:
    if shape is None or not len(faces := shape.faces):
        return None
    triangles = np.reshape(shape.verts, (-1, 3))[np.reshape(faces, (-1, 3))]
    return Mesh(triangles) if np.isfinite(triangles).all() else None


def _shape(element: Element, settings: Any, representation: Element = None) -> Any:
    if not element.Representation:
        return None
    try:
        return ifcopenshell.geom.create_shape(settings, element, representation).geometry
    except RuntimeError:
        return None


@cache
def _settings(*, curves: bool) -> Any:
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    settings.set("no-normals", True)
    if curves:
        settings.set("dimensionality", ifcopenshell.ifcopenshell_wrapper.CURVES_SURFACES_AND_SOLIDS)
    return settings


def _crossings(triangles: Array, height: float) -> Array:
    """Where each edge passes through a height, or NaN. A triangle has two crossings or none."""
    start, end = triangles, np.roll(triangles, -1, axis=1)
    crosses = (start[..., 2:] > height) != (end[..., 2:] > height)
    share = (height - start[..., 2:]) / np.where(crosses, end[..., 2:] - start[..., 2:], np.nan)
    return np.asarray(start[..., :2] + share * (end[..., :2] - start[..., :2]))


def _is_inside(point: shapely.Point, cuts: Array) -> bool:
    """By the count of cuts on a ray, which needs no trust in the way that a mesh's faces are wound."""
    start, end = cuts[:, 0], cuts[:, 1]
    level = (start[:, 1] > point.y) != (end[:, 1] > point.y)
    start, end = start[level], end[level]
    x = start[:, 0] + (point.y - start[:, 1]) / (end[:, 1] - start[:, 1]) * (end[:, 0] - start[:, 0])
    return bool(np.count_nonzero(x > point.x) % 2)


def _union(parts: Any) -> BaseGeometry:
    areas = np.array(parts, dtype=object)[shapely.area(parts) > GRID**2]
    return shapely.MultiPolygon(polygons(shapely.union_all(areas, grid_size=GRID)))
