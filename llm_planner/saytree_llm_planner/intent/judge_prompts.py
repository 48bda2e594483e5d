"""The judge's questions, each with examples from no library in particular."""

from collections.abc import Sequence

from saytree_llm_planner.model import Prompt


def of_action(wish: str, deed: str) -> str:
    return f'"{wish}" Robot will: {deed}'


def of_thing(phrase: str, thing: str) -> str:
    return f'"{phrase}" Offered: {thing}'


def of_choice(phrase: str, names: Sequence[str]) -> str:
    return f"Things: {', '.join(names)}. Wanted: {phrase}"


ACTION_PROMPT = Prompt(
    "A person speaks, and a robot says what it will do. Answer yes if that is what the person wants, however loosely "
    "it was worded. Answer no if the person wants a different action, or the opposite.",
    (
        (of_action("pop the book on the bed", "put the book on the bed"), "yes"),
        (of_action("spray the paint on the wall", "put the paint on the wall"), "no"),
        (of_action("wander over to the gate", "go to the gate"), "yes"),
        (of_action("fold the towel", "pick up the towel"), "no"),
        (of_action("silence the alarm", "switch off the alarm"), "yes"),
        (of_action("silence the radio", "switch on the radio"), "no"),
        (of_action("sling teh coat in the wardrobe for tomorrow", "put the coat in the wardrobe"), "yes"),
        (of_action("drizzle some oil onto the plate", "put the oil on the plate"), "no"),
        (of_action("I cut my finger", "bring the plaster to you"), "yes"),
        (of_action("I lost my ticket", "bring the hammer to you"), "no"),
        (of_action("give the roses a drink", "water the roses"), "yes"),
        (of_action("fix the heater", "switch on the heater"), "no"),
        (of_action("hurl the ball at the fence", "put the ball on the fence"), "no"),
        (of_action("make sure the shed is secure", "lock the shed"), "yes"),
        (of_action("drain the milk into the sink", "put the milk in the sink"), "no"),
        (of_action("get the plumber over here", "call the plumber"), "yes"),
        (of_action("polish the window", "close the window"), "no"),
        (of_action("snatch up the key for a second", "pick up the key"), "yes"),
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

HELP_PROMPT = Prompt(
    "A person tells a robot of a trouble, and the robot has an idea. Answer yes if that is what a sensible helper "
    "would do about it. Answer no if it is beside the point, or makes things worse, or nothing is wrong.",
    (
        ("i cut my finger | bring the plaster", "yes"),
        ("i lost my ticket | bring the hammer", "no"),
        ("the pony has not eaten all day | feed the pony", "yes"),
        ("the pony is all muddy | feed the pony", "no"),
        ("my boots are muddy | clean the porch", "no"),
        ("the fuse box is sparking | call Ann (electrician)", "yes"),
        ("the fuse box is sparking | call Bob (gardener)", "no"),
        ("that alarm is deafening | switch off the alarm", "yes"),
        ("it is too dark to read | switch off the lamp", "no"),
        ("the roses are lovely this year | water the roses", "no"),
        ("the pond is about to overflow | start the pump (drains the pond)", "yes"),
        ("i am hungry | bring the fork", "no"),
        ("the goats keep getting out | close the gate", "yes"),
        ("the saw is broken | bring the saw", "no"),
    ),
    is_pattern=True,
)

THING_PROMPT = Prompt(
    "A person asks for a thing, and one is offered. Answer yes if it is that thing by another name, or one of that "
    "kind. Answer no if it is only similar or related.",
    (
        (of_thing("the couch", "sofa"), "yes"),
        (of_thing("the armchair", "sofa"), "no"),
        (of_thing("the tiny cup", "mug (small and red)"), "yes"),
        (of_thing("the wine glass", "beer glass"), "no"),
        (of_thing("a vegetable", "carrot"), "yes"),
        (of_thing("a peach", "plum (fruit)"), "no"),
        (of_thing("a warm hat", "woollen cap (clothing)"), "yes"),
        (of_thing("the wardrobe", "coat rack"), "no"),
        (of_thing("the hamer", "hammer"), "yes"),
        (of_thing("the oven", "microwave"), "no"),
        (of_thing("the sunny third bench by the pond", "pond bench 3"), "yes"),
        (of_thing("the lemon", "lemon cake"), "no"),
        (of_thing("the torch", "flashlight"), "yes"),
        (of_thing("the bucket", "bowl"), "no"),
        (of_thing("the loft", "attic room (under the roof)"), "yes"),
    ),
    is_pattern=True,
)

CHOICE_PROMPT = Prompt(
    "Pick the one thing from the list that serves the person best.",
    (
        (of_choice("something to dig with", ["bucket", "hose", "rake", "spade"]), "spade"),
        (of_choice("the jumper", ["boots", "hat", "scarf", "sweater"]), "sweater"),
        (of_choice("something sour", ["bread", "gherkins", "honey", "milk", "rice"]), "gherkins"),
        (
            of_choice("I cut my finger on the paper, something to help", ["comb", "paint", "paper", "plaster", "rope"]),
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

EVERY_ONE = (ACTION_PROMPT, PARAPHRASE_PROMPT, HELP_PROMPT, THING_PROMPT, CHOICE_PROMPT, GUESS_PROMPT, REQUEST_PROMPT)
