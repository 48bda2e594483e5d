"""`plan` and `check`: the commands that give a tree's verdict and move nothing."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from saytree.cli.terminal import Terminal, exit_status
from saytree.events import Planned
from saytree.groot.documents import for_the_editor
from saytree.groot.exports import is_another_file, write_palette, write_svg
from saytree.loading import load_domain
from saytree.mission import Mission
from saytree.options import Options
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_tree_engine.structure import check_structure
from saytree_tree_engine.tree import Node
from saytree_tree_engine.verifier import Verdict


def plan_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    with Mission(options, terminal.show) as mission:
        plan = mission.plan(" ".join(arguments.instruction) if arguments.instruction else None, goal=arguments.goal)
        library = mission.domain.library
        if arguments.palette:
            write_palette(library, arguments.palette)
        _draw(plan.root, arguments)
        if plan.verdict.status != "proven":
            return _report_verdict(plan.verdict, terminal)
        read_back, xml = mission.read_back(plan), for_the_editor(plan, library).decode()
    terminal.show(Planned(plan, read_back))
    terminal.output(xml, {"status": "succeeded", "message": "", "read_back": read_back, "xml": xml}, verbatim=True)
    return 0


def check_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    if arguments.stub_unknown and arguments.tree and arguments.palette and is_another_file(Path(arguments.palette)):
        return _check_structure(arguments, terminal, Path(arguments.palette))
    if arguments.palette:
        write_palette(load_domain(options).library, arguments.palette)
    if arguments.tree is None:
        if not arguments.palette:
            raise InputError("give a tree to check, or --palette FILE")
        _report({"status": "succeeded", "message": f"wrote {arguments.palette}"}, (), terminal)
        return 0
    if arguments.stub_unknown:
        return _check_structure(arguments, terminal)
    with Mission(options) as mission:
        try:
            plan = mission.plan(goal=arguments.goal, tree=arguments.tree)
        except Refusal as refusal:
            hint = "for another project's tree, --stub-unknown checks the structure"
            return _report_verdict(Verdict("unproven", f"{refusal} ({hint})"), terminal)
    _draw(plan.root, arguments)
    verdict = plan.verdict
    if verdict.status == "proven":
        implies = f", and SUCCESS implies {arguments.goal}" if arguments.goal else ""
        verdict = replace(verdict, reason=f"preconditions hold on every path, retries are bounded{implies}")
    return _report_verdict(verdict, terminal)


def _check_structure(arguments: Namespace, terminal: Terminal, palette: Path | None = None) -> int:
    if arguments.goal:
        raise InputError("--stub-unknown checks only the structure, so it cannot prove a --goal")
    found = check_structure(Path(arguments.tree), palette)
    for root in found.roots[:1]:
        _draw(root, arguments)
    message = f"{found.nodes:,} nodes" if found.roots else f"no tree, and a palette of {found.models} nodes"
    if found.stubbed:
        message += f"; stubbed: {', '.join(found.stubbed)}"
    fields = {"status": "sound", "message": message, "nodes": found.nodes, "stubbed": found.stubbed}
    _report(fields, found.warnings, terminal)
    return 0


def _draw(root: Node, arguments: Namespace) -> None:
    if arguments.svg:
        write_svg(root, arguments.svg)


def _report_verdict(verdict: Verdict, terminal: Terminal) -> int:
    fields = {"status": verdict.status, "reason": verdict.reason, "where": verdict.where, "path": verdict.path}
    _report(fields | {"message": str(verdict)}, verdict.warnings, terminal)
    return exit_status(verdict.status)


def _report(fields: Mapping[str, object], warnings: tuple[str, ...], terminal: Terminal) -> None:
    lines = [f"{fields['status']}: {fields['message']}", *(f"warning: {warning}" for warning in warnings)]
    terminal.output("\n".join(lines), {**fields, "warnings": warnings})
