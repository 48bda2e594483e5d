import re

from py_trees.common import Status

from saytree_behavior_lib.behavior import Behavior, Steps, wait
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.stock.routines.framing import prepared
from saytree_behavior_lib.stock.routines.holding import notice_drop

_OPEN = re.compile(r"\W*(what|which|where|who|whose|when|why|how|describe|list|count|name)\b", re.IGNORECASE)


def is_open_question(words: str) -> bool:
    return bool(_OPEN.match(words))


class VisualQA(Behavior):
    contract = Contract(
        type="perception",
        tag="ask a vision model a yes-or-no question about what the camera sees; succeeds on yes",
        ports={"question": "question"},
        asks="question",
        senses="true",
        discovers=True,
        occupies=("base", "arm", "head"),
        timeout_s=600,
    )

    def watch(self) -> None:
        notice_drop(self.context)

    def run(self) -> Steps[None]:
        question = self.ports["question"]
        if is_open_question(question):
            raise Failure("unsure", "the question has no answer of yes or no; put it to Describe")
        asked = yield from prepared(self.context, question)
        if not (yield from wait(self.robot.vision.judge(*asked))):
            raise Failure("no", "No.")
        self.feedback_message = "Yes."

    def _fail(self, failure: Failure) -> Status:
        """Any failure but "no" ends the run, so no Fallback or Inverter gets to act on it."""
        is_no = failure.cause == "no"
        return super()._fail(failure if is_no else Failure(failure.cause, f"unsure: {failure}", recoverable=False))
