"""The command line. This module only parses it, so that `--help` needs nothing else."""

import argparse
from collections.abc import Sequence

from saytree.ros.arguments import add_ros_commands

EXIT_STATUS = "exit status: 0 succeeded, 1 failed, rejected or canceled, 2 bad input, 3 refused, asked or unproven"


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    try:
        from saytree.cli.commands import dispatch
    except KeyboardInterrupt:
        return 1
    return dispatch(arguments)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"saytree {version('saytree')}")
        parser.exit()


class _Completion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *given: object, **_: object) -> None:
        from saytree.cli.completion import completion_script

        _namespace, shell, _option = given
        print(completion_script(parser, str(shell)))
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="saytree",
        description="Tell a robot what to do in plain words; it runs a verified behavior tree.",
        epilog=EXIT_STATUS,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.add_argument(
        "--completion", action=_Completion, choices=("bash", "zsh"), help="print a shell's completion script and exit"
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    common = _common_options()

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[common], epilog=EXIT_STATUS)

    run = command("run", "plan, read the plan back, and carry it out")
    plan = command("plan", "print the verified tree as XML")
    check = command("check", "load a tree and verify it")
    for each in (run, plan):
        each.add_argument("instruction", nargs="*", metavar="TEXT", help="what to do, in plain words")
    for each in (run, plan, check):
        each.add_argument("--goal", metavar="FORMULA", help='what must hold at the end, such as "at(soup_can, tray)"')
    run.add_argument("--tree", metavar="FILE.xml", help="run this tree")
    for each in (run, resume := command("resume", "carry on a run that was cut off, stopped or held back")):
        each.add_argument(
            "--say",
            action="append",
            default=[],
            metavar="TEXT",
            help="speak to the plan or job at the start; repeatable",
        )
        each.add_argument(
            "--say-after",
            action="append",
            default=[],
            nargs=2,
            metavar=("FACT", "TEXT"),
            help="speak once FACT holds; repeatable",
        )
    for each in (resume, command("log", "report on a run, finished or not")):
        each.add_argument("folder", metavar="RUN_DIR", help="the folder of the run's journal")
    check.add_argument("tree", nargs="?", metavar="FILE.xml", help="the tree; not needed for --palette")
    check.add_argument("--stub-unknown", action="store_true", help="check only the structure of another project's tree")
    for each in (plan, check):
        each.add_argument("--palette", metavar="FILE", help="write the behaviors as a palette for Groot2")
        each.add_argument("--svg", metavar="FILE", help="draw the tree")
    console = command("console", "serve the operator's web page")
    console.add_argument(
        "--port", type=int, default=8080, metavar="N", help="0 takes a free one (default: %(default)s)"
    )
    console.add_argument(
        "--host", default="127.0.0.1", help="any other than loopback needs a token (default: %(default)s)"
    )
    console.add_argument(
        "--token", help="what a viewer must know (default: SAYTREE_TOKEN, else a new one for a real robot)"
    )
    evaluate = command("eval", "dry-run a file of instructions, and score them")
    evaluate.add_argument("cases", metavar="CASES.jsonl", help="one case a line")
    bim = command("bim", "list a building model's rooms, or write a painting job for some")
    bim.add_argument("ifc", metavar="FILE.ifc", help="IFC2x3 or IFC4, zipped or not")
    bim.add_argument(
        "--room", action="append", default=[], metavar="NAME_OR_GUID", help="a room or a storey to paint; repeatable"
    )
    bim.add_argument("--out", metavar="DIR", help="where to write the job")
    bim.add_argument("--unfurnished", action="store_true", help="plan as if the furniture were not yet in")
    command("fetch", "download and convert the model now, for use offline")
    command("doctor", "show what is installed, reachable and missing")
    add_ros_commands(commands.add_parser("ros", help="start the ROS 2 nodes, or send them an instruction"), common)
    return parser


def _common_options() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument_group("robot and world").add_argument
    add(
        "--robot",
        metavar="centauro|husky|FILE",
        help="a simulated robot, or a real one's file (default: centauro; husky for a job)",
    )
    add(
        "--world",
        metavar="desk|apartment|FILE",
        help="the things and places (default: the job's; else desk, or apartment for the husky)",
    )
    add("--job", metavar="DIR", help="a painting job's folder")
    add("--library", metavar="FILE", help="a YAML file that replaces the stock behaviors")
    add = common.add_argument_group("model").add_argument
    add("--model", default="local", help="local, local:REPO_OR_GGUF or openai:NAME (default: %(default)s)")
    add("--base-url", metavar="URL", help="the server of an openai: model")
    add("--model-timeout", type=float, metavar="S", help="seconds to wait for a reply (default: 60; local 300)")
    add("--planner", choices=("intent", "xml"), default="intent", help="what the model writes (default: %(default)s)")
    add(
        "--vision-model",
        default="local",
        metavar="MODEL",
        help="answers questions about images; named like --model (default: %(default)s)",
    )
    add("--vision-base-url", metavar="URL", help="the server of an openai: vision model")
    add("--always-look", action="store_true", help="confirm every grasp with the vision model too")
    add = common.add_argument_group("running").add_argument
    add("--dry-run", action="store_true", help="contracts only, with no physics")
    add("--seed", type=int, default=0, metavar="N", help="draws the simulated poses (default: %(default)s)")
    add(
        "--fault",
        action="append",
        default=[],
        metavar="miss|slip|moved|blocked|worker",
        help="make it happen once in the simulator; repeatable",
    )
    add("--no-recovery", action="store_true", help="no retries and no replanning")
    add(
        "--pace",
        type=float,
        metavar="N",
        help="simulate at N times real time (default: 5 if watched, 3 in the console, else flat out)",
    )
    add("--run-dir", metavar="DIR", help="where to keep the run's journal (default: among your state files)")
    add("--record", metavar="FILE", help="write a video (.mp4) or GIF of a simulated run beside its tree")
    add("--groot-port", type=int, metavar="N", help="let Groot2 watch the tree on this loopback port")
    add("--groot-force", action="store_true", help="let Groot2 force a node's result on a real robot")
    add("--yes", action="store_true", help="approve the plan, on hardware or if it is unproven")
    add("--json", action="store_true", help="print only the result, as JSON")
    return common
