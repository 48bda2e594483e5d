"""The description of the nodes, in the terms of ROS 2's launch."""

from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from saytree.ros.description import describe
from saytree.ros.settings import LAUNCH_ARGUMENTS

PATIENCE_S = "20"
"""Before launch follows Ctrl-C with SIGTERM. The executor first brings the robot to rest."""


def launch_description(*, simulated: bool) -> Any:
    def start(context: Any) -> list[Any]:
        description = describe(context.launch_configurations, simulated=simulated)
        settings = {"additional_env": description.environment, "output": "screen", "sigterm_timeout": PATIENCE_S}
        actions = [LogInfo(msg=f"saytree: {description.summary}")]
        for name, arguments, is_vital in description.nodes:
            on_exit = [Shutdown(reason=f"the {name} has ended")] if is_vital else None
            actions.append(Node(package="saytree", executable=name, arguments=arguments, on_exit=on_exit, **settings))
        if description.rviz:
            actions.append(Node(package="rviz2", executable="rviz2", arguments=description.rviz, **settings))
        return actions

    arguments = [
        DeclareLaunchArgument(name, default_value=str(setting.default), description=setting.description)
        for name, setting in LAUNCH_ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
