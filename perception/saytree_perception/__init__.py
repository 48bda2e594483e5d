"""Sensor data to facts: which objects are in view, their poses, and whether the gripper holds one."""
