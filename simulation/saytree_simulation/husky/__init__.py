"""A Husky with a UR5 and a paint roller, in a building."""
