"""An intent to a task: each command becomes the goal that it is for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain, bind
from saytree_behavior_lib.errors import Question, Refusal, unknown
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, Atom, Effect, Formula, Literal, all_of, any_of, literals, negate
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import Command
from saytree_llm_planner.intent import LEAVE, Call, Conditional, Intent, Options
from saytree_llm_planner.model import ModelError
from saytree_llm_planner.referents import MOST_CHOICES, Choices, Referents
from saytree_llm_planner.words import OTHER, stems, tokens
from saytree_tree_engine.task import Achieve, Choose, Perform, Stage, Task


@dataclass(frozen=True, slots=True)
class Reading:
    """A call with its things linked, for checking against the person's words."""

    call: Call
    command: Command | None
    choices: tuple[Choices, ...]

    @property
    def groups(self) -> list[list[tuple[str, ...]]]:
        """The alternatives, each a list of the arguments to carry the call out with."""
        return [list(product(*chosen)) for chosen in islice(product(*self.choices), MOST_CHOICES)]


class Interpreter:
    """Reads one intent. `facts` is changed to follow the commands, so that later phrases see earlier results."""

    def __init__(
        self, domain: Domain, commands: Mapping[str, Command], referents: Referents, facts: Facts, *, ordered: bool
    ) -> None:
        self.readings: list[Reading] = []
        self._domain = domain
        self._commands = commands
        self._referents = referents
        self._facts = facts
        self._ordered = ordered
        self._never: list[tuple[Literal, bool]] = []

    def task(self, intent: Intent) -> Task:
        # "Everything, but leave the vase" needs its exception first; "it" and "the other" need what came before.
        early = [line for line in intent if isinstance(line, tuple) and _restricts(line) and _stands_alone(line[0])]
        for line in early:
            self._restrict(line[0])
        stages = self._stages([line for line in intent if line not in early])
        # "Find it but don't touch it" may come back with "touch" put as the very command that was asked for.
        asked = {literal for stage in stages if isinstance(stage, Achieve) for literal in literals(stage.goal)}
        return Task(stages, tuple(lit for lit, is_loose in self._never if not (is_loose and lit in asked)))

    def _stages(self, lines: Sequence[Options | Conditional]) -> tuple[Stage, ...]:
        stages: list[Stage] = []
        for line in lines:
            if isinstance(line, Conditional):
                stages.append(self._choice(line))
            elif _restricts(line):
                self._restrict(line[0])
            else:
                self._extend(stages, [self._read(call) for call in line])
        return tuple(stages)

    def _extend(self, stages: list[Stage], options: Sequence[Reading]) -> None:
        first = options[0]
        if any(option.command and option.command.aim is None for option in options):
            doable = next(option for option in options if option.command and option.command.aim is None)
            assert doable.command is not None
            stages += [Perform(self._step_for(doable.command, args)) for args in doable.groups[0]]
            return
        goal = any_of(map(self._formula, options))
        effects = list(_effects(first))
        previous = stages[-1] if stages else None
        # Goals hold together, unless an order was spoken or this command itself undoes an earlier one.
        if isinstance(previous, Achieve) and not self._ordered and not _undoes(effects, previous.goal):
            stages[-1] = Achieve(all_of([previous.goal, goal]))
        else:
            stages.append(Achieve(goal))
        for effect in effects:
            self._facts.apply(effect)

    def _choice(self, line: Conditional) -> Choose:
        reading = self._read(line.condition)
        condition = self._formula(reading)
        if reading.choices and len(reading.choices[0]) > 1:
            # After "if there is anything on the tray", "it" is whatever is there.
            name = line.condition.name
            meeting = [args[0] for group in reading.groups for args in group if Atom(name, args) in self._facts]
            self._referents.latest.append([tuple(dict.fromkeys(meeting))])
            then = tuple(tuple(_with_pronoun(call, line.condition.things[0]) for call in o) for o in line.then)
            line = Conditional(line.condition, then, line.otherwise)
        return Choose(condition, self._stages(line.then), self._stages(line.otherwise))

    def _restrict(self, call: Call) -> None:
        reading = self._read(call)
        subjects = {name for choices in reading.choices[:1] for choice in choices for name in choice}
        self._referents.left_alone |= subjects
        if reading.command and reading.command.aim:
            aims = [_aim(reading.command, args) for group in reading.groups for args in group]
            self._never += [(aim, bool(call.said)) for aim in aims]

    def _read(self, call: Call) -> Reading:
        command = None if call.is_state else self._command_for(call)
        if call.is_state and call.name in self._domain.library.facts:
            tags: Sequence[str | None] = self._domain.library.facts[call.name].args
        elif command:
            tags = command.tags
        elif call.name == LEAVE:
            tags = [None]
        elif call.is_state:
            raise Refusal(unknown("fact", call.name, self._domain.library.facts))
        else:
            raise Refusal(unknown("skill", spoken(call.name), map(spoken, self._commands)))
        if len(tags) != len(call.things):
            raise ModelError(f"the model gave {call.name} {len(call.things)} things, and it takes {len(tags)}")
        if command and len(tags) == 2:
            call = replace(call, things=(self._subject(call, tags[0]), call.things[1]))
        quantities = command.template.contract.quantities if command else {}
        choices = tuple(
            self._referents.amount(thing, quantities[tag]) if tag in quantities else self._referents.resolve(thing, tag)
            for thing, tag in zip(call.things, tags, strict=True)
        )
        self._referents.latest += reversed(
            [each for each, tag in zip(choices, tags, strict=True) if tag not in quantities]
        )
        self.readings.append(Reading(call, command, choices))
        return self.readings[-1]

    def _subject(self, call: Call, tag: str | None) -> str:
        """Mend two slips: "empty the box into the bin" is of what is in the box, and the bin is not where that is."""
        subject, destination = call.things
        if call.said and self._referents.names_a_holder(subject, tag):
            return f"everything on {subject}"
        return re.sub(rf" (on|in|at) (the )?{re.escape(destination)}$", "", subject)

    def _command_for(self, call: Call) -> Command | None:
        """If the library gives the person's verb to a command, that outranks the model's choice."""
        verb = frozenset(stems(call.said or call.name))
        fitting = [each for each in self._commands.values() if len(each.ports) == len(call.things)]
        owners = [each for each in fitting if verb in each.wordings]
        return owners[0] if len(owners) == 1 else self._commands.get(call.name)

    def _formula(self, reading: Reading) -> Formula:
        def one(args: tuple[str, ...]) -> Formula:
            return _aim(reading.command, args).formula if reading.command else Atom(reading.call.name, args)

        if reading.call.negated:  # "not on the bar and the shelf" means on neither
            return all_of(negate(one(args)) for group in reading.groups for args in group)
        return any_of(all_of(map(one, group)) for group in reading.groups)

    def _step_for(self, command: Command, args: tuple[str, ...]) -> Step:
        given = dict(zip(command.ports, args, strict=True))
        ports = command.template.contract.ports
        for port in ports.keys() - given.keys():
            if len(choices := self._domain.choices(command.template.contract, port)) != 1:
                raise Question(f"To {spoken(command.verb)} I need to know the {spoken(port)}.")
            given[port] = choices[0]
        return self._domain.step(command.template.behavior, [given[port] for port in ports])


def _restricts(options: Options) -> bool:
    return len(options) == 1 and not options[0].is_state and (options[0].negated or options[0].name == LEAVE)


def _stands_alone(call: Call) -> bool:
    return not (OTHER | {"it", "them"}) & set(tokens(" ".join(call.things)))


def _with_pronoun(call: Call, thing: str) -> Call:
    return replace(call, things=tuple("it" if each == thing else each for each in call.things))


def _binding(command: Command, args: tuple[str, ...]) -> dict[str, str]:
    """A port that the person does not name may be anything."""
    return dict.fromkeys(command.template.args, ANY) | {f"{{{p}}}": a for p, a in zip(command.ports, args, strict=True)}


def _aim(command: Command, args: tuple[str, ...]) -> Literal:
    assert command.aim is not None
    return Literal(bind(command.aim.atom, _binding(command, args)), command.aim.positive)


def _effects(reading: Reading) -> Iterator[Effect]:
    for args in reading.groups[0] if reading.command and not reading.call.negated else ():
        assert reading.command is not None
        binding, effect = _binding(reading.command, args), reading.command.template.effect
        adds = (bind(atom, binding) for atom in effect.adds)
        yield Effect(tuple(bind(atom, binding) for atom in effect.deletes), tuple(a for a in adds if a.is_ground))


def _undoes(effects: Sequence[Effect], goal: Formula) -> bool:
    return any(effect.threatens(literal) for effect in effects for literal in literals(goal))
