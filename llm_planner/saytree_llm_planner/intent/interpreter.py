"""Lines to a task: each command becomes the goal that it is for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Effect, Formula, all_of, any_of, literals
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.inquiries import Inquiries
from saytree_llm_planner.intent.prohibitions import Prohibitions, is_prohibition
from saytree_llm_planner.intent.reading import SURE_OF_ACTION, Reader, Reading
from saytree_llm_planner.intent.referents import Referents
from saytree_llm_planner.intent.skills import Action, Skills
from saytree_llm_planner.intent.statements import Line, Mood, Options, Statement, is_state
from saytree_llm_planner.intent.thesaurus import Family
from saytree_llm_planner.words import word_set
from saytree_tree_engine.task import Achieve, Choose, Perform, Stage, Task

_IN_TURN = word_set("then after afterwards before first next finally once last lastly later when")


class Interpreter:
    """Reads one instruction. The referents' facts follow the commands, so that later phrases see earlier results."""

    def __init__(self, domain: Domain, skills: Skills, reader: Reader, referents: Referents) -> None:
        self.wishes: list[Reading] = []
        self._domain = domain
        self._skills = skills
        self._reader = reader
        self._referents = referents
        self._prohibitions = Prohibitions(domain, skills, reader, referents)
        self._inquiries = Inquiries(domain, reader, referents)
        self._is_ordered = bool(_IN_TURN & {*referents.utterance.words})

    @property
    def readings(self) -> list[Reading]:
        return [*self._inquiries.readings, *self._prohibitions.readings, *self.wishes]

    def task(self, lines: Sequence[Line]) -> Task:
        # "Everything, but leave the vase" needs its exception first; "it" and "the other" need what came before.
        early = [line for line in lines if is_prohibition(line) and _stands_alone(line.options[0])]
        for line in early:
            self._prohibitions.add(line.options[0])
        stages: list[Stage] = []
        for condition, group in groupby((line for line in lines if line not in early), lambda line: line.condition):
            run = list(group)
            stages += [self._choice(condition, run)] if condition else self._stages(run, is_alone=len(lines) == 1)
        never = self._prohibitions.never({name for reading in self.wishes for name in reading.entities})
        return Task((*map(Achieve, self._prohibitions.to_undo), *stages), never)

    def _stages(self, lines: Sequence[Line], *, is_alone: bool = False) -> tuple[Stage, ...]:
        stages: list[Stage] = []
        for line in lines:
            options = tuple(map(self._as_meant, line.options))
            if is_prohibition(line):
                self._prohibitions.add(options[0])
            elif options[0].mood is Mood.TELL:
                stages += self._inquiries.answer(options, is_alone=is_alone)
            else:
                self._extend(stages, options)
        return tuple(stages)

    def _as_meant(self, statement: Statement) -> Statement:
        """ "Where is it" asks a robot that can search to do so, and "now the other box" asks for the same again."""
        said = self._referents.utterance.words
        is_bare = not any(self._skills.has_verb(word) or word in english.PLACING for word in said)
        is_fragment = said[0] in ("now", "and", "next") and english.DETERMINERS & {*said[1:2]} and is_bare
        if is_fragment and self._referents.conversation.last_command and statement.mood is Mood.DO:
            return Statement(Mood.SAME, tuple(word for word in said[1:] if word.isalnum()), statement.clause)
        if statement.mood is Mood.TELL and statement.words[0] == "where" and self._skills.of_family(Family.FIND):
            thing = (word for word in statement.words[1:] if word not in english.COPULAS)
            return Statement(Mood.DO, ("find", *thing), statement.clause)
        return statement

    def _read(self, statement: Statement) -> Reading:
        if statement.mood is Mood.SAME:
            return self._again(statement)
        if statement.mood is Mood.ENSURE and (is_state(statement.words) or not self._reader.sure_command(statement)):
            if state := self._reader.state(statement, sure_of=SURE_OF_ACTION):
                return state
            raise self._reader.unable(f"make sure {statement}")
        return replace(self._reader.command(statement), is_negated=statement.mood is Mood.NEVER)

    def _again(self, statement: Statement) -> Reading:
        referents = self._referents
        earlier = [(each.skill, each.choices) for each in self.wishes if isinstance(each.skill, Action)]
        if not (last := earlier[-1] if earlier else referents.conversation.last_command) or not last[1]:
            raise Question(f"What shall I do with {str(statement)!r}?")
        action, choices = last
        port = max(range(len(choices)), key=lambda at: (referents.fit(statement.words, action.tags[at]), -at))
        new = referents.resolve(statement.words, action.tags[port], referents.utterance.clauses[statement.clause])
        referents.latest.append(new)
        phrases = tuple(english.words_in(spoken(each[0][0])) for each in choices)
        return Reading(statement, action, phrases, (*choices[:port], new, *choices[port + 1 :]))

    def _extend(self, stages: list[Stage], statements: Options) -> None:
        # In "go to the shed and bring the rake here", the shed is only on the way.
        follows_a_drive = any(each.skill in self._skills.of_family(Family.GO) for each in self.wishes[-1:])
        options = [self._prohibitions.permitted(self._read(statement)) for statement in statements]
        self.wishes += options
        for option in options:
            if isinstance(option.skill, Action) and option.skill.command.aim is None:
                stages += [Perform(self._step_for(option.skill, args)) for args in option.groups[0]]
                return
        goal, first = any_of(option.formula for option in options), options[0]
        effects = [] if first.is_negated else [first.skill.effect(args) for args in first.groups[0]]
        previous = None if self._is_ordered or follows_a_drive else next(reversed(stages), None)
        # Goals hold together, unless an order was spoken or this command itself undoes an earlier one.
        if isinstance(previous, Achieve) and not _undoes(effects, previous.goal):
            stages[-1] = Achieve(all_of([previous.goal, goal]))
        else:
            stages.append(Achieve(goal))
        for effect in effects:
            self._referents.facts.apply(effect)

    def _choice(self, condition: Sequence[Options], lines: Sequence[Line]) -> Choose:
        referents, test = self._referents, self._inquiries.condition(condition)
        before = Facts(referents.facts)
        then = self._stages([line for line in lines if not line.is_else])
        after_then, referents.facts = referents.facts, Facts(before)
        otherwise = self._stages([line for line in lines if line.is_else])
        if not isinstance(test, Step) and before.holds(test):
            referents.facts = after_then
        return Choose(test, then, otherwise)

    def _step_for(self, action: Action, args: tuple[str, ...]) -> Step:
        command = action.command
        given = dict(zip(command.ports, args, strict=True))
        for port in action.contract.ports.keys() - given.keys():
            if len(choices := self._domain.choices(action.contract, port)) != 1:
                choices = list(self._referents.settle(f"Which {spoken(port)}?", (command.example, port), choices)[0])
            given[port] = choices[0]
        return self._domain.step(command.template.behavior, [given[port] for port in action.contract.ports])


def _stands_alone(statement: Statement) -> bool:
    return not (english.OTHER | {"it", "them"}) & {*statement.words[:3]}


def _undoes(effects: Sequence[Effect], goal: Formula) -> bool:
    return any(effect.threatens(literal) for effect in effects for literal in literals(goal))
