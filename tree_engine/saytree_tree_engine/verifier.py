"""Explores every outcome of every leaf, to prove a tree or show the shortest path that breaks a rule."""

from collections.abc import Iterator, Set
from dataclasses import replace

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula
from saytree_tree_engine.collector import collector_paused
from saytree_tree_engine.task import Task
from saytree_tree_engine.tree import Node, is_plain, title, walk
from saytree_tree_engine.verifying.plain import PlainSearch
from saytree_tree_engine.verifying.rules import Rules
from saytree_tree_engine.verifying.ticking import TickSearch
from saytree_tree_engine.verifying.verdict import Decided
from saytree_tree_engine.verifying.verdict import Verdict as Verdict

MAX_STATES_VISITED = 1_000_000


@collector_paused()
def verify(root: Node, facts: Facts, goal: Formula | None = None, task: Task | None = None) -> Verdict:
    """Prove that the tree ends, that no behavior starts without its precondition, beside another that occupies the same
    resource or against what `task` rules out, that no script or port fails, and that SUCCESS implies `goal` and is
    possible, given time enough."""
    nodes = list(walk(root))
    rules = Rules(nodes, facts, goal, task or Task(()))
    search = (PlainSearch if all(map(is_plain, nodes)) else TickSearch)(root, rules, MAX_STATES_VISITED)
    try:
        search.check()
    except Decided as decided:
        return replace(decided.verdict, steps=tuple(rules.learnt))
    warnings = () if task else tuple(dict.fromkeys(_dead_branches(root, search.reached)))
    return Verdict("proven", warnings=warnings, steps=tuple(rules.learnt))


def _dead_branches(root: Node, reached: Set[Node]) -> Iterator[str]:
    """A node of a SubTree is dead only if it is in every use of it."""
    alive = {node.where for node in reached}
    for node in walk(root):
        for child in node.children if node in reached else ():
            if child not in reached and (child.where not in alive or child.tree_id == root.tree_id):
                yield f"{child.where}: {title(child)} can never run, from the facts now known"
