"""A real robot, or one in Gazebo: ros2 launch saytree robot.launch.py robot:=FILE.yaml"""

from launch import LaunchDescription

from saytree.ros.launching import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(simulated=False)
