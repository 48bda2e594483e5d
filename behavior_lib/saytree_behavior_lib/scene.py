"""Where the robot believes things are."""


class Scene:
    """Geometric beliefs, shared by the behaviors of one robot."""
