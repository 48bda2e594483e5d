"""What a model has on one floor: walls, openings, obstacles, no-go zones and markers, in the map frame."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import ifcopenshell.util.element
import numpy as np
import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.building import StanceTuple
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_construction.bim.ifc_file import Element, labels, properties, squeezed, text_of
from saytree_construction.bim.meshes import Mesh, drawn_outline
from saytree_construction.bim.model import Model, Space, is_no_go, storey_of
from saytree_construction.clearance import PAINT_BOTTOM, PAINT_TOP, ROBOT_HEIGHT
from saytree_construction.rooms import OVERHEAD
from saytree_construction.site import MapTransform

SAME_FLOOR = 0.15
"""Spaces whose floors differ by less than this are level with each other."""
MAX_SPAN = 300.0
_NEAR_ORIGIN = 200.0
_FLOOR_BUILD_UP = 0.2
"""A space may begin at the bare slab, so slabs, finishes and walls lower than this are floor."""
_RUG_HEIGHT = 0.04
_STOREYS_APART = 8.0
_WALLS = ("IfcWall", "IfcColumn", "IfcChimney", "IfcCovering")
_FLOORS = ("IfcSlab", "IfcCovering", "IfcFooting")
_NOT_SOLID = ("IfcFeatureElement", "IfcVirtualElement", "IfcSpatialStructureElement", "IfcGrid", "IfcPort")


class Kind(Enum):
    WALL = auto()
    DOOR = auto()
    WINDOW = auto()
    OBSTACLE = auto()


@dataclass(frozen=True)
class Solid:
    kind: Kind
    outline: BaseGeometry
    """All that it covers up to the robot's height."""
    bottom: float
    top: float
    mesh: Mesh

    @cached_property
    def sections(self) -> list[BaseGeometry]:
        """What is solid at several of the heights that the roller passes."""
        return [self.mesh.section(height) for height in np.linspace(PAINT_BOTTOM + 0.013, PAINT_TOP - 0.013, 7)]


@dataclass(frozen=True)
class Marker:
    """A painting location that someone placed in the model."""

    name: str
    stance: StanceTuple
    height: float
    properties: dict[str, Any]


@dataclass
class Survey:
    to_map: MapTransform
    region: BaseGeometry
    spaces: list[Space]
    """The indoor spaces on this floor."""
    solids: list[Solid] = field(default_factory=list)
    slabs: list[BaseGeometry] = field(default_factory=list)
    no_go: list[tuple[str, BaseGeometry]] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    def footprint(self, space: Space) -> BaseGeometry:
        return translate(space.footprint, self.to_map.x, self.to_map.y)

    @cached_property
    def indoors(self) -> BaseGeometry:
        return shapely.union_all([self.footprint(space) for space in self.spaces])

    def of_kind(self, *kinds: Kind, touching: BaseGeometry | None = None) -> list[Solid]:
        indices = range(len(self.solids)) if touching is None else sorted(self._index.query(touching, "intersects"))
        return [self.solids[index] for index in indices if self.solids[index].kind in kinds]

    @cached_property
    def _index(self) -> shapely.STRtree:
        return shapely.STRtree([solid.outline for solid in self.solids])


def survey(model: Model, rooms: Sequence[Space], margin: float, *, with_furniture: bool) -> Survey:
    """Everything within `margin` of the rooms; of the whole floor, if there are several rooms."""
    level = max(room.floor for room in rooms)
    spaces = [
        space
        for space in model.spaces
        if space.area and abs(space.floor - level) < SAME_FLOOR and not (space.is_outdoors or space.is_no_go)
    ]
    storeys = {None, *(space.storey for space in spaces)}
    for space in model.spaces:
        if space.is_no_go and space.area is None and space.storey in storeys:
            raise _shapeless_zone(space.title)
    # Jobs for the rooms of one floor share a map frame. Survey coordinates are too large for a robot's 32-bit floats.
    corner = shapely.total_bounds([space.footprint for space in spaces])[:2]
    x, y = (0.0, 0.0) if np.abs(corner).max() < _NEAR_ORIGIN else (float(-math.floor(value)) for value in corner)
    left, near, right, far = shapely.total_bounds([space.footprint for space in (spaces if rooms[1:] else rooms)])
    if max(right - left, far - near) > MAX_SPAN:
        span = f"{right - left:,.0f} x {far - near:,.0f} m"
        raise InputError(f"the job spans {span}, past the limit of {MAX_SPAN:g} m; is its unit right?", str(model.path))
    region = shapely.box(left + x - margin, near + y - margin, right + x + margin, far + y + margin)
    found = Survey(MapTransform(x=x, y=y, z=round(-level, 4) + 0.0), region, spaces)
    found.no_go += [
        (space.title, found.footprint(space))
        for space in model.spaces
        if space.is_no_go and space.floor < level + ROBOT_HEIGHT and space.floor + space.height > level + SAME_FLOOR
    ]
    _add_elements(found, model, storeys, with_furniture)
    return found


def _add_elements(found: Survey, model: Model, storeys: Set[str | None], with_furniture: bool) -> None:
    offset, zones, solids = np.array(found.to_map.apply(0, 0)), [], []
    for element in model.file.by_type("IfcProduct"):
        if _is_any(element, _NOT_SOLID):
            continue
        is_fabric = _is_any(element, ("IfcWall", "IfcColumn", "IfcDoor", "IfcWindow"))
        if not is_fabric and any("paintinglocation" in squeezed(label) for label in labels(element)):
            pose = model.placement(element)
            x, y, z = (pose[:3, 3] + offset).tolist()
            stance = (x, y, math.atan2(pose[1, 0], pose[0, 0]))
            # A space may be drawn up to the next floor, on which that floor's markers stand.
            if z < OVERHEAD or storey_of(element) in storeys:
                found.markers.append(Marker(_name(element), stance, z, properties(element)))
        elif not is_fabric and is_no_go(element):
            zones.append(element)
        elif element.is_a("IfcElement") and (with_furniture or not element.is_a("IfcFurnishingElement")):
            solids.append(element)
    for element, mesh in model.meshes("Reading walls and furniture", zones):
        _add_zone(found, element, mesh, storeys)
    nearby = [element for element in solids if not _is_on_another_floor(model, element, -found.to_map.z)]
    for element, mesh in model.meshes("Reading walls and furniture", nearby):
        if mesh:
            _add_solid(found, element, mesh.moved(offset))
        elif element.Representation and any(
            shape.RepresentationIdentifier == "Body" for shape in element.Representation.Representations
        ):
            found.unreadable.append(_name(element))
    # The same model must give the same files, in whatever order its shapes were built.
    found.solids.sort(key=lambda solid: (solid.outline.bounds, solid.bottom, solid.top))


def _add_zone(found: Survey, element: Element, mesh: Mesh | None, storeys: Set[str | None]) -> None:
    name = _name(element)
    if mesh:
        outline, bottom, top = mesh.footprint(), mesh.bottom, mesh.top
    elif drawn := drawn_outline(element):
        outline, bottom, top = *drawn, drawn[1]
    elif storey_of(element) in storeys:
        raise _shapeless_zone(name)
    else:
        return
    # A zone drawn flat lies on this floor; a tall one that only reaches up to it belongs to the floor below.
    lowest_top = -SAME_FLOOR if top - bottom < 1 else SAME_FLOOR
    if bottom + found.to_map.z < ROBOT_HEIGHT and top + found.to_map.z > lowest_top:
        found.no_go.append((name, translate(outline, found.to_map.x, found.to_map.y)))


def _shapeless_zone(name: str) -> Refusal:
    return Refusal(
        f"the no-go zone {name!r} has no usable shape, so the robot could not keep out of it; draw or rename it"
    )


def _add_solid(found: Survey, element: Element, mesh: Mesh) -> None:
    if mesh.bottom >= ROBOT_HEIGHT or mesh.top < -SAME_FLOOR or not found.region.intersects(mesh.box):
        return
    kind, is_floor = _kind(element), _is_any(element, _FLOORS)
    low = _FLOOR_BUILD_UP if is_floor or kind is Kind.WALL else _RUG_HEIGHT
    if is_floor and mesh.top <= low:
        found.slabs.append(mesh.footprint())
    elif mesh.top > low and not (outline := mesh.shadow(low, ROBOT_HEIGHT)).is_empty:
        found.solids.append(Solid(kind, outline, max(mesh.bottom, 0.0), mesh.top, mesh))


def _kind(element: Element) -> Kind:
    whole = ifcopenshell.util.element.get_aggregate(element)
    for candidate in filter(None, (element, whole)):
        if candidate.is_a("IfcDoor"):
            return Kind.DOOR
        if _is_any(candidate, ("IfcWindow", "IfcCurtainWall")):
            return Kind.WINDOW
        if _is_any(candidate, _WALLS):
            return Kind.WALL
    return Kind.OBSTACLE


def _is_on_another_floor(model: Model, element: Element, level: float) -> bool:
    """Shapes are slow to build, so fittings that are filed under a distant storey are passed over."""
    if not _is_any(element, ("IfcFurnishingElement", "IfcDoor", "IfcWindow", "IfcFlowTerminal", "IfcFlowFitting")):
        return False
    storey = ifcopenshell.util.element.get_container(element, ifc_class="IfcBuildingStorey")
    placed = (storey, element)
    return bool(storey) and all(abs(model.placement(one)[2, 3] - level) > _STOREYS_APART for one in placed)


def _name(element: Element) -> str:
    return text_of(element, "Name") or str(element.is_a())


def _is_any(element: Element, classes: Sequence[str]) -> bool:
    return any(element.is_a(name) for name in classes)
