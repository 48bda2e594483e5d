"""Conditions and questions. The facts answer them if they can, and else the robot looks."""

from collections.abc import Sequence

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.formula import Formula, all_of, any_of
from saytree_llm_planner.commands import formula_in_words, placings
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.reading import SURE_OF_CONDITION, Reader, Reading
from saytree_llm_planner.intent.referents import Referents
from saytree_llm_planner.intent.statements import Options, Statement, is_state
from saytree_llm_planner.vision.questions import ask, branch_on
from saytree_llm_planner.words import word_set
from saytree_tree_engine.task import Achieve, Stage

OPEN_QUESTIONS = word_set("where what which who how why")
_OF_SIGHT = word_set("see there front around scene view look looks colour color holding gripper hand anyone anything")


class Inquiries:
    def __init__(self, domain: Domain, reader: Reader, referents: Referents) -> None:
        self.readings: list[Reading] = []
        self._domain = domain
        self._reader = reader
        self._referents = referents
        self._can_look = any(contract.asks for contract in domain.library.contracts.values())

    def condition(self, condition: Sequence[Options]) -> Formula | Step:
        test = self._test(condition)
        return branch_on(self._domain, self._to_look_for(condition[0][0]), ()).condition if test is None else test

    def answer(self, options: Options, *, is_alone: bool) -> list[Stage]:
        """What the facts tell reaches the person as a Question, since nothing need move for it."""
        statement, confirm = options[0], self._referents.request.confirm
        is_open = statement.words[0] in OPEN_QUESTIONS
        if is_open and (not self._can_look or (is_alone and self._is_known(statement))):
            raise self._whereabouts(statement)
        test = None if is_open else self._test([options])
        if test is None:
            return [ask(self._domain, self._to_look_for(statement))]
        told = formula_in_words(self._domain, test)
        if not self._referents.facts.holds(test):
            return [Achieve(test)] * confirm(f"As far as I know, it is not so that {told}. Shall I make it so?")
        if is_alone:
            raise Question(f"As far as I know, {told}. What shall I do?")
        if not confirm(f"As far as I know, {told}. Shall I do the rest?"):
            raise Refusal("all right, I will leave it")
        return []

    def _is_known(self, statement: Statement) -> bool:
        """Whether it asks what is at a place of which the facts tell. They know the names, and a small eye does not."""
        asks, verb, *place = (*statement.words, "", "")
        if asks != "what" or verb not in english.COPULAS or place[0] not in english.LOCATIVE:
            return False
        names = self._referents.lexicon.named(
            [word for word in place[1:] if word not in english.FUNCTION_WORDS and word]
        )
        return any(at in names for _, at in placings(self._referents.facts))

    def _whereabouts(self, statement: Statement) -> Question | Refusal:
        """For "where is the key" and "what is on the desk"."""
        referents, (asks, *words) = self._referents, statement.words
        if asks != "where" and not english.LOCATIVE & {*words[:2]}:
            return Refusal(f"I cannot tell {statement}")
        phrase = tuple(word for word in words if word not in english.COPULAS)
        names = referents.resolve(phrase or ("it",), None, referents.utterance.clauses[statement.clause])[0]
        known = [fact for fact in referents.facts if len(fact.args) == 2 and fact.args[asks != "where"] in names]
        told = formula_in_words(self._domain, all_of(known)) if known else "there is nothing to tell"
        return Question(f"As far as I know, {told}. What shall I do?")

    def _test(self, condition: Sequence[Options]) -> Formula | None:
        """None for what no fact tells but the robot may be able to see."""
        may_look = self._can_look and len(condition) == len(condition[0]) == 1
        tests = []
        for options in condition:
            for statement in options:
                reading = self._reader.state(statement, sure_of=None if may_look else SURE_OF_CONDITION)
                if reading is None and may_look:
                    return None
                if reading is None:
                    raise Refusal(f"I cannot tell whether {statement}")
                self.readings.append(reading)
                self._narrow(reading)
            tests.append(any_of(reading.formula for reading in self.readings[-len(options) :]))
        return all_of(tests)

    def _narrow(self, reading: Reading) -> None:
        """After "if there is anything on the tray", "it" is whatever is there."""
        if reading.choices and len(reading.choices[0]) > 1:
            literals = ((args, reading.skill.literal(args)) for group in reading.groups for args in group)
            meeting = [args[0] for args, each in literals if each and self._referents.facts.holds(each.formula)]
            self._referents.latest.append([tuple(dict.fromkeys(meeting))])

    def _to_look_for(self, statement: Statement) -> str:
        """The person's own words as a question, which accounts for all of them."""
        words = self._referents.utterance.clauses[statement.clause].words
        if not (_OF_SIGHT & {*words} or any(map(self._referents.lexicon.knows, words))):
            raise Refusal(f"I cannot tell {english.text_of(words)}")
        self._referents.mentions.words |= {*words}
        words = words[next((at + 1 for at, word in enumerate(words) if word in ("if", "whether")), 0) :] or words
        if words[0] == "you" and "see" in words[:3]:
            words = ("is", "there", *words[words.index("see") + 1 :])
        elif is_state(words) and not OPEN_QUESTIONS & {*words}:
            at = english.position(words, english.COPULAS)
            words = (*words[at : at + 1], *words[:at], *words[at + 1 :])
        return f"{english.text_of(words).capitalize()}?"
