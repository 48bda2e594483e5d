"""What can be asked of a library, with the words that ask for it: its commands, and the states that its facts tell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from saytree_behavior_lib.contract import SLOT, FactType
from saytree_behavior_lib.domain import Domain, bind
from saytree_behavior_lib.formula import ANY, Atom, Effect, Literal
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import Command, commands_of, state_in_words
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.thesaurus import LIGHT_VERBS, VERBS, Family, Wording, families_of
from saytree_llm_planner.words import stem, stems

_ARTICLES = frozenset({"the", "a", "an", "some", "your", "its"})
_SWITCHES = frozenset({"on", "off", "up", "down"})


class Action:
    def __init__(self, command: Command) -> None:
        self.command = command
        self.contract = contract = command.template.contract
        self.tags = command.tags
        self.nouns = {*stems(" ".join(map(spoken, [*contract.ports, *contract.ports.values(), "object", "item"])))}
        openings = [example.partition("{")[0] for example in (command.example, *contract.examples)]
        named = [self._wording(text) for text in (*openings, spoken(command.template.behavior))]
        # "Count the stock in" is also "count".
        named += [
            each[:1]
            for each in named
            if each[1:] and each[0] not in LIGHT_VERBS and each[-1] not in english.FUNCTION_WORDS
        ]
        named += [each[:1] for each in named if each[1:] == ("up",) and each[0] not in VERBS]  # "warm up"
        if (aim := command.aim) and aim.positive and re.fullmatch(r"[a-z]+ed", aim.atom.name):
            named.append((stem(aim.atom.name),))  # what leaves a thing "mixed" mixes it
        self.wordings = list(dict.fromkeys(filter(None, [*named, *self._tag_wordings()])))
        families = (family for wording in self.wordings for family in families_of(wording[0], wording))
        self.families = {family for family in families if family.things == len(self.tags)}
        self.verbs = {each[0] for each in chain(self.wordings, *(family.wordings for family in self.families))}
        self.examples_vocabulary = frozenset(stems(SLOT.sub(" ", " ".join([command.example, *contract.examples]))))
        self.vocabulary = self.examples_vocabulary.union(stems(f"{spoken(command.template.behavior)} {contract.tag}"))

    def phrase(self, things: Sequence[str]) -> str:
        return self.command.phrase(things)

    def literal(self, args: Sequence[str]) -> Literal | None:
        aim = self.command.aim
        return aim and Literal(bind(aim.atom, self._binding(args)), aim.positive)

    def effect(self, args: Sequence[str]) -> Effect:
        binding, effect = self._binding(args), self.command.template.effect
        adds = (bind(atom, binding) for atom in effect.adds)
        return Effect(tuple(bind(atom, binding) for atom in effect.deletes), tuple(a for a in adds if a.is_ground))

    def _binding(self, args: Sequence[str]) -> dict[str, str]:
        """A port that the person does not name may be anything."""
        named = {f"{{{port}}}": arg for port, arg in zip(self.command.ports, args, strict=False)}
        return dict.fromkeys(self.command.template.args, ANY) | named

    def _wording(self, text: str) -> Wording:
        verb, *others = [word for word in stems(text) if word not in _ARTICLES] or [""]
        unneeded = (self.nouns | english.PREPOSITIONS) - _SWITCHES - {"for"}
        return (verb, *(word for word in others if word not in unneeded)) if verb else ()

    def _tag_wordings(self) -> Iterator[Wording]:
        """The verbs of "wipe, sweep or tidy" and of "switch a lamp on", but not of "close the gripper on an object"."""
        for part in re.split(r",| or | to | into ", self.contract.tag):
            verb, *others = stems(part) or [""]
            switches = tuple(word for word in others[-1:] + others[:1] if word in _SWITCHES)[:1]
            noun = [word for word in others if word not in _ARTICLES | {*switches, "it"}]
            noun = noun[2:] if noun[:2] in (["member", "of"], ["piec", "of"]) else noun
            noun = noun[: english.position(tuple(noun), english.PREPOSITIONS | english.ELSEWHERE, 1)]
            is_of_the_port = {noun[0], noun[-1]} & self.nouns and not english.FUNCTION_WORDS & {*noun} if noun else True
            if verb and verb not in LIGHT_VERBS | self.nouns | english.FUNCTION_WORDS and is_of_the_port:
                yield (verb, *switches)


@dataclass(frozen=True, eq=False)
class State:
    """A fact or its opposite. `actions` bring it about."""

    name: str
    kind: FactType
    positive: bool
    actions: tuple[Action, ...]

    @property
    def tags(self) -> tuple[str, ...]:
        return self.kind.args

    @cached_property
    def own_cues(self) -> frozenset[str]:
        """The stems by which the library itself tells of it."""
        text = f"{spoken(self.name)} {self.kind.means}" if self.positive else ""
        unspecific = {*stems(" ".join(map(spoken, self.tags))), "robot"}
        words = english.words_in(text)
        cues = {word for word in words if word not in english.FUNCTION_WORDS - {"near"}} | _SWITCHES & {*words[-1:]}
        return frozenset(map(stem, cues)) - unspecific

    @cached_property
    def cues(self) -> frozenset[str]:
        wordings = [wording for action in self.actions for wording in action.wordings]
        wordings += [wording for action in self.actions for family in action.families for wording in family.wordings]
        # In "switch on" and "turn up" the particle is the state. In "pick up" and "shut down" it is not.
        cues = {
            each[-1] if each[0] in ("switch", "turn") or each[-1] in ("on", "off") else each[0] for each in wordings
        }
        families = {family for action in self.actions for family in action.families}
        if families & {Family.MOVE, Family.GO} and self.positive:
            cues |= {"at", "in", "on", "inside"} | ({"near", "by", "besid"} if Family.GO in families else set())
        return self.own_cues | cues - LIGHT_VERBS

    def phrase(self, things: Sequence[str]) -> str:
        return "it is not so that " * (not self.positive) + state_in_words(self.name, self.kind, things)

    def literal(self, args: Sequence[str]) -> Literal:
        return Literal(Atom(self.name, tuple(args)), self.positive)

    def effect(self, args: Sequence[str]) -> Effect:
        for action in self.actions:
            aim = action.command.aim
            assert aim is not None
            given = dict(zip(aim.atom.args, args, strict=True))
            return action.effect([given.get(f"{{{port}}}", ANY) for port in action.command.ports])
        return Effect()


Skill = Action | State


class Skills:
    def __init__(self, domain: Domain) -> None:
        self.actions = [Action(command) for command in commands_of(domain)]
        for action in self.actions:
            if self._is_taking(action):
                action.families.add(Family.TAKE)
                action.verbs |= {wording[0] for wording in Family.TAKE.wordings}
        by_aim: dict[tuple[str, bool], tuple[Action, ...]] = {}
        for action in self.actions:
            if aim := action.command.aim:
                by_aim[aim.atom.name, aim.positive] = (*by_aim.get((aim.atom.name, aim.positive), ()), action)
        self.states = [
            State(name, kind, positive, by_aim.get((name, positive), ()))
            for name, kind in domain.library.facts.items()
            for positive in (True, False)
        ]
        self._uses = Counter(word for action in self.actions for word in action.vocabulary)
        self.verbs = {wording[0] for action in self.actions for wording in action.wordings}

    def has_verb(self, word: str) -> bool:
        """Whether the library or everyday English has it as a verb."""
        return stem(word) in VERBS or stem(word) in self.verbs

    def of_family(self, family: Family) -> list[Action]:
        return [action for action in self.actions if family in action.families]

    def telling(self, action: Action) -> frozenset[str]:
        """The stems that speak of this action and of no other."""
        return frozenset(word for word in action.vocabulary - action.nouns - LIGHT_VERBS if self._uses[word] == 1)

    def _is_taking(self, action: Action) -> bool:
        """Whether a delivery undoes it. Whatever the library calls that, people say "pick up"."""
        aim, moves = action.command.aim, self.of_family(Family.MOVE)
        undone = {atom.name for move in moves for atom in move.command.template.effect.deletes if len(atom.args) == 1}
        adds_one = aim is not None and aim.positive and aim.atom.name in undone
        return adds_one and len(action.tags) == 1 and any(move.tags[0] == action.tags[0] for move in moves)

    def listing(self) -> str:
        phrases = (action.phrase([f"<{spoken(port)}>" for port in action.command.ports]) for action in self.actions)
        return f"I can: {'; '.join(phrases)}."
