"""The arguments of `saytree ros`. Imported for `--help`, so it imports nothing of ROS."""

from argparse import ArgumentParser


def add_ros_commands(parser: ArgumentParser, common: ArgumentParser) -> None:
    parser.add_subparsers(dest="ros_command", required=True, metavar="COMMAND")
