"""The running tree as lines of text, cut to a window that follows the running node."""

from collections.abc import Iterator
from typing import NamedTuple

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from saytree.cli.text import printable
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import FactCheck
from saytree_tree_engine.nodes.loops import RetryUntilSuccessful
from saytree_tree_engine.status import SKIPPED

_MARKS = {
    Status.RUNNING: ("▶", "bold cyan"),
    Status.SUCCESS: ("✓", "green"),
    Status.FAILURE: ("✗", "red"),
    Status.INVALID: ("·", "dim"),
}


class Row(NamedTuple):
    guide: str
    mark: str
    label: str
    style: str


def visible_rows(root: Behaviour, shown: int) -> list[Row]:
    rows = list(_rows(root, "", ""))
    tip = root.tip()
    focus = next((index for index, (node, _) in enumerate(rows) if node is tip), 0)
    first = max(0, min(focus - shown * 2 // 3, len(rows) - shown))
    return [_line(*row) for row in rows[first : first + shown]]


def tree_view(root: Behaviour, robot_s: float, height: int) -> RenderableType:
    lines = Text("\n", no_wrap=True, overflow="ellipsis").join(
        Text.assemble((row.guide, "dim"), (f"{row.mark} {row.label}", row.style))
        for row in visible_rows(root, max(height - 2, 3))
    )
    title = f"behavior tree at {robot_s:.1f} s"
    return Panel(
        lines, title=title, title_align="left", subtitle="Ctrl-C stops the robot", border_style="dim", expand=False
    )


def _rows(node: Behaviour, guide: str, below: str) -> Iterator[tuple[Behaviour, str]]:
    """Only a running node shows its children."""
    yield node, guide
    if node.status is Status.RUNNING:
        for child in node.children:
            last = child is node.children[-1]
            yield from _rows(child, below + ("└" if last else "├"), below + (" " if last else "│"))


def _line(node: Behaviour, guide: str) -> Row:
    mark, style = ("-", "dim") if isinstance(node, TreeNode) and node.result is SKIPPED else _MARKS[node.status]
    label = node.name
    if isinstance(node, FactCheck):
        # A guard that does not hold yet is the ordinary reason to act, so it is not shown as an error.
        label, style = f"{label}?", "dim" if node.status is Status.FAILURE else style
    elif isinstance(node, RetryUntilSuccessful) and node.status is Status.RUNNING:
        label = f"Retry, attempt {node.rounds + 1} of {node.ports['num_attempts']}: {label}"
    elif node.children and node.status is not Status.RUNNING:
        label += " …"
    elif node.children:
        style = "cyan"
    return Row(guide, mark, printable(label), style)
