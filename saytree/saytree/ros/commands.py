"""Each `saytree ros` command, in the half that has it. Only that half is imported."""

from argparse import Namespace

from saytree.cli.terminal import Terminal
from saytree.options import Options


def run_ros_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    if arguments.ros_command in ("up", "nav2", "teach", "calibrate", "smoke"):
        from saytree.ros.robot_commands import run_robot_command

        return run_robot_command(arguments, options, terminal)
    from saytree.ros.client_commands import run_client_command

    return run_client_command(arguments, terminal)
