"""`plan` and `check`: the commands that give a tree's verdict and move nothing."""

from argparse import Namespace
from dataclasses import asdict, replace

from saytree.cli.terminal import Terminal, exit_status
from saytree.events import Planned
from saytree.mission import Mission
from saytree.options import Options
from saytree_behavior_lib.errors import Refusal
from saytree_tree_engine.verifier import Verdict


def plan_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    with Mission(options, terminal.show) as mission:
        plan = mission.plan(" ".join(arguments.instruction) if arguments.instruction else None, goal=arguments.goal)
        if plan.verdict.status != "proven":
            return _report_verdict(plan.verdict, terminal)
        read_back, xml = mission.read_back(plan), plan.xml.decode()
    terminal.show(Planned(plan, read_back))
    terminal.output(xml, {"status": "succeeded", "message": "", "read_back": read_back, "xml": xml}, verbatim=True)
    return 0


def check_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    with Mission(options) as mission:
        try:
            verdict = mission.plan(goal=arguments.goal, tree=arguments.tree).verdict
        except Refusal as refusal:
            verdict = Verdict("unproven", str(refusal))
    if verdict.status == "proven":
        implies = f", and SUCCESS implies {arguments.goal}" if arguments.goal else ""
        verdict = replace(verdict, reason=f"preconditions hold on every path, retries are bounded{implies}")
    return _report_verdict(verdict, terminal)


def _report_verdict(verdict: Verdict, terminal: Terminal) -> int:
    terminal.output(f"{verdict.status}: {verdict}", asdict(verdict) | {"message": str(verdict)})
    return exit_status(verdict.status)
