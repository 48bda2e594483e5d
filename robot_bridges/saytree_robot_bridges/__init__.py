"""Capabilities over ROS 2."""
