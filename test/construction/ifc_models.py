"""Small building models for tests. Outlines are in metres, in a frame that may be turned and far from the origin."""

import math

import ifcopenshell
import ifcopenshell.api.aggregate
import ifcopenshell.api.context
import ifcopenshell.api.feature
import ifcopenshell.api.geometry
import ifcopenshell.api.pset
import ifcopenshell.api.root
import ifcopenshell.api.spatial
import ifcopenshell.api.unit
import ifcopenshell.util.unit
import numpy as np
from ifcopenshell import api
from shapely import affinity


class Storey:
    def __init__(self, *, unit="metre", turn=0.0, origin=(0.0, 0.0, 0.0), schema="IFC4"):
        self.file = file = ifcopenshell.file(schema=schema)
        if schema == "IFC2X3":
            person, firm = file.createIfcPerson(), file.createIfcOrganization(Name="firm")
            file.createIfcPersonAndOrganization(person, firm)
            file.createIfcApplication(firm, "1", "tests", "tests")
        api.root.create_entity(file, "IfcProject", name="project")
        if unit == "foot":
            length = api.unit.add_conversion_based_unit(file, "foot")
        else:
            length = api.unit.add_si_unit(file, "LENGTHUNIT", "MILLI" if unit == "millimetre" else None)
        api.unit.assign_unit(file, [length])
        self._scale = ifcopenshell.util.unit.calculate_unit_scale(file)
        model = api.context.add_context(file, "Model")
        self._body = api.context.add_context(file, "Model", "Body", "MODEL_VIEW", parent=model)
        self._turn, self._origin = turn, origin
        self.next_storey("Ground")

    def next_storey(self, name):
        """What is added from now on is filed under a new storey."""
        self._storey = self._placed("IfcBuildingStorey", name)
        api.aggregate.assign_object(self.file, [self._storey], self.file.by_type("IfcProject")[0])

    def in_building(self, outline):
        return affinity.translate(affinity.rotate(outline, self._turn, (0, 0), use_radians=True), *self._origin[:2])

    def add(self, ifc_class, outline, bottom=0.0, top=2.6, name=None):
        element = self._placed(ifc_class, name, z=bottom)
        outer, *inner = (self._polyline(ring) for ring in (outline.exterior, *outline.interiors))
        profile = (
            self.file.createIfcArbitraryProfileDefWithVoids("AREA", None, outer, inner)
            if inner
            else self.file.createIfcArbitraryClosedProfileDef("AREA", None, outer)
        )
        body = api.geometry.add_profile_representation(self.file, self._body, profile, top - bottom)
        api.geometry.assign_representation(self.file, element, body)
        return self._filed(element)

    def room(self, name, outline, long_name=None, bottom=0.0):
        space = self.add("IfcSpace", outline, bottom, bottom + 2.6, name)
        space.LongName = long_name
        return space

    def walls(self, outline, top=2.6):
        """One wall element, 0.2 m thick, all round an outline."""
        return self.add("IfcWall", outline.buffer(0.2, join_style="mitre") - outline, top=top)

    def opening(self, wall, outline, bottom, top, filling=None):
        api.feature.add_feature(self.file, self.add("IfcOpeningElement", outline, bottom, top), wall)
        if filling:
            self.add(filling, outline, bottom, top)

    def marker(self, x, y, heading, z=0.0, **parameters):
        marker = self._filed(self._placed("IfcBuildingElementProxy", "Painting Location:Standard", x, y, z, heading))
        self.describe(marker, **parameters)

    def describe(self, element, **values):
        api.pset.edit_pset(self.file, api.pset.add_pset(self.file, element, "Other"), properties=values)

    def shapeless(self, name):
        return self._filed(self._placed("IfcSpace", name))

    def drawn_room(self, name, outline):
        space = self.shapeless(name)
        plan = self.file.createIfcShapeRepresentation(
            self._body, "FootPrint", "Curve2D", [self._polyline(outline.exterior)]
        )
        api.geometry.assign_representation(self.file, space, plan)

    def save(self, folder):
        self.file.write(folder / "model.ifc")
        return folder / "model.ifc"

    def _polyline(self, ring):
        points = [self.file.createIfcCartesianPoint((x / self._scale, y / self._scale)) for x, y in ring.coords[:-1]]
        return self.file.createIfcPolyline([*points, points[0]])

    def _placed(self, ifc_class, name, x=0.0, y=0.0, z=0.0, heading=0.0):
        element = api.root.create_entity(self.file, ifc_class, name=name)
        pose = _pose(*self._origin, self._turn) @ _pose(x, y, z, heading)
        api.geometry.edit_object_placement(self.file, element, pose)
        return element

    def _filed(self, element):
        if element.is_a("IfcSpace"):
            api.aggregate.assign_object(self.file, [element], self._storey)
        elif element.is_a("IfcElement") and not element.is_a("IfcOpeningElement"):
            api.spatial.assign_container(self.file, [element], self._storey)
        return element


def _pose(x, y, z, heading):
    cos, sin = math.cos(heading), math.sin(heading)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]])
