"""Controls that choose one of their children."""

from py_trees import composites

from saytree_tree_engine.nodes.base import Control
from saytree_tree_engine.ports import TEXT
from saytree_tree_engine.scripting.values import is_same_case
from saytree_tree_engine.status import FAILURE, RUNNING, SKIPPED, SUCCESS, NodeState


class _Branching(Control, composites.Selector):
    arity = (2, 3)
    memory = False

    def _condition(self) -> NodeState:
        if (result := self.children[0].execute()) is SKIPPED:
            raise self.error("condition is skipped, so there is no way to choose")
        return result

    def _take(self, way: int) -> NodeState:
        if (result := self.children[way].execute()) is not RUNNING:
            self.start_over()
        return result


class IfThenElse(_Branching):
    """Judges its first child once, then runs the second or the third. With no third, a failed condition fails."""

    remembers = ("way",)
    memory = True
    way = 0

    def on_tick(self) -> NodeState:
        self.become(RUNNING)
        if not self.way:
            condition = self._condition()
            if condition is RUNNING or (condition is FAILURE and len(self.children) == 2):
                return condition
            self.way = 1 if condition is SUCCESS else 2
        return self._take(self.way)


class WhileDoElse(_Branching):
    """Judges its first child on every tick, and halts the way that no longer applies."""

    interrupts = True

    def on_tick(self) -> NodeState:
        self.become(RUNNING)
        if (condition := self._condition()) is RUNNING:
            return RUNNING
        way, other = (1, 2) if condition is SUCCESS else (2, 1)
        if len(self.children) == 3:
            self.children[other].reset()
        elif condition is FAILURE:
            self.reset_children()
            return FAILURE
        return self._take(way)


class Switch(_Branching):
    """Runs the child of the first case that equals `variable`, or else the last."""

    remembers = ("running",)
    interrupts = True
    running: int | None = None

    def on_tick(self) -> NodeState:
        way = default = len(self.children) - 1
        if (variable := self.read_if_set("variable")) is not None:
            way = next((index for index in range(default) if self._is_case(index, variable)), default)
        if self.running is not None and self.running != way:
            self.children[self.running].reset()
        self.running = way
        result = self.children[way].execute()
        if result is SKIPPED:
            self.running = None
        elif result is not RUNNING:
            self.start_over()
        return result

    def _is_case(self, index: int, variable: str) -> bool:
        case = self.read_if_set(f"case_{index + 1}")
        return case is not None and is_same_case(variable, case, self.blackboard.enums)


def switch(cases: int) -> type[Switch]:
    ports = dict.fromkeys(["variable", *(f"case_{case + 1}" for case in range(cases))], TEXT.defaulting(None))
    return type(f"Switch{cases}", (Switch,), {"port_types": ports, "arity": (cases + 1, cases + 1)})
