"""A simulated robot: ros2 launch saytree simulation.launch.py robot:=centauro"""

from launch import LaunchDescription

from saytree.ros.launching import launch_description


def generate_launch_description() -> LaunchDescription:
    return launch_description(simulated=True)
