"""What a robot may know of shapes and places before it looks. Metres, kilograms and radians."""

import math
from functools import cached_property, reduce
from itertools import product
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from saytree_behavior_lib.documents import BadValue, Schema
from saytree_behavior_lib.poses import Array, Pose, Stance

BOARD = 0.03
"""The thickness of a surface's top and legs."""
WALL = 0.01
"""The thickness of a surface's rim."""

Length = Annotated[float, Field(ge=0.005, le=10)]
Coordinate = Annotated[float, Field(ge=-1000, le=1000)]
Channel = Annotated[int, Field(ge=0, le=255)]
Colour = tuple[Channel, Channel, Channel]
Shape = Literal["box", "cylinder"]


class Solid(NamedTuple):
    """A box, or a cylinder along z, placed in its owner's frame."""

    shape: Shape
    centre: Array
    half_size: Array

    def distance(self, points: Array) -> Array:
        """From each point to the surface, negative inside. The last axis of `points` is x, y, z."""
        # Axis by axis, since NumPy is slow to reduce over a short one.
        x, y, z = (np.abs(points[..., axis] - self.centre[axis]) for axis in range(3))
        length, width, height = self.half_size
        sides = (np.hypot(x, y) - width,) if self.shape == "cylinder" else (x - length, y - width)
        excesses = (*sides, z - height)
        outside = np.sqrt(sum(np.maximum(excess, 0) ** 2 for excess in excesses))
        return np.asarray(outside + np.minimum(reduce(np.maximum, excesses), 0))


class Cap(Schema):
    diameter: Length
    height: Length


class Body(Schema):
    """The known model of a movable object. Its frame is at the middle of `size`, with z up when it stands."""

    shape: Shape
    size: tuple[Length, Length, Length]
    """Overall, the cap included."""
    mass: float = Field(ge=0.001, le=100)
    colour: Colour
    cap: Cap | None = None
    fallen: bool = False
    """Whether the simulator starts it on its side. The robot has to see that for itself."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.shape == "cylinder" and self.size[0] != self.size[1]:
            raise BadValue("a cylinder's size is its diameter twice, then its height", "size")
        if self.cap and (self.cap.height >= self.size[2] or self.cap.diameter > min(self.size[:2])):
            raise BadValue("the cap must be narrower and lower than the whole", "cap")
        return self

    @cached_property
    def solids(self) -> tuple[Solid, ...]:
        """The trunk, then the cap if there is one."""
        length, width, height = self.size
        cap_height = self.cap.height if self.cap else 0.0
        trunk = _solid(self.shape, (0, 0, -cap_height / 2), (length, width, height - cap_height))
        if self.cap is None:
            return (trunk,)
        cap_size = (self.cap.diameter, self.cap.diameter, cap_height)
        return trunk, _solid("cylinder", (0, 0, (height - cap_height) / 2), cap_size)

    def half_extent(self, rotation: Array, direction: Array) -> float:
        """How far the object reaches from its middle along a unit vector, when it is turned by `rotation`."""
        x, y, z = np.abs(direction @ rotation) * self.size / 2
        return float((np.hypot(x, y) if self.shape == "cylinder" else x + y) + z)

    def half_height(self, rotation: Array) -> float:
        return self.half_extent(rotation, np.array([0.0, 0.0, 1.0]))

    def radius(self, rotation: Array) -> float:
        """Of the circle that the object covers, seen from above."""
        headings = np.linspace(0, np.pi, 12, endpoint=False)
        return max(self.half_extent(rotation, np.array([np.cos(a), np.sin(a), 0.0])) for a in headings)


class Surface(Schema):
    """A piece of furniture with a level, rectangular top."""

    centre: tuple[Coordinate, Coordinate]
    yaw: float = 0.0
    size: tuple[Annotated[Length, Field(ge=0.1)], Annotated[Length, Field(ge=0.1)]]
    height: Annotated[Length, Field(ge=0.05)]
    rim: float = Field(default=0.0, ge=0, le=1)
    """The height of a wall round the top."""
    stand: Literal["legs", "block"] = "legs"
    colour: Colour = (150, 120, 95)

    @cached_property
    def pose(self) -> Pose:
        """The middle of the top."""
        return Stance(*self.centre, self.yaw).pose.raised(self.height)

    @cached_property
    def solids(self) -> tuple[Solid, ...]:
        """The top, then what carries and surrounds it."""
        (length, width), below = self.size, self.height - BOARD
        level, sides = -BOARD - below / 2, (-0.5, 0.5)
        boxes = [((0.0, 0.0, -BOARD / 2), (length, width, BOARD))]
        if self.stand == "block":
            boxes.append(((0, 0, level), (length - BOARD, width - BOARD, below)))
        else:
            for x, y in product(sides, sides):
                boxes.append(((x * (length - BOARD), y * (width - BOARD), level), (BOARD, BOARD, below)))
        for side in sides if self.rim else ():
            boxes.append(((side * (length - WALL), 0, self.rim / 2), (WALL, width, self.rim)))
            boxes.append(((0, side * (width - WALL), self.rim / 2), (length, WALL, self.rim)))
        return tuple(_solid("box", centre, size) for centre, size in boxes)

    def covers(self, x: float, y: float) -> bool:
        """Whether a point's `inset` is zero or more, at a tenth of the cost."""
        dx, dy, cos, sin = x - self.centre[0], y - self.centre[1], math.cos(self.yaw), math.sin(self.yaw)
        return 2 * abs(dx * cos + dy * sin) <= self.size[0] and 2 * abs(dy * cos - dx * sin) <= self.size[1]

    def inset(self, points: Array) -> Array:
        """How far within the edge each point lies, seen from above; negative outside."""
        return np.asarray((np.array(self.size) / 2 - np.abs(self.pose.to_local(points)[..., :2])).min(axis=-1))

    def nearest_point(self, point: Array) -> Array:
        """The point of the top that is closest to `point`."""
        half = np.array([*self.size, 0.0]) / 2
        return self.pose.shifted(np.clip(self.pose.to_local(point), -half, half)).position


class Site(Schema):
    """A place on the robot's map: a surface, or a ring round the spot from which an object was picked up."""

    surface: Surface | None = None
    beside: tuple[Length, Length] | None = None
    """The least and the greatest distance from that spot."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.surface is None) == (self.beside is None):
            raise ValueError("give either surface or beside")
        if self.beside and self.beside[1] - self.beside[0] < 0.1:
            raise BadValue("the second distance must exceed the first by 0.1 m or more", "beside")
        return self


def _solid(shape: Shape, centre: tuple[float, float, float], size: tuple[float, float, float]) -> Solid:
    return Solid(shape, np.array(centre, dtype=float), np.array(size) / 2)
