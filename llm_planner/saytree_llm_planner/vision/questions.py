"""A person's question about the scene, as a stage of a task."""

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal
from saytree_behavior_lib.stock.visual_qa import is_open_question
from saytree_tree_engine.task import Choose, Perform, Stage


def ask(domain: Domain, words: str) -> Stage:
    """Succeeds on any answer, "no" too. The answer is the result's message."""
    if is_open_question(words):
        return Perform(_step(domain, words, is_condition=False))
    return branch_on(domain, words, ())


def branch_on(domain: Domain, words: str, then: tuple[Stage, ...], otherwise: tuple[Stage, ...] = ()) -> Choose:
    if is_open_question(words):
        raise Refusal(f"{words!r} has no answer of yes or no")
    return Choose(_step(domain, words, is_condition=True), then, otherwise)


def _step(domain: Domain, words: str, *, is_condition: bool) -> Step:
    for behavior, contract in domain.library.contracts.items():
        if [contract.asks] == list(contract.ports) and bool(contract.senses) == is_condition:
            return domain.checked_step(behavior, [words])
    raise Refusal("this robot has no behavior that answers such a question about what it sees")
