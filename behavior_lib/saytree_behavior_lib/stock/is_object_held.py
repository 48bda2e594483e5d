from saytree_behavior_lib.behavior import Behavior
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.formula import Atom
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.stock.routines.holding import feel_grip


class IsObjectHeld(Behavior):
    contract = Contract(
        type="perception",
        tag="succeeds if the object is in the gripper",
        ports={"object": "object"},
        senses="gripped(object)",
        failures={"not_held": "not gripped(object) and not holding(object)"},
    )

    def run(self) -> None:
        name = self.ports["object"]
        # The gripper feels that it holds something. Which object that is follows from what it closed on.
        if not feel_grip(self.context) or Atom("gripped", (name,)) not in self.context.facts:
            raise Failure("not_held", f"the {spoken(name)} is not in the gripper")
