"""A building model, and the spaces in it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import ifcopenshell.util.element
import ifcopenshell.util.placement
import ifcopenshell.util.unit
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import fold
from saytree_behavior_lib.poses import Array
from saytree_construction.bim.ifc_file import Element, labels, malformed_as_input_error, open_ifc, properties, text_of
from saytree_construction.bim.meshes import Mesh, drawn_outline, meshes_of

Progress = Callable[[str, float | None], None]
"""Told of an activity, and the share of it that is done."""

USUAL_HEIGHT = 2.6
_NO_GO = re.compile(r"(?<![a-z])(no[\W_]*go|keep[\W_]*out|exclusion(?=[\W_]*(zone|area)))(?!(?!zone|area)[a-z])")


@dataclass(frozen=True)
class Space:
    guid: str
    name: str
    long_name: str
    storey: str | None
    footprint: BaseGeometry
    """In metres, in the building's frame. Empty if the space has no geometry."""
    floor: float
    height: float
    is_outdoors: bool
    is_no_go: bool

    @property
    def title(self) -> str:
        return " ".join(dict.fromkeys(filter(None, (self.long_name, self.name)))) or self.guid

    @property
    def area(self) -> float | None:
        return None if self.footprint.is_empty else self.footprint.area


class Model:
    def __init__(self, path: Path, progress: Progress = lambda activity, share: None) -> None:
        self.path = path
        self.progress = progress
        progress("Reading the model", None)
        with malformed_as_input_error(path):
            self.file = open_ifc(path)
            self._metres_per_unit = ifcopenshell.util.unit.calculate_unit_scale(self.file)
            spaces = self.meshes("Measuring rooms", self.file.by_type("IfcSpace"))
            self.spaces = [_space(element, mesh) for element, mesh in sorted(spaces, key=lambda pair: pair[0].id())]

    def meshes(self, activity: str, elements: Sequence[Element]) -> Iterator[tuple[Element, Mesh | None]]:
        """The share done is told only where there are enough elements to keep a person waiting."""
        self.progress(activity, None)
        for index, pair in enumerate(meshes_of(self.file, elements)):
            if len(elements) > 500:
                self.progress(activity, index / len(elements))
            yield pair

    def choose(self, words: Sequence[str]) -> tuple[list[Space], list[Space]]:
        """The spaces that the words name, and those on the storeys that they name."""
        storeys = {fold(word) for word in words if not self._called(word)}
        on_storeys = [space for space in self.spaces if space.storey and fold(space.storey) in storeys]
        found = {fold(space.storey or "") for space in on_storeys}
        named = [self.find(word) for word in words if fold(word) not in found]
        return list({space.guid: space for space in named}.values()), on_storeys

    def find(self, word: str) -> Space:
        """The one space with this GUID, name or long name, or both names in either order."""
        if not (matches := self._called(word)):
            names = (name for space in self.spaces for name in (space.storey, space.name, space.long_name) if name)
            raise InputError(unknown("room or storey", word, dict.fromkeys(names)), str(self.path))
        if len(matches) > 1:
            choices = "".join(f"\n  {space.guid}  {space.title} ({space.storey or 'no storey'})" for space in matches)
            raise InputError(f"{len(matches)} rooms are called {word!r}; give one's GUID:{choices}", str(self.path))
        return matches[0]

    def _called(self, word: str) -> list[Space]:
        matches = [space for space in self.spaces if word.strip() == space.guid]
        for names in (
            lambda space: [space.name],
            lambda space: [space.long_name, space.title, f"{space.name} {space.long_name}"],
        ):
            matches = matches or [space for space in self.spaces if fold(word) in map(fold, names(space))]
        return matches if word.strip() else []

    def placement(self, element: Element) -> Array:
        """An element's 4 x 4 pose in the building's frame, in metres."""
        pose = np.array(ifcopenshell.util.placement.get_local_placement(element.ObjectPlacement))
        pose[:3, 3] *= self._metres_per_unit
        return pose


def is_no_go(element: Element) -> bool:
    return any(_NO_GO.search(label.lower()) for label in labels(element))


def storey_of(element: Element) -> str | None:
    return text_of(ifcopenshell.util.element.get_parent(element, "IfcBuildingStorey"), "Name") or None


def _space(element: Element, mesh: Mesh | None) -> Space:
    if mesh:
        footprint, floor, height = mesh.footprint(), mesh.bottom, mesh.top - mesh.bottom
    else:
        footprint, floor, height = *(drawn_outline(element) or (shapely.Polygon(), 0.0)), 0.0
    kinds = (text_of(element, "InteriorOrExteriorSpace"), text_of(element, "PredefinedType"))
    return Space(
        guid=text_of(element, "GlobalId"),
        name=text_of(element, "Name"),
        long_name=text_of(element, "LongName"),
        storey=storey_of(element),
        footprint=footprint,
        floor=floor,
        height=height if height > 0.01 else USUAL_HEIGHT,
        is_outdoors="EXTERNAL" in kinds or properties(element).get("isexternal") is True,
        is_no_go=is_no_go(element),
    )
