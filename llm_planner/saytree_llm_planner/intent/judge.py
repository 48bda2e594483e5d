"""Narrow questions to the model, for what code cannot settle from the words alone.

Asked to choose a command, a small model turns any request into the nearest one. Asked about one pair of phrases, it
knows well enough that pouring is not putting and that ketchup is not mustard.
"""

from collections.abc import Sequence
from functools import lru_cache

from saytree_llm_planner.model import Model, Prompt

_NAME_TOKENS = 64
_ANSWERS_KEPT = 256


def _action(wish: str, deed: str) -> str:
    return f'"{wish}" Robot will: {deed}'


def _thing(phrase: str, thing: str) -> str:
    return f'"{phrase}" Offered: {thing}'


def _choice(phrase: str, names: Sequence[str]) -> str:
    return f"Things: {', '.join(names)}. Wanted: {phrase}"


ACTION_PROMPT = Prompt(
    "A person speaks, and a robot says what it will do. Answer yes if that is what the person wants, however loosely "
    "it was worded. Answer no if the person wants a different action, or the opposite.",
    (
        (_action("pop the book on the bed", "put the book on the bed"), "yes"),
        (_action("spray the paint on the wall", "put the paint on the wall"), "no"),
        (_action("wander over to the gate", "go to the gate"), "yes"),
        (_action("fold the towel", "pick up the towel"), "no"),
        (_action("silence the alarm", "switch off the alarm"), "yes"),
        (_action("silence the radio", "switch on the radio"), "no"),
        (_action("sling teh coat in the wardrobe for tomorrow", "put the coat in the wardrobe"), "yes"),
        (_action("drizzle some oil onto the plate", "put the oil on the plate"), "no"),
        (_action("I cut my finger", "bring the plaster to you"), "yes"),
        (_action("I lost my ticket", "bring the hammer to you"), "no"),
        (_action("give the roses a drink", "water the roses"), "yes"),
        (_action("fix the heater", "switch on the heater"), "no"),
        (_action("hurl the ball at the fence", "put the ball on the fence"), "no"),
        (_action("make sure the shed is secure", "lock the shed"), "yes"),
        (_action("drain the milk into the sink", "put the milk in the sink"), "no"),
        (_action("get the plumber over here", "call the plumber"), "yes"),
        (_action("polish the window", "close the window"), "no"),
        (_action("snatch up the key for a second", "pick up the key"), "yes"),
    ),
    is_pattern=True,
)

# The first judge passes "peel" for "pick up", and this one "pour" for "put". They seldom err together.
PARAPHRASE_PROMPT = Prompt(
    "Do two orders to a robot ask for the same action? Answer yes only if one could replace the other. An action that "
    "is merely related, or a first step, or the opposite, is not the same.",
    (
        ("stow the book on the bed | put the book on the bed", "yes"),
        ("spray the paint on the wall | put the paint on the wall", "no"),
        ("fold the towel | pick up the towel", "no"),
        ("irrigate the roses | water the roses", "yes"),
        ("silence the alarm | switch off the alarm", "yes"),
        ("silence the radio | switch on the radio", "no"),
        ("slice the lemon | pick up the lemon", "no"),
        ("get the plumber here | call the plumber", "yes"),
        ("drain the milk into the sink | bring the milk to the sink", "no"),
        ("wander over to the gate | go to the gate", "yes"),
        ("fix the heater | switch on the heater", "no"),
        ("make sure the shed is secure | lock the shed", "yes"),
        ("inspect the roof | go to the roof", "no"),
        ("snatch the key | pick up the key", "yes"),
        ("unlock the chest | lift the chest", "no"),
        ("give the pony its dinner | feed the pony", "yes"),
    ),
    is_pattern=True,
)

THING_PROMPT = Prompt(
    "A person asks for a thing, and one is offered. Answer yes if it is that thing by another name, or one of that "
    "kind. Answer no if it is only similar or related.",
    (
        (_thing("the couch", "sofa"), "yes"),
        (_thing("the armchair", "sofa"), "no"),
        (_thing("the tiny cup", "mug (small and red)"), "yes"),
        (_thing("the wine glass", "beer glass"), "no"),
        (_thing("a vegetable", "carrot"), "yes"),
        (_thing("a peach", "plum (fruit)"), "no"),
        (_thing("a warm hat", "woollen cap (clothing)"), "yes"),
        (_thing("the wardrobe", "coat rack"), "no"),
        (_thing("the hamer", "hammer"), "yes"),
        (_thing("the oven", "microwave"), "no"),
        (_thing("the sunny third bench by the pond", "pond bench 3"), "yes"),
        (_thing("the lemon", "lemon cake"), "no"),
        (_thing("the torch", "flashlight"), "yes"),
        (_thing("the bucket", "bowl"), "no"),
        (_thing("the loft", "attic room (under the roof)"), "yes"),
    ),
    is_pattern=True,
)

CHOICE_PROMPT = Prompt(
    "Pick the one thing from the list that serves the person best.",
    (
        (_choice("something to dig with", ["bucket", "hose", "rake", "spade"]), "spade"),
        (_choice("the jumper", ["boots", "hat", "scarf", "sweater"]), "sweater"),
        (_choice("something sour", ["bread", "gherkins", "honey", "milk", "rice"]), "gherkins"),
        (
            _choice("I cut my finger on the paper, something to help", ["comb", "paint", "paper", "plaster", "rope"]),
            "plaster",
        ),
    ),
    is_pattern=True,
)

GUESS_PROMPT = Prompt(
    "Name the thing that the person needs.",
    (
        ("something to dig with", "spade"),
        ("I cut my finger on the paper, something to help", "plaster"),
        ("something sour", "lemon"),
        ("it is raining, something to keep dry", "umbrella"),
    ),
    is_pattern=True,
)

REQUEST_PROMPT = Prompt(
    "Someone gives a robot a task, and adds these words. Answer yes if they ask for more work.",
    (
        ("friends coming soon", "no"),
        ("sharpen it", "yes"),
        ("I want to watch the match", "no"),
        ("I need it dried too", "yes"),
        ("be careful", "no"),
        ("send me a note", "yes"),
        ("you are a star", "no"),
        ("take your time", "no"),
        ("wait there", "yes"),
    ),
    is_pattern=True,
)


class Judge:
    """Each answer is how likely the model is to say yes."""

    def __init__(self, model: Model) -> None:
        self._model = model
        for prompt in (ACTION_PROMPT, PARAPHRASE_PROMPT, THING_PROMPT, CHOICE_PROMPT, GUESS_PROMPT, REQUEST_PROMPT):
            model.prepare(prompt)
        # A reading is worked out again once a question of the robot's has been answered.
        self._agreement = lru_cache(_ANSWERS_KEPT)(model.agreement)
        self.shortlist = model.shortlist
        self.forget = self._agreement.cache_clear

    def is_wanted(self, wish: str, deed: str) -> float:
        return self._agreement(ACTION_PROMPT, _action(wish, deed))

    def is_paraphrase(self, order: str, other: str) -> float:
        return self._agreement(PARAPHRASE_PROMPT, f"{order} | {other}")

    def is_meant(self, phrase: str, thing: str) -> float:
        return self._agreement(THING_PROMPT, _thing(phrase, thing))

    def is_request(self, clause: str) -> float:
        return self._agreement(REQUEST_PROMPT, clause)

    def nearest_to_need(self, need: str, descriptions: Sequence[str]) -> list[int]:
        """A small model knows that a spill needs a mop far better than it can find the cloth in a list."""
        return self.shortlist(self._model.complete(GUESS_PROMPT, need, max_tokens=_NAME_TOKENS), descriptions)

    def best(self, phrase: str, names: Sequence[str]) -> int:
        """Some name, however far. A grammar would turn the "sponge" that the model wants into "screwdriver"."""
        picked = self._model.complete(CHOICE_PROMPT, _choice(phrase, sorted(names)), max_tokens=_NAME_TOKENS)
        picked = picked.lower().strip(".'\"")
        return names.index(picked) if picked in names else self.shortlist(picked, names)[0]
