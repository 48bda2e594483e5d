"""Tell a robot what to do in plain words; it runs a verified behavior tree.

from saytree import Mission, Options

with Mission(Options(seed=3, faults=("slip",))) as mission:
    result = mission.run("Put the mustard on the tray")
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from saytree.events import Event
    from saytree.mission import Mission
    from saytree.options import Options
    from saytree.result import Result
    from saytree_behavior_lib.errors import InputError, Question, Refusal, SaytreeError
    from saytree_llm_planner.model import ModelError
    from saytree_tree_engine.nodes.functions import Output
    from saytree_tree_engine.plan import Plan
    from saytree_tree_engine.registry import Registry
    from saytree_tree_engine.runtime import Watcher
    from saytree_tree_engine.status import NodeState, TreeError

__all__ = [
    "Event",
    "InputError",
    "Mission",
    "ModelError",
    "NodeState",
    "Options",
    "Output",
    "Plan",
    "Question",
    "Refusal",
    "Registry",
    "Result",
    "SaytreeError",
    "TreeError",
    "Watcher",
]

_MODULES = {
    "Event": "saytree.events",
    "Mission": "saytree.mission",
    "ModelError": "saytree_llm_planner.model",
    "NodeState": "saytree_tree_engine.status",
    "Options": "saytree.options",
    "Output": "saytree_tree_engine.nodes.functions",
    "Plan": "saytree_tree_engine.plan",
    "Registry": "saytree_tree_engine.registry",
    "Result": "saytree.result",
    "TreeError": "saytree_tree_engine.status",
    "Watcher": "saytree_tree_engine.runtime",
}


def __getattr__(name: str) -> object:
    """Names load on first use, so that `saytree --help` does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module 'saytree' has no attribute {name!r}")
    return getattr(import_module(_MODULES.get(name, "saytree_behavior_lib.errors")), name)
