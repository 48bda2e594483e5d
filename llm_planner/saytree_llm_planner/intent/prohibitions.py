"""What the person forbids, as facts that no behavior may bring about."""

from collections.abc import Set
from dataclasses import replace

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal
from saytree_behavior_lib.formula import ANY, Formula, Literal, all_of
from saytree_llm_planner.commands import formula_in_words
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.reading import Reader, Reading
from saytree_llm_planner.intent.referents import POINTED, Referents
from saytree_llm_planner.intent.skills import Skills
from saytree_llm_planner.intent.statements import Line, Mood, Statement
from saytree_llm_planner.intent.thesaurus import Family
from saytree_llm_planner.words import stem, word_set

_AS_IT_IS = word_set("alone be untouched where is are it they there put")


def is_prohibition(line: Line) -> bool:
    first = line.options[0]
    goes_somewhere = english.PLACING & {*first.words[2:-1]}
    is_left = stem(first.words[0]) == stem("leave") and first.mood is not Mood.TELL and not goes_somewhere
    return len(line.options) == 1 and (first.mood is Mood.NEVER or is_left)


class Prohibitions:
    def __init__(self, domain: Domain, skills: Skills, reader: Reader, referents: Referents) -> None:
        self.readings: list[Reading] = []
        self.to_undo: list[Formula] = []
        """Goals, where what is forbidden is so already and the person wants that changed."""
        self._domain = domain
        self._skills = skills
        self._reader = reader
        self._referents = referents
        self._exact: list[Literal] = []
        self._broad: list[Literal] = []

    def never(self, asked_for: Set[str]) -> tuple[Literal, ...]:
        """ "Bring it, but don't drop it" is no ban on what was asked."""
        return (*self._exact, *(each for each in self._broad if not asked_for & {*each.atom.args}))

    def permitted(self, wish: Reading) -> Reading:
        """Without the members of a group for which this very thing is forbidden: "the tools, but not the saw"."""
        if not wish.choices or wish.is_negated or any(len(choices) > 1 for choices in wish.choices[1:]):
            return wish
        others = [name for choices in wish.choices[1:] for name in choices[0][:1]]
        kept = [
            tuple(n for n in choice if wish.skill.literal([n, *others]) not in self._exact)
            for choice in wish.choices[0]
        ]
        is_group = len(wish.choices[0]) == 1 and {*wish.choices[0][0]} <= self._referents.mentions.swept
        return replace(wish, choices=(kept, *wish.choices[1:])) if is_group and kept[0] else wish

    def add(self, statement: Statement) -> None:
        match = self._reader.sure_command(statement) if statement.mood is Mood.NEVER else None
        if match and all(match.phrases) and statement.words[0] != "leave":
            self._forbid(replace(self._reader.linked(statement, match), is_negated=True))
        elif match and match.phrases == ((),):  # "no pruning"
            pool = self._referents.lexicon.in_order(self._referents.lexicon.pool(match.skill.tags[0]))
            self._exact += filter(None, (match.skill.literal([name]) for name in pool))
        else:
            self._leave_alone(statement)

    def _forbid(self, reading: Reading) -> None:
        referents = self._referents
        aims = [aim for group in reading.groups for args in group if (aim := reading.skill.literal(args))]
        if aims and referents.facts.holds(done := all_of(aim.formula for aim in aims)):
            question = f"As things are, {formula_in_words(self._domain, done)}. Shall I undo that?"
            self.to_undo += [reading.formula] * referents.request.confirm(question)
        self._exact += aims
        self.readings.append(reading)
        if len(reading.choices) == 1:
            referents.mentions.left_alone |= reading.entities

    def _leave_alone(self, statement: Statement) -> None:
        """Whatever the verb, the safe reading of "don't … the vase" is to do nothing with the vase."""
        referents, words = self._referents, statement.words
        clause = referents.utterance.clauses[statement.clause]
        while words[-1] in _AS_IT_IS and words[2:]:
            words = words[:-1]
        tails = (words[at:] for at in range(len(words)) if words[at] not in english.PREPOSITIONS | english.ELSEWHERE)
        phrase = next((tail for tail in tails if referents.fit(tail, None) >= POINTED), None)
        if phrase is None:
            raise Refusal(f"I cannot make sure of {str(clause)!r}")
        things = {name for choice in referents.resolve(phrase, None, clause, wants_one=True) for name in choice}
        referents.mentions.left_alone |= things
        referents.mentions.words |= {word for word in clause.words if not referents.lexicon.knows(word)}
        self._broad += [aim for name in referents.lexicon.in_order(things) for aim in self._aims_at(name)]

    def _aims_at(self, name: str) -> list[Literal]:
        """A thing may still be looked at and approached, but a mere place is to be kept away from."""
        tags = {*self._domain.world.entities[name].tags}
        actions = [each for each in self._skills.actions if tags & {*each.tags[:1]} and each.contract.type == "action"]
        if any(Family.TAKE in action.families for action in actions):
            actions = [action for action in actions if Family.GO not in action.families]
        return [aim for action in actions if (aim := action.literal([name])) and {*aim.atom.args} != {ANY}]
