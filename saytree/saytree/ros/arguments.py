"""The arguments of `saytree ros`. Imported for `--help`, so it imports nothing of ROS."""

from argparse import ArgumentParser


def add_ros_commands(parser: ArgumentParser, common: ArgumentParser) -> None:
    commands = parser.add_subparsers(dest="ros_command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[common])

    up = command("up", "start the nodes, as the launch files do")
    up.add_argument("--nodes", choices=("all", "executor", "planner"), default="all", help="which to start here")
    up.add_argument("--discovery", choices=("localhost", "subnet"), default="", help="how far DDS looks")
    up.add_argument("--use-sim-time", action="store_true", help="follow /clock, as with Gazebo")

    send = command("send", "send the executor a goal, and follow it")
    send.add_argument("instruction", nargs="*", metavar="TEXT", help="what to do, in plain words")
    send.add_argument("--goal", metavar="FORMULA", help="what must hold at the end")
    send.add_argument("--tree", metavar="FILE.xml", help="run this tree")
    send.add_argument("--start-job", action="store_true", help="carry out the job that the executor was started with")
    approve = command("approve", "approve the plan that is waiting")
    approve.add_argument("plan_id", metavar="PLAN_ID", help="as the feedback and the executor's log give it")
    say = command("say", "speak to the goal or job that is running: add to it, change it, or stop it")
    say.add_argument("text", nargs="+", metavar="TEXT", help="what to say, in plain words")
    say.add_argument("--timeout", type=float, default=30, metavar="S", help="to wait for the reply (default: 30)")
    clients = [send, say, approve, command("pause", "bring the robot to rest until it is resumed")]
    clients.append(command("resume", "go on after a pause, or allow motion again after an emergency stop"))
    clients.append(command("stop", "bring the robot to rest and end its goal"))
    for each in (up, *clients):
        each.add_argument("--namespace", default="", metavar="NAME", help="the namespace of saytree's nodes")
    for each in clients:
        wait = 60 if each is send else 10  # a goal may be sent while the nodes are still starting
        each.add_argument(
            "--wait", type=float, default=wait, metavar="S", help=f"to find the executor (default: {wait})"
        )

    nav2 = command("nav2", "bring Nav2 up: start it, load a map, set the initial pose and clear the costmaps")
    nav2.add_argument("--start", action="store_true", help="start its lifecycle nodes, if they do not start themselves")
    nav2.add_argument("--map", metavar="FILE.yaml", help="a map, by its path on the map server's machine")
    nav2.add_argument("--pose", type=float, nargs=3, metavar=("X", "Y", "YAW"), help="where the robot stands")
    nav2.add_argument("--wait", type=float, default=60, metavar="S", help="for all of it (default: 60)")
    teach = command("teach", "add where the robot stands to the file given as --world")
    teach.add_argument("name", metavar="NAME", help="of the place or location")
    teach.add_argument(
        "--surface",
        type=float,
        nargs=3,
        metavar=("DEPTH", "WIDTH", "HEIGHT"),
        help="instead, add a table of this size in metres, whose edge is 0.15 m in front of the robot",
    )
    command("calibrate", "measure the thresholds that tell a held object from an empty gripper")
    command("smoke", "move each part of the robot once, slowly, asking before each step")
