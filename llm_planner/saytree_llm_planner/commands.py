"""The verbs of a library: each behavior as people ask for it, and the goal that asking for it sets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from saytree_behavior_lib.contract import SLOT, FactType, Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import Literal
from saytree_behavior_lib.names import fold, spoken
from saytree_behavior_lib.world import World
from saytree_llm_planner.words import stems

_ARTICLES = ("the", "a", "an", "some")


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    template: Step
    example: str
    ports: tuple[str, ...]
    """The ports that a person names, in the order of the example. Synthesis fills the others."""
    aim: Literal | None
    """The effect for which a person asks for it, with `{port}`s. None if it leaves no fact behind."""

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.template.contract.ports[port] for port in self.ports)

    @property
    def wordings(self) -> list[frozenset[str]]:
        """The stems of each verb that the library gives for it, such as {pick, up}."""
        contract = self.template.contract
        openings = [example.partition("{")[0] for example in (self.example, *contract.examples)]
        verbs = [*openings, spoken(self.template.behavior)]
        return [wording for verb in verbs if (wording := frozenset(stems(verb)) - set(_ARTICLES))]

    def describe(self, world: World, entities: Sequence[str]) -> str:
        """The example in terms of these entities."""
        text = self.phrase([f"the {spoken(name)}" if name in world.entities else name for name in entities])
        for name in entities:
            if name in world.entities and (position := world.entities[name].position):
                text = text.replace(f"on the {spoken(name)}", position)
        return text

    def phrase(self, things: Sequence[str]) -> str:
        """The example with these noun phrases in place of its slots and their articles."""
        remaining = iter(things)
        return re.sub(rf"(\b({'|'.join(_ARTICLES)}) )?{SLOT.pattern}", lambda _: next(remaining), self.example)

    def call(self, things: Sequence[str]) -> str:
        return f"{self.verb}({', '.join(things)})"


def commands_of(domain: Domain) -> dict[str, Command]:
    """By verb. Conditions and questions are not commands."""
    commands: dict[str, Command] = {}
    for behavior, contract in domain.library.contracts.items():
        if contract.senses is not None or contract.asks:
            continue
        template = domain.template(behavior)
        aim = _aim(template)
        named = [port for port in contract.ports if aim is None or f"{{{port}}}" in aim.atom.args]
        plain = " ".join([spoken(behavior), " to ".join(f"the {{{port}}}" for port in named)]).strip()
        example = next(iter(contract.examples), plain)
        words = re.findall(r"\w+", example.partition("{")[0].lower())
        verb = "_".join(word for word in words if word not in _ARTICLES)
        if not verb or verb in commands:
            verb = fold(spoken(behavior))
        ports = tuple(fold(slot) for slot in SLOT.findall(example))
        commands[verb] = Command(verb, template, example, ports, aim)
    return commands


def _aim(template: Step) -> Literal | None:
    """The first fact that it adds, or else the first that it deletes."""
    effect = template.effect
    changes = [*(Literal(atom, True) for atom in effect.adds), *(Literal(atom, False) for atom in effect.deletes)]
    return changes[0] if changes else None


def state_in_words(name: str, kind: FactType, things: Sequence[str]) -> str:
    """A fact's `means`, with each thing in place of "the <its tag>" or "it"; failing that, from its name."""
    said = kind.means
    for tag, thing in zip(kind.args, things, strict=True):
        if not (slot := re.search(rf"\b(the {re.escape(spoken(tag))}|it)\b", said)):
            return f"the {things[0]} is {spoken(name)}" + "".join(f" the {other}" for other in things[1:])
        said = f"{said[: slot.start()]}the {thing}{said[slot.end() :]}"
    return said or spoken(name)
