"""The built-in nodes, by their XML tags."""

from saytree_tree_engine.nodes import branches, decorators, leaves, loops, nav2, parallels, sequences, timed
from saytree_tree_engine.nodes.base import TreeNode
from saytree_tree_engine.nodes.calls import FactCheck

_BEHAVIORTREE_CPP: list[type[TreeNode]] = [
    sequences.Sequence,
    sequences.Fallback,
    sequences.AsyncSequence,
    sequences.AsyncFallback,
    sequences.SequenceWithMemory,
    sequences.ReactiveSequence,
    sequences.ReactiveFallback,
    sequences.TryCatch,
    parallels.Parallel,
    parallels.ParallelAll,
    branches.IfThenElse,
    branches.WhileDoElse,
    *map(branches.switch, range(2, 7)),
    decorators.Inverter,
    decorators.ForceSuccess,
    decorators.ForceFailure,
    decorators.KeepRunningUntilFailure,
    decorators.RunOnce,
    decorators.Precondition,
    decorators.SkipUnlessUpdated,
    decorators.WaitValueUpdate,
    decorators.SubTree,
    loops.RetryUntilSuccessful,
    loops.Repeat,
    *(loops.loop(name, item) for name, item in decorators.VALUE_TYPES.items()),
    timed.Timeout,
    timed.Delay,
    timed.Sleep,
    leaves.AlwaysSuccess,
    leaves.AlwaysFailure,
    leaves.Script,
    leaves.ScriptCondition,
    leaves.SetBlackboard,
    leaves.UnsetBlackboard,
    leaves.WasEntryUpdated,
]
NAV2: list[type[TreeNode]] = [nav2.RecoveryNode, nav2.PipelineSequence, nav2.RoundRobin, timed.RateController]
_FORMAT_3 = [decorators.blackboard_check(name, value) for name, value in decorators.VALUE_TYPES.items()]

BUILTINS: dict[str, type[TreeNode]] = {code.__name__: code for code in (*_BEHAVIORTREE_CPP, *NAV2, *_FORMAT_3)}
BUILTINS["Holds"] = FactCheck
