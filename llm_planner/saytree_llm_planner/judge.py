"""Narrow yes-or-no questions, for what code cannot settle from the words alone.

A small model that translates will turn any request into the nearest thing that the robot can do. Asked afterwards
about one phrase, it knows well enough that pouring is not putting and that ketchup is not mustard.
"""

from collections.abc import Sequence

from saytree_llm_planner.intent import gbnf_text
from saytree_llm_planner.model import Model, Prompt

_NAME_TOKENS = 128


def _action(asked: str, done: str) -> str:
    return f"Wish: {asked}\nRobot: {done}"


def _thing(phrase: str, thing: str) -> str:
    return f'Is "{phrase}" just another name for this: {thing}?'


def _request(clause: str) -> str:
    return f'Is "{clause}" an order?'


def _choice(phrase: str, names: Sequence[str]) -> str:
    return f'Which is closest to "{phrase}": {", ".join(names)}?'


# Verbs need a lenient judge and nouns a strict one, so each has its own prompt.
ACTION_PROMPT = Prompt(
    "A person has a wish, and a simple robot does something. Answer yes if the person would be satisfied, however "
    "loosely the wish was worded. Answer no if the wish needs a physically different action. "
    "The robot handles only whole things, gently, and never what is inside them.",
    (
        (_action("pop the book on the bed", "put the book on the bed"), "yes"),
        (_action("spray the paint on the wall", "put the paint on the wall"), "no"),
        (_action("wander over to the gate", "go to the gate"), "yes"),
        (_action("fold the towel", "pick up the towel"), "no"),
        (_action("sling teh coat in the wardrobe for tomorrow", "put the coat in the wardrobe"), "yes"),
        (_action("drizzle some oil onto the plate", "put the oil on the plate"), "no"),
        (_action("put the hat behind the chair", "put the hat on the chair"), "no"),
        (_action("garage the car", "bring the car to the garage"), "yes"),
        (_action("hurl the ball at the fence", "put the ball on the fence"), "no"),
        (_action("strip the bed into the basket", "put everything on the bed in the basket"), "yes"),
        (_action("drain the milk into the sink", "put the milk in the sink"), "no"),
        (_action("snatch up the key for a second", "pick up the key"), "yes"),
        (_action("scatter rice on the mat", "put the rice on the mat"), "no"),
        (_action("kill the lights", "switch off the lights"), "yes"),
    ),
)

WORD_PROMPT = Prompt(
    "You judge words. Answer yes only for the very same thing. A similar or related thing is not the same.",
    (
        (_request("my friends are coming soon"), "no"),
        (_request("sharpen it"), "yes"),
        (_choice("jumper", ["boots", "sweater", "hat"]), "sweater"),
        (_thing("couch", "sofa"), "yes"),
        (_thing("armchair", "sofa"), "no"),
        (_thing("tiny cup", "mug (small red mug)"), "yes"),
        (_thing("wine glass", "beer glass (tall glass for beer)"), "no"),
        (_thing("wardrobe", "coat rack"), "no"),
        (_thing("hamer", "hammer"), "yes"),
        (_thing("oven", "microwave"), "no"),
        (_thing("torch", "flashlight"), "yes"),
        (_thing("bucket", "bowl"), "no"),
    ),
)


class Judge:
    """Each answer is how likely the model is to say yes."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def same_action(self, asked: str, done: str) -> float:
        return self._model.agreement(ACTION_PROMPT, _action(asked, done))

    def same_thing(self, phrase: str, thing: str) -> float:
        return self._model.agreement(WORD_PROMPT, _thing(phrase, thing))

    def is_request(self, clause: str) -> float:
        return self._model.agreement(WORD_PROMPT, _request(clause))

    def closest(self, phrase: str, names: Sequence[str]) -> str:
        """Some name, however far. `same_thing` decides whether it will do."""
        grammar = f"root ::= {' | '.join(map(gbnf_text, names))}"
        return self._model.complete(
            WORD_PROMPT, _choice(phrase, names), max_tokens=_NAME_TOKENS, grammar=grammar
        ).lower()
