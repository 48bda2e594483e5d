"""The ROS 2 face of a mission."""
