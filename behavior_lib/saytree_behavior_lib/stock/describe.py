from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.stock.routines.framing import prepared
from saytree_behavior_lib.stock.routines.holding import notice_drop


class Describe(Behavior):
    contract = Contract(
        type="perception",
        tag="ask a vision model an open question about what the camera sees, and report its answer",
        ports={"question": "question"},
        asks="question",
        occupies=("base", "arm", "head"),
        failures={"dropped": "not gripped(_) and not holding(_)"},
        attempts=1,
        timeout_s=600,
    )

    def watch(self) -> None:
        notice_drop(self.context)

    def run(self) -> Steps[None]:
        asked = yield from prepared(self.context, self.ports["question"])
        self.feedback_message = yield from wait(self.robot.vision.describe(*asked))
