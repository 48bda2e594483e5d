"""The prompt under which the model writes an intent. Its examples are generated from the library in use."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import Command, state_in_words
from saytree_llm_planner.instruction import as_data
from saytree_llm_planner.intent import LEAVE
from saytree_llm_planner.model import Prompt

MOST_NAMES_LISTED = 120
MOST_PLAIN_EXAMPLES = 12

# Things that the world need not have, so that the model learns to copy a person's words and not to choose among names.
_THINGS = ("lamp", "old clock", "vase", "purple towel", "book", "candle", "hat", "key", "scarf", "pencil")
_PLACES = ("bench", "stool", "hook", "bed", "porch")

_RULES = """Turn what a person says to a robot into its commands, one a line, in the order in which they must happen.
Write only what is asked for: the robot works out the steps in between, and recovers from failures, by itself.
Name things in the person's own words.
If the person's verb is not a command, write it first, then " = " and the closest command."""


def intent_prompt(domain: Domain, commands: Mapping[str, Command]) -> Prompt:
    sections = [_RULES, "Commands:\n" + "\n".join(_command_line(command) for command in commands.values())]
    if facts := domain.library.facts:
        lines = (f"{name}({', '.join(kind.args)}): {as_data(kind.means)}" for name, kind in facts.items())
        sections.append("States, for if and ensure:\n" + "\n".join(line.rstrip(": ") for line in lines))
    if len(domain.world.entities) <= MOST_NAMES_LISTED:
        sections.append(f"Around the robot: {', '.join(map(spoken, domain.world.entities))}")
    return Prompt("\n\n".join(sections), tuple(_Examples(domain, list(commands.values()))))


def _command_line(command: Command) -> str:
    return f"{command.call(command.ports)}: {as_data(command.template.contract.tag)}"


class _Examples:
    def __init__(self, domain: Domain, commands: Sequence[Command]) -> None:
        self._domain = domain
        self._commands = commands
        self._things = cycle(_THINGS)
        self._places = cycle(_PLACES)
        with_things = [c for c in commands if set(c.tags) - c.template.contract.quantities.keys()] or commands
        self._widest = max(with_things, key=lambda command: len(command.ports))
        self._others = cycle([command for command in with_things if command is not self._widest] or with_things)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        for said, intent in (*self._plain(), *self._joined(), *self._choosing(), *self._states()):
            yield as_data(said[0].upper() + said[1:]), intent

    def _plain(self) -> Iterator[tuple[str, str]]:
        manners = cycle(("{}.", "could you {}, please?", "{}"))
        for command in self._commands[:MOST_PLAIN_EXAMPLES]:
            said, call = self._ask(command)
            yield next(manners).format(said), call
        for verb, command in (("polish", next(self._others)), ("slide", self._widest)):
            things = self._draw(command)
            yield f"{verb} {' to '.join(f'the {t}' for t in things)}".strip(), f"{verb} = {command.call(things)}"
        if len(self._widest.ports) == 2:
            verb = self._widest.verb
            yield "I want the kite at the gate for my party", f"{verb}(kite, gate)"
            yield "coats on the rack", f"{verb}(coats, rack)"
            yield "hang that up", f"hang up = {verb}(that, hanger)"
            yield "cage the parrot", f"cage = {verb}(parrot, cage)"
            yield "strip the bed into the basket", f"strip = {verb}(everything on bed, basket)"

    def _joined(self) -> Iterator[tuple[str, str]]:
        (first, first_call), (second, second_call) = self._ask(self._widest), self._ask(next(self._others))
        yield f"before you {first}, {second}.", f"{second_call}\n{first_call}"
        (first, first_call), (second, second_call) = self._ask(next(self._others)), self._ask(next(self._others))
        yield f"{first} or {second}, I am busy.", f"{first_call} or {second_call}"
        (first, first_call), (second, second_call) = self._ask(next(self._others)), self._ask(next(self._others))
        yield f"{first} but don't {second}.", f"{first_call}\nnot {second_call}"
        (first, first_call), (second, second_call) = self._ask(next(self._others)), self._ask(self._widest)
        yield f"{first} after you {second}", f"{second_call}\n{first_call}"
        (first, first_call), (second, second_call) = self._ask(next(self._others)), self._ask(self._widest)
        yield f"{first}, but before that {second}", f"{second_call}\n{first_call}"

    def _choosing(self) -> Iterator[tuple[str, str]]:
        command = self._widest
        if not command.ports:
            return
        thing, *rest = self._draw(command)
        the_rest = [f"the {other}" for other in rest]

        def example(said: str, written: str) -> tuple[str, str]:
            return command.phrase([said, *the_rest]), command.call([written, *rest])

        yield example("both cups and a pen", "both cups and a pen")
        said, call = example("all the toys except the ball", "all toys except ball")
        yield f"don't touch the {thing}, and {said}", f"{LEAVE}({thing})\n{call}"
        yield f"{example(f'the {thing}', '')[0]}, no, I mean the doll", example("", "doll")[1]
        yield example("it", "it")

    def _states(self) -> Iterator[tuple[str, str]]:
        facts = self._domain.library.facts
        usable = sorted((name for name in facts if facts[name].args), key=lambda name: -len(facts[name].args))
        for name in usable[:1]:
            state, fact = self._state(name)
            (then, then_call), (otherwise, else_call) = self._ask(self._widest), self._ask(next(self._others))
            yield f"if {state}, {then}. If not, {otherwise}.", f"if {fact}: {then_call}\nelse: {else_call}"
        for name in usable[-1:]:
            state, fact = self._state(name)
            then, then_call = self._ask(next(self._others))
            yield f"unless {state}, {then}", f"if not {fact}: {then_call}"
            state, fact = self._state(name)
            yield f"make sure it is not the case that {state}", f"ensure not {fact}"

    def _state(self, name: str) -> tuple[str, str]:
        kind = self._domain.library.facts[name]
        things = [next(self._places if index else self._things) for index in range(len(kind.args))]
        return state_in_words(name, kind, things), f"{name}({', '.join(things)})"

    def _draw(self, command: Command) -> list[str]:
        quantities = command.template.contract.quantities
        return [
            f"{quantities[tag].default:g}" if tag in quantities else next(self._places if index else self._things)
            for index, tag in enumerate(command.tags)
        ]

    def _ask(self, command: Command) -> tuple[str, str]:
        things = self._draw(command)
        return command.phrase([thing if thing[0].isdigit() else f"the {thing}" for thing in things]), command.call(
            things
        )
