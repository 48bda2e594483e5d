"""site.yaml: how a job lies in its building, and where the robot must not go."""

import math
from typing import Annotated, Literal

from pydantic import Field

from saytree_behavior_lib.building import Zones
from saytree_behavior_lib.documents import Schema, by_name


class MapTransform(Schema):
    """Turn a point of the building by `yaw` about the vertical, then add `x`, `y` and `z`. Metres and radians."""

    x: float
    y: float
    z: float = 0.0
    yaw: float = 0.0

    def apply(self, x: float, y: float, z: float = 0.0) -> tuple[float, float, float]:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return cos * x - sin * y + self.x, sin * x + cos * y + self.y, z + self.z


class SiteFile(Schema):
    version: Literal["1"] = "1"
    model: str = ""
    """The name of the IFC file that the job came from."""
    spaces: Annotated[dict[str, str], by_name(10_000, distinct=False)] = Field(default_factory=dict)
    """The GUID of each room's space in that file."""
    building_to_map: MapTransform | None = None
    no_go: Zones = Field(default_factory=dict)
