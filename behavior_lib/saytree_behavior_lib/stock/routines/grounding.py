"""Help for a small vision model, which knows colours far better than things: to it a red cylinder is no can."""

import re

import numpy as np

from saytree_behavior_lib.capabilities import Focus, View
from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.world import World

MOST_NAMED = 12

# Not black or grey, the colours of grippers and of a blanked background.
_COLOUR = re.compile(r"\b(red|orange|yellow|green|blue|purple|pink|brown|white)\b")


def telling_colour(world: World, name: str) -> str | None:
    """The colour in an object's `about`, if that tells it from every other object."""
    colours = {each: _COLOUR.findall(world.entities[each].about.lower()) for each in floor_plan(world).bodies}
    own = colours.pop(name, [])
    return own[0] if len(own) == 1 and all(others and own[0] not in others for others in colours.values()) else None


def grounded(world: World, view: View, focus: Focus | None, question: str) -> str:
    """The question after what the detector finds in the picture, with each such object called by its colour."""
    if focus and focus.alone:
        return question
    found = [
        name
        for name, sighting in view.sightings.items()
        if focus is None or np.linalg.norm(sighting.pose.position - focus.centre) <= focus.radius
    ][:MOST_NAMED]
    for name in found:
        if colour := telling_colour(world, name):
            entity = world.entities[name]
            calls = (entity.about, spoken(name), *entity.aka, *(f"{colour} {spoken(tag)}" for tag in entity.tags))
            pattern = rf"\b({colour} )?({'|'.join(map(re.escape, calls))})\b"
            question = re.sub(pattern, f"{colour} object", question, flags=re.IGNORECASE)
    things = ", a ".join(world.entities[name].about or spoken(name) for name in found)
    return f"The picture shows a {things}. {question}" if found else question
