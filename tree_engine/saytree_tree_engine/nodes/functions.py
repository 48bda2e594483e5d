"""Leaves made of a user's own functions, generators and py_trees behaviours."""

import inspect
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Protocol, get_args, get_origin

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.nodes.base import Action, TreeNode
from saytree_tree_engine.ports import ANY, REAL, TEXT, TRUTH, WHOLE, Port
from saytree_tree_engine.runtime import Tree
from saytree_tree_engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, NodeState
from saytree_tree_engine.tree import Node

_PORTS: dict[Any, Port] = {str: TEXT, int: WHOLE, float: REAL, bool: TRUTH}
_RESULTS: dict[Any, NodeState] = {Status.RUNNING: RUNNING, Status.SUCCESS: SUCCESS, Status.FAILURE: FAILURE}


class Output[Value](Protocol):
    """A parameter of this type is an output port: call it with the value."""

    def __call__(self, value: Value, /) -> None: ...


def tick_behaviour(behaviour: Behaviour) -> NodeState:
    behaviour.tick_once()
    return _RESULTS.get(behaviour.status, SKIPPED)


def leaf_class(code: Callable[..., Any]) -> type[TreeNode]:
    """Its parameters become ports."""
    parameters = inspect.signature(code, eval_str=True).parameters.values()
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    is_behaviour = isinstance(code, type) and issubclass(code, Behaviour)
    if not is_behaviour and (reserved := {"name", "ID"} & {each.name for each in named}):
        raise ValueError(f"{reserved.pop()!r} is reserved in behavior tree XML; rename the parameter")
    ports = {each.name: _port(each) for each in named if each.name != "name"}
    base = _BehaviourLeaf if is_behaviour else _GeneratorLeaf if inspect.isgeneratorfunction(code) else _FunctionLeaf
    return type(getattr(code, "__name__", base.__name__), (base,), {"port_types": ports, "code": staticmethod(code)})


def _port(parameter: inspect.Parameter) -> Port:
    kind = parameter.annotation
    if Output in (kind, get_origin(kind)):
        return _PORTS.get(next(iter(get_args(kind)), None), ANY).as_output()
    return replace(_PORTS.get(kind, ANY), is_required=parameter.default is parameter.empty)


class _UserLeaf(TreeNode):
    code: ClassVar[Callable[..., Any]]

    def _arguments(self) -> dict[str, Any]:
        return {
            port: partial(self.write, port) if kind.direction == "output" else self.read(port)
            for port, kind in self.port_types.items()
            if kind.direction == "output" or port in self.ports
        }

    def _result_of(self, answer: Any) -> NodeState:
        if answer is None or answer is True:
            return SUCCESS
        if isinstance(answer, NodeState) and answer:
            return answer
        if isinstance(answer, Status) and answer in _RESULTS:
            return _RESULTS[answer]
        if answer is not False:
            raise self.error(f"code returned {answer!r}, which is not None, True, False or a status")
        return FAILURE


class _FunctionLeaf(_UserLeaf):
    def on_tick(self) -> NodeState:
        answer = type(self).code(**self._arguments()) if self.port_types else type(self).code()
        return SUCCESS if answer is True else FAILURE if answer is False else self._result_of(answer)


class _GeneratorLeaf(_UserLeaf, Action):
    _work: Generator[Any, None, Any]

    def on_start(self) -> NodeState:
        self._work = type(self).code(**self._arguments())
        return self.on_running()

    def on_running(self) -> NodeState:
        try:
            next(self._work)
        except StopIteration as end:
            return self._result_of(end.value)
        return RUNNING

    def on_halt(self) -> None:
        self._work.close()


class _BehaviourLeaf(_UserLeaf):
    """The behaviour is built with the tree, so its ports are read then."""

    def __init__(self, definition: Node, tree: Tree, board: Blackboard) -> None:
        super().__init__(definition, tree, board)
        self.behaviour: Behaviour = type(self).code(name=self.name, **self._arguments())
        self.behaviour.parent = self

    def on_tick(self) -> NodeState:
        result = tick_behaviour(self.behaviour)
        self.feedback_message = self.behaviour.feedback_message
        return result

    def on_halt(self) -> None:
        self.behaviour.stop(Status.INVALID)

    def setup(self, **kwargs: Any) -> None:
        self.behaviour.setup(**kwargs)

    def shutdown(self) -> None:
        self.behaviour.shutdown()
