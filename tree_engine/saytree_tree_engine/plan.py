"""A tree together with its verdict. Nothing else can be run."""

from dataclasses import dataclass
from pathlib import Path

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Atom, Formula
from saytree_tree_engine.collector import collector_paused
from saytree_tree_engine.document import Document
from saytree_tree_engine.loader import Loader
from saytree_tree_engine.synthesis import Synthesis, synthesize
from saytree_tree_engine.task import Task
from saytree_tree_engine.tree import Call, Node, walk
from saytree_tree_engine.verifier import Verdict, verify


@dataclass(frozen=True, slots=True)
class Plan:
    xml: bytes
    root: Node
    verdict: Verdict
    goal: Formula | None
    premises: frozenset[Atom]
    """The facts for which the verdict holds."""
    task: Task | None = None
    """With `synthesis`, present if the tree was synthesized, and so can be planned anew in mid-run."""
    synthesis: Synthesis | None = None

    @property
    def steps(self) -> tuple[Step, ...]:
        """Every step that the tree can start. Ports that come from the blackboard are known only as far as verified."""
        written = (node.step for node in walk(self.root) if isinstance(node, Call))
        return tuple(dict.fromkeys((*written, *self.verdict.steps)))


@collector_paused()
def plan_task(
    domain: Domain, facts: Facts, task: Task, *, recovery: bool = True, avoid: dict[Step, str] | None = None
) -> Plan:
    """Synthesize a tree, then load and verify it like anyone else's."""
    synthesis = synthesize(domain, facts, task, recovery=recovery, avoid=avoid)
    xml = synthesis.xml.encode()
    root = Loader(Document(xml, "plan"), domain, most_nodes=len(xml)).main_tree()
    return Plan(xml, root, verify(root, facts, synthesis.goal, task), synthesis.goal, frozenset(facts), task, synthesis)


def plan_tree(domain: Domain, facts: Facts, xml: bytes, source: str | Path, goal: Formula | None = None) -> Plan:
    """Load and verify a tree that a person or a model wrote. Only one whose `source` is a Path may include others."""
    document = Document(xml, source)
    root = Loader(document, domain).main_tree()
    return Plan(document.bundled(), root, verify(root, facts, goal), goal, frozenset(facts))
