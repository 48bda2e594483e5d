"""Whether a reading is faithful to the person's words: nothing swapped for its nearest neighbour, nothing dropped.

Code accounts for the words that it can. Only a clause with words left over costs a question to the model.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from saytree_behavior_lib.contract import FactType
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.world import World
from saytree_llm_planner import words as english
from saytree_llm_planner.commands import Command, state_in_words
from saytree_llm_planner.intent import LEAVE, Call
from saytree_llm_planner.interpreter import Reading
from saytree_llm_planner.judge import Judge
from saytree_llm_planner.lexicon import Lexicon
from saytree_llm_planner.referents import Mentions, listing
from saytree_llm_planner.words import stem, stems, tokens

# How sure the judge must be. A thing that the person did not name may be a swap, so that needs more.
SURE_OF_ACTION = 0.5
SURE_OF_INFERENCE = 0.8
SURE_OF_REQUEST = 0.5
_REPHRASE = "Please say it another way."


@dataclass
class _Clause:
    words: list[str] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)

    @property
    def stems(self) -> set[str]:
        return set(map(stem, self.words))

    def __str__(self) -> str:
        return " ".join(self.words).replace(" ,", ",").strip(",.;:!? ")


def _is_prohibition(clause: _Clause) -> bool:
    """Opens with "do not" or "never", and not as "don't forget" or "don't mind" does."""
    return bool(
        re.match(r"(please |you |and )*((do|must|should) not|never|avoid) (?!forget|mind|worry|fail)", str(clause))
    )


@dataclass(frozen=True)
class Audit:
    commands: Mapping[str, Command]
    fact_types: Mapping[str, FactType]
    lexicon: Lexicon
    judge: Judge
    mentions: Mentions
    facts: Facts
    planned: frozenset[str]
    """The behaviors in the tree. One that was asked for as a step on the way need not be in the intent."""

    def check(self, instruction: str, readings: Sequence[Reading]) -> None:
        """Raise a Refusal or a Question that quotes the words at fault."""
        words = tokens(instruction)
        clauses = self._clauses(words)
        for reading in readings:
            max(clauses, key=lambda clause: (self._fit(clause, reading), not clause.readings)).readings.append(reading)
        corrected = bool(english.CORRECTION & set(words))
        for clause in clauses:
            leftovers = self._leftovers(clause, clause.readings or readings)
            self._check_names_used(clause, leftovers, corrected)
            # What is left of names belongs to the part that the person took back, or ruled out.
            leftovers = [word for word in leftovers if not (corrected and self.lexicon.described(word))]
            if not clause.readings:
                self._check_asks_nothing(clause, leftovers, corrected)
            elif doing := [each for each in clause.readings if each.command and not each.call.negated]:
                self._check_action(clause, leftovers, doing)
            elif states := [each.call for each in clause.readings if each.call.is_state]:
                self._check_state(clause, leftovers, states)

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
        restricts = call.negated or call.name == LEAVE
        marks = english.CONDITION if call.is_state else english.NEGATION | {LEAVE} if restricts else set()
        taken = {word for other in clause.readings for word in stems(" ".join(other.call.things))}
        things = set(stems(" ".join(call.things))) & said - taken
        return any(verb <= said for verb in verbs) + len(things) + 2 * bool(marks & set(clause.words))

    def _leftovers(self, clause: _Clause, readings: Sequence[Reading]) -> list[str]:
        named = (self.mentions.entities | self._sources()) - self.mentions.swept
        explained = self.mentions.stems | self.lexicon.words_of(named)
        explained = explained.union(*(stems(reading.call.name) for reading in readings))
        used = [reading.command for reading in readings if reading.command]
        # A verb is also accounted for by a step on the way or, in "without lifting it", by there being none.
        is_negated = "without" in clause.words
        on_the_way = [c for c in self._commands_said(clause) if (c.template.behavior in self.planned) != is_negated]
        for command in used + on_the_way:
            explained = explained.union(*command.wordings, stems(command.example))
        leftovers = [word for word in clause.words if word not in english.FILLER and stem(word) not in explained]
        quotes_tag = any({*map(stem, leftovers)} <= {*stems(each.template.contract.tag)} for each in used)
        return [] if quotes_tag and len(leftovers) > 1 else leftovers

    def _sources(self) -> set[str]:
        """Where the things named are now, as in "take the cup from the shelf"."""
        return {
            name
            for fact in self.facts
            if fact.args[:1] and fact.args[0] in self.mentions.entities
            for name in fact.args
        }

    def _check_names_used(self, clause: _Clause, leftovers: Sequence[str], corrected: bool) -> None:
        for word in leftovers:
            is_amount = (
                clause.readings and stem(word).isdecimal() and "," not in clause.words[: clause.words.index(word)]
            )
            is_name = is_amount or self.lexicon.named([word]) or len(self.lexicon.partly_named(word)) == 1
            if (is_name and not corrected) or self.lexicon.partly_named(word) & self.mentions.swept:
                raise Question(f"I did not understand what to do about {word!r} in {str(clause)!r}. {_REPHRASE}")

    def _check_asks_nothing(self, clause: _Clause, leftovers: Sequence[str], corrected: bool) -> None:
        if not leftovers or (corrected and self._commands_said(clause)):
            return
        if self._commands_said(clause):
            raise Question(f"I did not understand {str(clause)!r}. {_REPHRASE}")
        if self.judge.is_request(str(clause)) > SURE_OF_REQUEST:
            raise unable(str(clause), self.commands, self.lexicon.world)

    def _check_action(self, clause: _Clause, leftovers: Sequence[str], doing: Sequence[Reading]) -> None:
        things = {name for reading in doing for choices in reading.choices for choice in choices for name in choice}
        inferred = things & self.mentions.inferred
        used = [reading.command for reading in clause.readings if reading.command]
        said = self._commands_said(clause)
        unsaid = [command for command in used if command not in said]
        # "Cups on the tray" needs no verb, but one with no thing either ("thanks") asks for nothing.
        other_verb = unsaid and (not things or any(command not in used for command in said))
        own_verbs = {word for each in doing if each.command in unsaid for word in stems(each.call.said)}
        if _is_prohibition(clause) and len(doing) == len(clause.readings):
            raise Question(f"I did not understand what not to do in {str(clause)!r}. {_REPHRASE}")
        if said and doing[-1].command in unsaid and not (doing[-1].call.said or leftovers) and len(doing) > 1:
            raise Question(f"Should I also {self._describe(doing[-1])}? {_REPHRASE}")
        if not (inferred or other_verb or leftovers or any(map(self.lexicon.partly_named, own_verbs))):
            return
        may_be_swapped = inferred and any(stem(word) not in own_verbs for word in set(leftovers) - english.PARTICLES)
        done = " and ".join(map(self._describe, doing))
        if self.judge.same_action(str(clause), done) < (SURE_OF_INFERENCE if may_be_swapped else SURE_OF_ACTION):
            raise unable(str(clause), self.commands, self.lexicon.world)

    def _check_state(self, clause: _Clause, leftovers: Sequence[str], states: Sequence[Call]) -> None:
        """A state is no way round the checks: "pour it in the bin" is not "ensure at(it, bin)"."""
        wanted = " and ".join(
            "it is not so that " * call.negated + state_in_words(call.name, self.fact_types[call.name], call.things)
            for call in states
        )
        if set(map(stem, leftovers)) <= set(stems(wanted)):
            return
        is_condition = clause.words[0] in english.CONDITION
        if is_condition or self.judge.same_action(str(clause), f"make sure {wanted}") < SURE_OF_ACTION:
            raise unable(str(clause), self.commands, self.lexicon.world)

    def _commands_said(self, clause: _Clause) -> list[Command]:
        return [command for command in self.commands.values() if any(w <= clause.stems for w in command.wordings)]

    def _describe(self, reading: Reading) -> str:
        assert reading.command is not None
        # The person's own nouns, which are settled already, leave the judge only the verb to weigh.
        things = [
            re.sub(r"^(?!(the|an?|all|both|every\w*|what\w*|it|that|them|\d+)\b)", "the ", t)
            for t in reading.call.things
        ]
        phrase = reading.command.phrase([re.sub(r" (on|in) (?!the )", r" \1 the ", thing) for thing in things])
        for thing, choices in zip(things, reading.choices, strict=True):
            for name in choices[0][:1]:
                if (entity := self.lexicon.world.entities.get(name)) and (position := entity.position):
                    phrase = phrase.replace(f"on {thing}", position.replace(f"the {spoken(name)}", thing))
        return phrase


def unable(words: str, commands: Mapping[str, Command], world: World) -> Refusal:
    skills = "; ".join(
        f"{command.phrase([f'<{port}>' for port in command.ports])} ({command.template.behavior})"
        for command in commands.values()
    )
    return Refusal(f"I have no skill or name for {words!r}. I can: {skills}. {listing(list(world.entities))}")
