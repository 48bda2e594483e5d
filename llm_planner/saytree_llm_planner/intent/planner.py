"""The default planner: the model says what, and the contracts work out how."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Question, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, literals
from saytree_llm_planner.commands import placings
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.alignment import align, statements_of
from saytree_llm_planner.intent.answers import answer_in, calls_off
from saytree_llm_planner.intent.audit import Audit
from saytree_llm_planner.intent.conversation import PHRASES_REMEMBERED, Conversation, Doubt, Request
from saytree_llm_planner.intent.descriptions import Descriptions
from saytree_llm_planner.intent.interpreter import Interpreter
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.needs import remedies, tells_of_a_need, tells_of_surroundings
from saytree_llm_planner.intent.noun_phrases import NounPhrase
from saytree_llm_planner.intent.prompt import INTENT_PROMPT
from saytree_llm_planner.intent.reading import Reader, Reading
from saytree_llm_planner.intent.referents import Referents
from saytree_llm_planner.intent.restating import restate, restate_closely, without_recovery_remarks
from saytree_llm_planner.intent.skills import Action, Skills
from saytree_llm_planner.intent.statements import Parser
from saytree_llm_planner.intent.structure import check_structure
from saytree_llm_planner.intent.thesaurus import Family
from saytree_llm_planner.intent.utterance import Utterance
from saytree_llm_planner.model import Model
from saytree_llm_planner.words import stem, word_set
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.search import NoPlan

MOST_CLAUSES_APART = 4
"""A sentence that the model garbles whole is restated clause by clause."""
_KEYWORDS = word_set("ensure tell if same")


class IntentPlanner:
    """It keeps up a conversation: words may answer its last question, or point to what was last spoken of."""

    def __init__(self, model: Model, domain: Domain, *, recovery: bool = True) -> None:
        self._model = model
        self._domain = domain
        self._recovery = recovery
        self._skills = Skills(domain)
        if not self._skills.actions:
            raise Question("this library has only conditions, so there is nothing to ask for")
        self._lexicon = Lexicon(domain.world)
        self._judge = Judge(model)
        self._descriptions = Descriptions(self._lexicon, self._judge, self._skills.states)
        self._parser = Parser(self._lexicon, self._skills.has_verb)
        model.prepare(INTENT_PROMPT)
        self.forget()

    def forget(self) -> None:
        self._conversation = Conversation(origins=dict(placings(self._domain.starting_facts())))

    def plan(self, instruction: str, facts: Facts) -> Plan:
        """Raises a Refusal or a Question rather than guess."""
        if request := self._answered(english.words_in(instruction)):
            return self._attempt(request, facts)
        self._judge.forget()
        utterance = self._utterance(without_recovery_remarks(instruction))
        self._note_whereabouts(utterance)
        restatement = restate(self._model, utterance)
        for remedy in (
            self._remedies(utterance, facts, can_serve=False) if tells_of_surroundings(utterance, restatement) else ()
        ):
            with suppress(Refusal, Question):
                return self._read(remedy, facts)
        try:
            return self._attempt(Request(utterance.text, restatement), facts)
        except (Refusal, Question) as objection:
            pending = self._conversation.pending
            if _is_final(objection, utterance) and not self._is_guess(utterance, restatement):
                raise
            for other in self._other_tries(utterance, restatement, facts, is_unclear=isinstance(objection, Question)):
                try:
                    return self._attempt(other, facts)
                except (Refusal, Question) as later:
                    if _is_final(later, utterance):
                        raise later from None
            self._conversation.pending = pending
            raise

    def _is_guess(self, utterance: Utterance, restatement: str) -> bool:
        """A question about a thing that the model thought of is not worth asking while there are other ways."""
        things = (word for word in english.words_in(restatement) if word.isalpha() and not self._skills.has_verb(word))
        is_invented = any(word not in english.FUNCTION_WORDS | _KEYWORDS and not utterance.has(word) for word in things)
        return is_invented or (restatement.startswith("bring") and tells_of_a_need(utterance, restatement))

    def _other_tries(self, utterance: Utterance, first: str, facts: Facts, *, is_unclear: bool) -> Iterator[Request]:
        if tells_of_a_need(utterance, first):
            can_serve = bool(self._lexicon.speakers or self._conversation.speaker_at)
            yield from self._remedies(utterance, facts, can_serve=can_serve)
        elif skipped := self._skipped_clauses(utterance, first):
            rest = (restate(self._model, self._utterance(clause)) for clause in skipped)
            yield Request(utterance.text, "; ".join([first, *rest]))
        elif (closer := restate_closely(self._model, utterance, first, self._skills.has_verb)) and closer != first:
            yield Request(utterance.text, closer)
        requests = [clause for clause in utterance.clauses if not clause.is_remark and utterance.has_verb(clause)]
        if is_unclear and 1 < len(requests) <= MOST_CLAUSES_APART and utterance.is_plain:
            yield Request(
                utterance.text, "; ".join(restate(self._model, self._utterance(str(each))) for each in requests)
            )

    def _remedies(self, utterance: Utterance, facts: Facts, *, can_serve: bool) -> Iterator[Request]:
        need = english.text_of(utterance.words)
        for command in remedies(need, self._skills, self._lexicon, self._judge, facts, can_serve=can_serve):
            yield Request(utterance.text, command, is_remedy=True)

    def _skipped_clauses(self, utterance: Utterance, restatement: str) -> list[str]:
        """Those with a verb of the robot's that the model left out. Alone, it restates them well."""
        statements = statements_of(align(self._parser.lines(restatement), utterance))
        clauses, homes = utterance.clauses, {statement.clause for statement in statements}
        written = {stem(word) for statement in statements for word in statement.words}
        is_plain = statements and utterance.is_plain
        return [
            re.sub(r"^\w+ing\b", lambda verb: stem(verb[0]), english.text_of(clause.order))
            for at, clause in enumerate(clauses if is_plain else ())
            if at not in homes and stem(clause.order[0]) in self._skills.verbs - written
        ]

    def _answered(self, words: english.Words) -> Request | None:
        pending, self._conversation.pending = self._conversation.pending, None
        if pending is None:
            return None
        request, doubt = pending
        if calls_off(words):
            raise Refusal("all right, I will leave it")
        try:
            answer = answer_in(words, doubt, self._descriptions, self._skills.has_verb)
        except Doubt as narrower:
            self._conversation.pending = request, narrower
            raise
        return None if answer is None else replace(request, answers={**request.answers, doubt.point: answer})

    def _attempt(self, request: Request, facts: Facts) -> Plan:
        try:
            return self._read(request, facts)
        except Doubt as doubt:
            self._conversation.pending = request, doubt
            raise

    def _read(self, request: Request, facts: Facts) -> Plan:
        utterance, conversation = self._utterance(request.instruction), self._conversation
        lines = self._parser.lines(request.restatement)
        if not request.is_remedy:
            lines = align(lines, utterance)
            check_structure(utterance, lines)
        statements, in_hand = statements_of(lines), self._in_hand(facts)
        arrivals = (action.literal([]) for action in self._skills.of_family(Family.GO))
        here = tuple(name for aim in arrivals if aim for fact in facts.matching(aim.atom) for name in fact.args)
        referents = Referents(
            self._lexicon, self._descriptions, utterance, request, conversation, Facts(facts), in_hand, here
        )
        reader = Reader(self._skills, referents, self._judge, {stem(each.words[0]) for each in statements})
        interpreter = Interpreter(self._domain, self._skills, reader, referents)
        task = interpreter.task(lines)
        if not task.stages:
            raise Question("I heard nothing to do in that. What would you like?")
        plan = plan_task(self._domain, facts, task, recovery=self._recovery)
        planned = frozenset(step.behavior for step in plan.steps)
        Audit(self._skills, reader, referents, self._judge, facts, statements, interpreter.readings, planned).check()
        self._remember(referents, interpreter.wishes, facts)
        return plan

    def _remember(self, referents: Referents, readings: list[Reading], facts: Facts) -> None:
        conversation = self._conversation
        conversation.pending = None
        conversation.spoken_of = [*conversation.spoken_of, *referents.latest][-PHRASES_REMEMBERED:]
        for reading in readings:
            if isinstance(reading.skill, Action) and not reading.is_negated:
                conversation.last_command = reading.skill, reading.choices
        conversation.origins |= {thing: at for thing, at in placings(facts) if thing in referents.mentions.entities}

    def _note_whereabouts(self, utterance: Utterance) -> None:
        """ "I am at table 6" says where "me" is, for this instruction alone: people move."""
        self._conversation.speaker_at = None
        for clause in utterance.clauses:
            if found := re.fullmatch(r"(?:i am|we are) (?:sitting |standing |over )?(?:at|in|by|on) (.+)", str(clause)):
                places = self._descriptions.by_words(NounPhrase(english.words_in(found[1])), self._lexicon.pool(None))
                with suppress(ValueError):
                    (self._conversation.speaker_at,) = places

    def _utterance(self, text: str) -> Utterance:
        return Utterance(text, self._lexicon.knows, self._skills.has_verb)

    def _in_hand(self, facts: Facts) -> tuple[str, ...]:
        """What occupies the robot: the subject of a fact that some behavior needs to be true of nothing."""
        occupying = dict.fromkeys(
            literal.atom
            for action in self._skills.actions
            for literal in literals(action.command.template.requires)
            if not literal.positive and literal.atom.args == (ANY,)
        )
        return tuple(dict.fromkeys(fact.args[0] for pattern in occupying for fact in facts.matching(pattern)))


def _is_final(objection: Exception, utterance: Utterance) -> bool:
    """Whether the words were understood. "Where are you?" to one who never spoke of themselves shows they were not.

    Nor is a "do you mean …?" worth asking while there are other ways to read them.
    """
    if isinstance(objection, Doubt):
        is_of_speaker = objection.point == "speaker"
        return bool(english.FIRST_PERSON & {*utterance.words} if is_of_speaker else objection.candidates)
    return isinstance(objection, NoPlan)
