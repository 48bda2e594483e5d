"""A library in words: each behavior as people ask for it, the goal that asking sets, and each fact as it is told."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from saytree_behavior_lib.contract import SLOT, Contract, FactType, Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import ANY, And, Atom, Formula, Literal, Not
from saytree_behavior_lib.names import fold, spoken
from saytree_behavior_lib.world import World
from saytree_llm_planner.words import stem, stems, word_set

_ARTICLES = ("the", "a", "an", "some")
_ARTICLE = f"(?:{'|'.join(_ARTICLES)})"
_PARTICLES = word_set("on off up down out away")
_LINK = r"(?:on|off|up|down|out|away|to|into|onto|in|at|of|for|from|with|by|through|and|or)\b"
_VAGUE_VERBS = word_set("take put get make give do set use")
_PLAIN_TAG = re.compile(r"[^\W\d][\w ,'-]{,100}")


@dataclass(frozen=True, slots=True)
class Command:
    template: Step
    example: str
    ports: tuple[str, ...]
    """The ports that a person names, in the order of the example. Synthesis fills the others."""
    aim: Literal | None
    """The effect for which a person asks for it, with `{port}`s. None if it leaves no fact behind."""

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.template.contract.ports[port] for port in self.ports)

    def describe(self, world: World, entities: Sequence[str]) -> str:
        """The example in terms of these entities."""
        text = self.phrase([f"the {spoken(name)}" if name in world.entities else name for name in entities])
        return with_positions(text, world, entities)

    def phrase(self, things: Sequence[str]) -> str:
        """The example with these noun phrases in place of its slots and their articles."""
        remaining = iter(things)
        return re.sub(rf"(\b({'|'.join(_ARTICLES)}) )?{SLOT.pattern}", lambda _: next(remaining), self.example)


def commands_of(domain: Domain) -> list[Command]:
    """Conditions and questions are not commands."""
    commands = []
    for behavior, contract in domain.library.contracts.items():
        if contract.senses is not None or contract.asks:
            continue
        template = domain.template(behavior)
        aim = _aim(template)
        named = [port for port in contract.ports if aim is None or f"{{{port}}}" in aim.atom.args]
        example = next(iter(contract.examples), "") or _example_for(behavior, contract, named)
        commands.append(Command(template, example, tuple(fold(slot) for slot in SLOT.findall(example)), aim))
    return commands


def _example_for(behavior: str, contract: Contract, ports: Sequence[str]) -> str:
    """OpenDoor is "open the {door}". A name such as RelayOff is no English, and then the tag does better."""
    nouns = {*ports, *(contract.ports[port] for port in ports), *(("object", "item") if ports else ())}
    verb, *others = spoken(behavior).split()
    others = [word for word in others if word not in nouns]
    by_name = " ".join([verb, *others, " to ".join(f"the {{{port}}}" for port in ports)]).strip()
    tag = contract.tag.lower().rstrip(".")
    is_one_word = not others and not behavior[:2].isupper()  # OBDScan is none
    is_english = verb not in nouns and (stem(verb) in stems(tag)[:1] or is_one_word) and {*others} <= _PARTICLES
    if is_english or len(ports) > 1 or not _PLAIN_TAG.fullmatch(tag):
        return by_name
    if not ports:
        return tag.partition(",")[0]
    named = "|".join(re.escape(spoken(noun)) for noun in sorted(nouns))
    for thing in (rf"(?:(?!{_LINK})\w+ )?(?:{named})s?", rf"\w+(?: (?!{_LINK})\w+)?"):
        found = re.match(rf"(\w+)(?:(?:,| or) \w+)*((?: \w+)*?) {_ARTICLE} {thing}\b(?P<tail>.*)", tag)
        if found and (found[1] not in _VAGUE_VERBS or found[2]):
            kept = re.match(rf"('s \w+(?: (?!{_LINK})\w+)?)?( ({'|'.join(sorted(_PARTICLES))})\b)?", found["tail"])
            return f"{found[1]}{found[2]} the {{{ports[0]}}}{kept[0] if kept else ''}"
    return by_name


def _aim(template: Step) -> Literal | None:
    """The first fact that it adds, or else the first that it deletes."""
    effect = template.effect
    changes = [*(Literal(atom, True) for atom in effect.adds), *(Literal(atom, False) for atom in effect.deletes)]
    return changes[0] if changes else None


def placings(facts: Iterable[Atom]) -> Iterator[tuple[str, str]]:
    """Each thing and where it is. Any fact of two arguments is taken to say so."""
    return ((fact.args[0], fact.args[1]) for fact in facts if len(fact.args) == 2)


def state_in_words(name: str, kind: FactType, things: Sequence[str]) -> str:
    """A fact's `means`, with each noun phrase in place of "the <its tag>" or "it"; failing that, from its name."""
    said = kind.means
    for at, tag in enumerate(kind.args):
        if not (slot := re.search(rf"\bthe {re.escape(spoken(tag))}\b", said) or re.search(r"\bit\b", said)):
            return " ".join([things[0], "is", spoken(name), *things[1:]])
        said = f"{said[: slot.start()]}\0{at}\0{said[slot.end() :]}"
    if things and re.search(r"[^siu]s$", things[0]):  # "the chairs are clean"
        said = said.replace("\x000\0 is ", "\x000\0 are ").replace("\x000\0 has ", "\x000\0 have ")
    return re.sub(r"\0(\d+)\0", lambda slot: things[int(slot[1])], said) or spoken(name)


def formula_in_words(domain: Domain, formula: Formula, *, nested: bool = False) -> str:
    if isinstance(formula, Atom):
        kind = domain.library.facts[formula.name]
        things = [
            f"any {spoken(t)}" if n == ANY else f"the {spoken(n)}" for n, t in zip(formula.args, kind.args, strict=True)
        ]
        return with_positions(state_in_words(formula.name, kind, things), domain.world, formula.args)
    if isinstance(formula, Not):
        return f"it is not so that {formula_in_words(domain, formula.part)}"
    parts = (formula_in_words(domain, part, nested=True) for part in formula.parts)
    joined = (", and " if isinstance(formula, And) else ", or ").join(parts)
    return f"({joined})" if nested else joined or str(formula)


def with_positions(text: str, world: World, entities: Sequence[str]) -> str:
    """ "In the bin" and "aside", where the world says so."""
    for name in entities:
        if name in world.entities and (position := world.entities[name].position):
            text = re.sub(rf"\b(at|on|in) the {re.escape(spoken(name))}\b", position.replace("\\", "\\\\"), text)
    return text
