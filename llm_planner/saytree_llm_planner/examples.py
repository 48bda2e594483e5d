"""Sentences that a person could say to this robot in this world."""

from saytree_behavior_lib.domain import Domain
from saytree_llm_planner.commands import commands_of

MOST_EXAMPLES = 6


def example_sentences(domain: Domain) -> list[str]:
    """One for each of the commands that name the most things."""
    sentences = []
    commands = sorted(commands_of(domain), key=lambda command: -len(command.ports))
    for turn, command in enumerate(commands[:MOST_EXAMPLES]):
        choices = [domain.choices(command.template.contract, port) for port in command.ports]
        if all(choices):
            things = [names[(turn + place) % len(names)] for place, names in enumerate(choices)]
            sentence = command.describe(domain.world, things)
            sentences.append(sentence[0].upper() + sentence[1:])
    return sentences
