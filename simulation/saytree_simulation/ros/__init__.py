"""A simulated robot as a ROS 2 robot. It serves whatever a robot's file names, under those names."""
