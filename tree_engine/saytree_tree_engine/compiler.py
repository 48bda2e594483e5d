"""A loaded tree to py_trees nodes, with BehaviorTree.CPP's semantics."""

from collections.abc import Callable, Iterator

from py_trees import behaviours, composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from saytree_behavior_lib.behavior import Behavior, Context
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula
from saytree_behavior_lib.library import Library
from saytree_tree_engine.tree import Call, Holds, Kind, Node


class FactCheck(Behaviour):
    def __init__(self, formula: Formula, facts: Facts) -> None:
        super().__init__(str(formula))
        self.formula = formula
        self._facts = facts

    def update(self) -> Status:
        return Status.SUCCESS if self._facts.holds(self.formula) else Status.FAILURE


class IfThenElse(composites.Composite):
    """Judges its first child once, then runs the second or the third. With no third, a failed condition fails."""

    def tick(self) -> Iterator[Behaviour]:
        condition, *ways = self.children
        if self.status is not Status.RUNNING:
            self.stop(Status.INVALID)
            self.current_child = condition
        if self.current_child is condition:
            yield from condition.tick()
            if condition.status is not Status.RUNNING:
                self.current_child = ways[0] if condition.status is Status.SUCCESS else [*ways, condition][1]
        assert self.current_child is not None
        if self.current_child is not condition:
            yield from self.current_child.tick()
        self.status = self.current_child.status
        yield self


_BUILDERS: dict[Kind, Callable[[str, list[Behaviour], int], Behaviour]] = {
    Kind.SEQUENCE: lambda name, children, _: composites.Sequence(name, memory=True, children=children),
    Kind.FALLBACK: lambda name, children, _: composites.Selector(name, memory=True, children=children),
    Kind.IF_THEN_ELSE: lambda name, children, _: IfThenElse(name, children),
    Kind.RETRY: lambda name, children, count: decorators.Retry(name, children[0], count),
    Kind.REPEAT: lambda name, children, count: decorators.Repeat(name, children[0], count),
    Kind.INVERTER: lambda name, children, _: decorators.Inverter(name, children[0]),
    Kind.FORCE_SUCCESS: lambda name, children, _: decorators.FailureIsSuccess(name, children[0]),
    Kind.FORCE_FAILURE: lambda name, children, _: decorators.SuccessIsFailure(name, children[0]),
    Kind.ALWAYS_SUCCESS: lambda name, *_: behaviours.Success(name),
    Kind.ALWAYS_FAILURE: lambda name, *_: behaviours.Failure(name),
}


def compile_tree(node: Node, library: Library, context: Context) -> Behaviour:
    """Build the py_trees nodes. With no robot in the context, each behavior is its contract alone."""
    if isinstance(node, Holds):
        return FactCheck(node.formula, context.facts)
    if isinstance(node, Call):
        code = Behavior if context.robot is None else library.code.get(node.step.behavior)
        if code is None:
            raise InputError(
                f"{node.step.behavior} has a contract but no code: give it a `class`, or use --dry-run",
                library.where("behaviors", node.step.behavior),
            )
        return code(node.step, context)
    children = [compile_tree(child, library, context) for child in node.children]
    return _BUILDERS[node.kind](node.name or str(node.kind), children, node.count)
