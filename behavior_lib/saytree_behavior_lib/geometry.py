"""What a robot may know of shapes and places before it looks."""

from saytree_behavior_lib.documents import Schema


class Body(Schema):
    """The known model of a movable object."""


class Site(Schema):
    """A place on the robot's map."""
