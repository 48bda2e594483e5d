"""Whether a reading is faithful to the person's words: nothing swapped for its nearest neighbour, nothing dropped.

Code accounts for the words that it can. Only a clause with words left over costs a question to the model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_llm_planner import words as english
from saytree_llm_planner.commands import Command
from saytree_llm_planner.intent import LEAVE
from saytree_llm_planner.interpreter import Reading
from saytree_llm_planner.judge import Judge
from saytree_llm_planner.lexicon import Lexicon
from saytree_llm_planner.referents import Mentions, listing
from saytree_llm_planner.words import stem, stems, tokens

# The judge leans towards no on verbs, so a little doubt passes; a thing that the person did not name needs more.
SURE_OF_ACTION = 0.1
SURE_OF_INFERENCE = 0.4
SURE_OF_REQUEST = 0.5


@dataclass
class _Clause:
    words: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)

    @property
    def stems(self) -> set[str]:
        return set(map(stem, self.words))

    def __str__(self) -> str:
        return " ".join(self.words).replace(" ,", ",").strip(",.;:!? ")


@dataclass(frozen=True)
class Audit:
    commands: Mapping[str, Command]
    lexicon: Lexicon
    judge: Judge
    mentions: Mentions
    facts: Facts

    def check(self, instruction: str, readings: Sequence[Reading]) -> None:
        """Raise a Refusal or a Question that quotes the words at fault."""
        words = tokens(instruction)
        clauses = self._clauses(words)
        for reading in readings:
            max(clauses, key=lambda clause: (self._fit(clause, reading), not clause.readings)).readings.append(reading)
        corrected = bool(english.CORRECTION & set(words))
        for clause in clauses:
            if not corrected:
                self._check_names_used(clause)
            if not clause.readings:
                self._check_asks_nothing(clause, corrected, readings)
            elif doing := [each for each in clause.readings if each.command and not each.call.negated]:
                self._check_action(clause, doing)

    def _clauses(self, words: Sequence[str]) -> list[_Clause]:
        clauses = [_Clause()]
        for word, following in zip(words, [*words[1:], "."], strict=True):
            lists_a_thing = following in english.DETERMINERS | english.JOINERS or self.lexicon.described(following)
            if word in english.CLAUSE_BREAKS or (word in english.JOINERS and not lists_a_thing):
                clauses.append(_Clause([word] if word in english.CONDITION else []))
            else:
                clauses[-1].words.append(word)
        return [clause for clause in clauses if clause.words] or clauses[:1]

    def _fit(self, clause: _Clause, reading: Reading) -> int:
        call, said = reading.call, clause.stems
        verbs = [frozenset(stems(call.said))] if call.said else reading.command.wordings if reading.command else []
        marks = english.CONDITION if call.is_state else english.NEGATION if call.negated else {call.name} & {LEAVE}
        things = set(stems(" ".join(call.things))) & said
        return any(verb <= said for verb in verbs) + len(things) + bool(marks & set(clause.words))

    def _leftovers(self, clause: _Clause, readings: Sequence[Reading]) -> list[str]:
        explained = self.mentions.stems | self.lexicon.words_of(self.mentions.entities | self._sources())
        for reading in readings:
            explained |= set(stems(reading.call.name))
            if reading.command:
                explained = explained.union(*reading.command.wordings, stems(reading.command.example))
        return [word for word in clause.words if word not in english.FILLER and stem(word) not in explained]

    def _sources(self) -> set[str]:
        """Where the things named are now, as in "take the cup from the shelf"."""
        return {
            name
            for fact in self.facts
            if fact.args[:1] and fact.args[0] in self.mentions.entities
            for name in fact.args
        }

    def _check_names_used(self, clause: _Clause) -> None:
        for word in self._leftovers(clause, clause.readings):
            if self.lexicon.named([word]) or len(self.lexicon.partly_named(word)) == 1:
                raise Question(
                    f"I did not understand what to do about {word!r} in {str(clause)!r}. Please say it another way."
                )

    def _check_asks_nothing(self, clause: _Clause, corrected: bool, readings: Sequence[Reading]) -> None:
        leftovers = self._leftovers(clause, readings)
        if not leftovers or (corrected and self._commands_said(clause)):
            return
        if self._commands_said(clause):
            raise Question(f"I did not understand {str(clause)!r}. Please say it another way.")
        if self.judge.is_request(str(clause)) > SURE_OF_REQUEST:
            raise self._unable(clause)

    def _check_action(self, clause: _Clause, doing: Sequence[Reading]) -> None:
        inferred = self.mentions.inferred & {
            name for reading in doing for choices in reading.choices for choice in choices for name in choice
        }
        used = [reading.command for reading in clause.readings if reading.command]
        said = self._commands_said(clause)
        other_verb = any(command not in used for command in said) and not all(command in said for command in used)
        own_verb = any(reading.call.said and reading.command not in said for reading in doing)
        negated = english.NEGATION & set(clause.words[:3]) - {"no"} and len(doing) == len(clause.readings)
        if not (inferred or other_verb or own_verb or negated or self._leftovers(clause, clause.readings)):
            return
        done = " and ".join(map(self._describe, doing))
        if self.judge.same_action(str(clause), done) < (SURE_OF_INFERENCE if inferred else SURE_OF_ACTION):
            raise self._unable(clause)

    def _commands_said(self, clause: _Clause) -> list[Command]:
        return [command for command in self.commands.values() if any(w <= clause.stems for w in command.wordings)]

    def _describe(self, reading: Reading) -> str:
        assert reading.command is not None
        groups = reading.groups
        if len(groups) == 1 and len(groups[0]) == 1:
            return reading.command.describe(self.lexicon.world, groups[0][0])
        return reading.command.phrase(reading.call.things)

    def _unable(self, clause: _Clause) -> Refusal:
        skills = "; ".join(
            command.phrase([f"<{port}>" for port in command.ports]) for command in self.commands.values()
        )
        names = list(self.lexicon.world.entities)
        return Refusal(f"no skill for {str(clause)!r}. I can: {skills}. {listing(names)}")
