"""The `saytree ros` commands that only call a running executor. They import little, so that a stop is soon sent."""

import os
from argparse import Namespace
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saytree.cli.terminal import Terminal, exit_status
from saytree.result import Result
from saytree.ros.interfaces import ensure_own_interfaces
from saytree.ros.settings import DISCOVERY_RANGE
from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.instruction import clean_instruction

if TYPE_CHECKING:
    from saytree.ros.client import ExecutorClient


def run_client_command(arguments: Namespace, terminal: Terminal) -> int:
    if arguments.ros_command == "say":
        return _say(arguments, terminal)
    return terminal.result(_call_executor(arguments, terminal))


def _executor(arguments: Namespace, terminal: Terminal) -> "closing[ExecutorClient]":
    ensure_own_interfaces(terminal.note)
    os.environ.setdefault(DISCOVERY_RANGE, "LOCALHOST")
    from saytree.ros.client import ExecutorClient

    return closing(ExecutorClient(arguments.namespace, arguments.wait))


def _say(arguments: Namespace, terminal: Terminal) -> int:
    words = clean_instruction(" ".join(arguments.text))
    with _executor(arguments, terminal) as client:
        reply = client.say(words, arguments.timeout)
    terminal.output("\n".join([reply.message, *reply.diff]), asdict(reply))
    return exit_status(reply.status)


def _call_executor(arguments: Namespace, terminal: Terminal) -> Result:
    command = arguments.ros_command
    fields = _goal_fields(arguments) if command == "send" else {}

    def show(feedback: Any) -> None:
        news = filter(None, [feedback.said and f"> {feedback.said}", feedback.event])
        if not arguments.json and (lines := [*news, *feedback.diff, *feedback.read_back]):
            terminal.note("\n".join(lines))

    def approve(feedback: Any) -> bool:
        return arguments.yes or terminal.ask_approval(tuple(feedback.read_back))

    with _executor(arguments, terminal) as client:
        if command == "send":
            return client.send(fields, show, approve)
        return client.answer(arguments.plan_id, True) if command == "approve" else client.trigger(command)


def _goal_fields(arguments: Namespace) -> dict[str, Any]:
    if [bool(arguments.instruction), bool(arguments.goal or arguments.tree), arguments.start_job].count(True) != 1:
        raise InputError("give an instruction, or else --goal, --tree or both, or else --start-job")
    if arguments.dry_run or arguments.robot or arguments.world or arguments.library or arguments.job or arguments.fault:
        raise InputError("the executor's robot, world and way of running are set by `saytree ros up`, and not here")
    tree = _tree_text(Path(arguments.tree)) if arguments.tree else ""
    words = clean_instruction(" ".join(arguments.instruction)) if arguments.instruction else ""
    return {"instruction": words, "goal": arguments.goal or "", "tree": tree, "job": arguments.start_job}


def _tree_text(path: Path) -> str:
    """With the files that it includes."""
    from saytree_behavior_lib.documents import read_bytes
    from saytree_tree_engine.document import Document

    try:
        return Document(read_bytes(path), path).bundled().decode()
    except UnicodeDecodeError as error:
        raise InputError("a tree that is sent over ROS must be UTF-8", str(path)) from error
