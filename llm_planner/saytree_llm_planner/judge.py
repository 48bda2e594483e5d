"""Narrow yes-or-no questions, for what code cannot settle from the words alone.

A small model that translates will turn any request into the nearest thing that the robot can do. Asked afterwards
about one phrase, it knows well enough that pouring is not putting and that ketchup is not mustard.
"""

from collections.abc import Sequence

from saytree_llm_planner.intent import gbnf_text
from saytree_llm_planner.model import Model, Prompt

_NAME_TOKENS = 128


def _action(asked: str, done: str) -> str:
    return f"Asked: {asked}\nDone: {done}"


def _thing(phrase: str, thing: str) -> str:
    return f'Could "{phrase}" mean this: {thing}?'


def _request(clause: str) -> str:
    return f'Is "{clause}" an order?'


def _choice(phrase: str, names: Sequence[str]) -> str:
    return f'Which is closest to "{phrase}": {", ".join(names)}?'


PROMPT = Prompt(
    "You check a robot's understanding of a person. What was done is right if it is what was asked, in other words. "
    "It is wrong if the request needs a different kind of action, or another thing or place.",
    (
        (_action("pop the book on the bed", "put the book on the bed"), "yes"),
        (_action("spray the paint on the wall", "put the paint on the wall"), "no"),
        (_thing("couch", "sofa"), "yes"),
        (_thing("spoon", "fork (steel fork)"), "no"),
        (_action("kill the lights", "switch off the lamp"), "yes"),
        (_action("fold the towel", "pick up the towel"), "no"),
        (_request("my friends are coming soon"), "no"),
        (_request("sharpen it"), "yes"),
        (_action("sling teh coat on the hoook for tomorrow", "put the winter coat on the hook"), "yes"),
        (_action("put the hat behind the chair", "put the hat on the chair"), "no"),
        (_thing("tiny cup", "mug (small red mug)"), "yes"),
        (_thing("wine glass", "beer glass (tall glass for beer)"), "no"),
        (_thing("oven", "microwave"), "no"),
        (_choice("jumper", ["boots", "sweater", "hat"]), "sweater"),
        (_action("garage the car", "bring the car to the garage"), "yes"),
        (_action("take the pen to the attic", "bring the pen to the cellar"), "no"),
        (_action("run the parcel over to the gate", "bring the parcel to the gate"), "yes"),
    ),
)


class Judge:
    """Each answer is how likely the model is to say yes."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def same_action(self, asked: str, done: str) -> float:
        return self._model.agreement(PROMPT, _action(asked, done))

    def same_thing(self, phrase: str, thing: str) -> float:
        return self._model.agreement(PROMPT, _thing(phrase, thing))

    def is_request(self, clause: str) -> float:
        return self._model.agreement(PROMPT, _request(clause))

    def closest(self, phrase: str, names: Sequence[str]) -> str:
        """Some name, however far. `same_thing` decides whether it will do."""
        grammar = f"root ::= {' | '.join(map(gbnf_text, names))}"
        return self._model.complete(PROMPT, _choice(phrase, names), max_tokens=_NAME_TOKENS, grammar=grammar).lower()
