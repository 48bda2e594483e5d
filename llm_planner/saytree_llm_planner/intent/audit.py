"""Whether a reading is faithful to the person's words: nothing swapped for its nearest neighbour, nothing dropped.

Code accounts for the words that it can. Only a clause with words left over costs a question to the model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import with_positions
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.reading import SURE_OF_ACTION, WORTH_ASKING, Reader, Reading, deed_of, with_article
from saytree_llm_planner.intent.referents import Referents
from saytree_llm_planner.intent.skills import Action, Skills, State
from saytree_llm_planner.intent.statements import Mood, Statement
from saytree_llm_planner.intent.structure import unclear
from saytree_llm_planner.intent.thesaurus import OPPOSITES, Family, families_of
from saytree_llm_planner.intent.utterance import Clause
from saytree_llm_planner.words import stem, word_set

SURE_OF_REQUEST = 0.55
SURE_OF_HINT = 0.45
SURE_OF_REMEDY = 0.65
_OFTEN_MISTYPED = word_set("the and please you")
_OF_TIME = word_set("tomorrow tonight seconds minute minutes hour hours clock twice times noon")
_NO_REQUEST = word_set("whatever whichever any either")
"""A clause that opens so only qualifies another: "any size", "whichever is nearer"."""
_OF_STATES = word_set("keep leave let set stay remain turned switched hang hover linger loiter stand around")
_ADDING = word_set("also too first then")
_OF_PLACING = frozenset({Family.MOVE, Family.TAKE, Family.GO, Family.EMPTY, Family.RELEASE})


@dataclass(frozen=True)
class Audit:
    skills: Skills
    reader: Reader
    referents: Referents
    judge: Judge
    facts: Facts
    statements: Sequence[Statement]
    readings: Sequence[Reading]
    planned: frozenset[str]
    """The behaviors in the tree. One that was asked for as a step on the way need not have been restated."""

    def check(self) -> None:
        """Raise a Refusal or a Question that quotes the words at fault."""
        clauses = self.referents.utterance.clauses
        if self.referents.request.is_remedy:
            self._check_helps(english.text_of(self.referents.utterance.words), self.readings[0])
            return
        for at, clause in enumerate(clauses):
            homed = [each for each in self.readings if each.statement.clause == at]
            if (
                at == 0
                and not homed
                and any(":" in each.opener for each in clauses[1:2])
                and self.referents.utterance.is_aside(at)
            ):
                continue
            leftovers = self._leftovers(at, homed)
            if clauses[at + 1 :] and clauses[at + 1].corrects:
                leftovers = self._not_taken_back(clause, clauses[at + 1], leftovers, homed)
            if not clause.is_remark:
                self._check_names_used(clause, leftovers)
            is_passed_over = leftovers and not clause.is_remark and all(each.clause != at for each in self.statements)
            is_passed_over = is_passed_over and clause.words[0] not in _NO_REQUEST
            if homed:
                self._check_action(clause, leftovers, homed)
            elif is_passed_over and _is_order(clause, leftovers) and stem(clause.order[0]) in self.skills.verbs:
                raise unclear(repr(str(clause)))
            elif is_passed_over and self.judge.is_request(str(clause)) > SURE_OF_REQUEST:
                raise self.reader.unable(str(clause))

    def _leftovers(self, at: int, homed: Sequence[Reading]) -> list[str]:
        utterance, clause = self.referents.utterance, self.referents.utterance.clauses[at]
        actions = [action for reading in homed or self.readings for action in _actions_of(reading)]
        if not homed or len(self._verbs_in(clause)) > 1:
            actions += [action for action in self.skills.actions if action.command.template.behavior in self.planned]
        worded = {word for action in actions for word in self._wording_in(clause, action)}
        written = {*_OFTEN_MISTYPED, *self.referents.mentions.words, *worded}
        written |= english.RESTING
        if any(stem(each.statement.words[0]) in map(stem, clause.words[2:]) for each in homed):
            written |= {"give"}  # "give it a shake"
        if any(isinstance(reading.skill, State) for reading in homed):
            written |= _OF_STATES | {
                word for each in homed for said in each.statement.words for word in OPPOSITES.get(said, ())
            }
        if self.referents.mentions.entities & {*self.referents.in_hand}:
            written |= english.IN_HAND
        written.update(*(each.words[bool(homed and each.clause != at) :] for each in self.statements))
        return [
            word
            for word in _without_purpose(clause.words)
            if word not in english.FUNCTION_WORDS | english.COURTESIES
            and stem(word) not in worded
            and not any(utterance.is_same(word, each) for each in written)
            and not self.referents.lexicon.tells_of(word, self._named)
        ]

    @cached_property
    def _named(self) -> set[str]:
        """With where they are now, as in "take the cup from the shelf"."""
        mentions = self.referents.mentions
        sources = {name for fact in self.facts if mentions.entities & {*fact.args[:1]} for name in fact.args}
        return (mentions.entities | sources) - mentions.swept

    @cached_property
    def _has_trash(self) -> bool:
        return self.referents.lexicon.tells_of("trash", self.referents.mentions.entities)

    def _verbs_in(self, clause: Clause) -> set[str]:
        return {word for word in clause.stems if word in self.skills.verbs or families_of(word, clause.stems)}

    def _wording_in(self, clause: Clause, action: Action) -> set[str]:
        """The stems by which the clause asks for this action."""
        families = {*action.families}
        if Family.MOVE in families:
            families |= {Family.EMPTY, Family.RELEASE, *[Family.DISCARD] * self._has_trash}
        if Family.CALL in families:
            families.add(Family.TAKE)  # "get the nurse"
        alike = [
            wording
            for family in families
            for wording in family.wordings
            if wording[0] in clause.stems and family in families_of(wording[0], clause.stems)
        ]
        is_same = self.referents.utterance.is_same
        own = [each for each in action.wordings if {*each} <= clause.stems or is_same(clause.words[0], each[0])]
        stems = {word for wording in own + alike for word in wording}
        return stems | (action.examples_vocabulary - self._verbs_in(clause)) | action.nouns

    def _not_taken_back(
        self, clause: Clause, correction: Clause, leftovers: list[str], homed: Sequence[Reading]
    ) -> list[str]:
        """A correction excuses one phrase of the clause before it, and must have removed something."""
        knows = self.referents.lexicon.knows
        keeps_both = len(self.readings) > 1 or any(english.JOINERS & {*each.statement.words} for each in self.readings)
        is_added = correction.is_negative or _ADDING & {*correction.words, *correction.opener}
        if keeps_both and not (leftovers or is_added) and any(map(knows, clause.words)):
            raise unclear(f"what {str(correction)!r} takes back")
        places = [clause.words.index(word) for word in leftovers if knows(word)]
        if places and english.JOINERS & {*clause.words[min(places) : max(places)]}:
            return leftovers
        return [word for word in leftovers if homed and not knows(word)]

    def _check_names_used(self, clause: Clause, leftovers: Sequence[str]) -> None:
        lexicon, swept = self.referents.lexicon, self.referents.mentions.swept
        for word in leftovers:
            is_name = lexicon.named([word]) or len(lexicon.partly_named(word)) == 1 or lexicon.described(word) & swept
            is_sent = lexicon.named([word]) and english.PLACING & {*clause.words[1:2]}  # "ladder to the shed"
            is_verb = (word == clause.words[0] and not is_sent) or stem(word) in self.skills.verbs
            is_telling = (is_name or self.referents.descriptions.state_told_by(word)) and not is_verb
            if is_telling or stem(word).isdecimal() or word in _OF_TIME | english.ELSEWHERE:
                raise unclear(f"what to do about {word!r} in {str(clause)!r}")

    def _check_action(self, clause: Clause, leftovers: Sequence[str], homed: Sequence[Reading]) -> None:
        doing = [each for each in homed if each.statement.mood is not Mood.NEVER]
        is_guessed = any(self._is_guessed(clause, each) for each in doing)
        if not doing or not (leftovers or is_guessed):
            return
        if clause.is_condition:
            raise unclear(f"the condition {str(clause)!r}")
        is_only_taken = all(each.skill in self.skills.of_family(Family.TAKE) for each in doing)
        if clause.is_remark and is_only_taken and not self._verbs_in(clause):  # holding a dead battery mends nothing
            raise self.reader.unable(str(clause))
        wish = english.text_of(self.referents.utterance.words) if clause.is_remark else str(clause)
        self._check_wanted(wish, doing, SURE_OF_ACTION if leftovers and not clause.is_remark else SURE_OF_HINT)

    def _check_wanted(self, wish: str, doing: Sequence[Reading], sure_of: float) -> None:
        deed = " and ".join(map(self._deed, doing))
        self._insist(wish, deed, self.judge.is_wanted(wish, deed), sure_of)

    def _check_helps(self, trouble: str, remedy: Reading) -> None:
        """The judge is told who Ann is, or what the pump is for."""
        described = self.referents.lexicon.description(remedy.choices[0][0][0], with_kinds=False)
        is_brought = len(remedy.choices) > 1
        idea = f"bring the {described}" if is_brought else remedy.skill.phrase([f"the {described}"])
        deed, sureness = self._deed(remedy), self.judge.helps(trouble, idea)
        if WORTH_ASKING < sureness < SURE_OF_REMEDY:
            sureness = (sureness + self.judge.is_wanted(trouble, deed)) / 2
        self._insist(trouble, deed, sureness, SURE_OF_REMEDY)

    def _insist(self, wish: str, deed: str, sureness: float, sure_of: float) -> None:
        if sureness < sure_of and not (sureness > WORTH_ASKING and self.referents.request.confirm(f"Shall I {deed}?")):
            raise self.reader.unable(wish)

    def _is_guessed(self, clause: Clause, reading: Reading) -> bool:
        """Whether the model supplied a thing or the action. "Cups on the tray" needs no verb."""
        kin = {family for verb in clause.stems for family in families_of(verb, clause.stems)}
        is_discarded = Family.DISCARD in kin and self._has_trash
        if len(reading.entities & self.referents.mentions.inferred) > is_discarded:
            return True
        statement, action = reading.statement, reading.skill
        if isinstance(action, State) or statement.mood is not Mood.DO:
            return False
        if clause.is_remark or self.referents.utterance.has(statement.words[0]):
            return clause.is_remark
        claimed = {
            family
            for each in self.statements
            if each != statement
            for family in families_of(stem(each.words[0]), each.words)
        }
        is_placing = Family.MOVE in action.families and kin - claimed <= _OF_PLACING
        return not (is_placing or kin & action.families or self._wording_in(clause, action) & self._verbs_in(clause))

    def _deed(self, reading: Reading) -> str:
        """In the person's own nouns where they gave any, which leaves the judge only the verb to weigh."""
        names, inferred = [choices[0][0] for choices in reading.choices], self.referents.mentions.inferred
        things = [
            f"the {spoken(name)}" if not phrase or name in inferred or "something" in phrase else with_article(phrase)
            for phrase, name in zip(reading.phrases, names, strict=True)
        ]
        deed = with_positions(deed_of(reading.skill, things), self.referents.lexicon.world, names)
        return (
            f"make sure {'it is not so that ' * reading.is_negated}{deed}" if isinstance(reading.skill, State) else deed
        )


def _is_order(clause: Clause, leftovers: Sequence[str]) -> bool:
    """ "Closing time" is none."""
    is_heading = clause.words[0].endswith("ing") and not clause.opener and len(clause.words) <= 2
    return clause.order[0] in leftovers and not is_heading


def _actions_of(reading: Reading) -> Sequence[Action]:
    return reading.skill.actions if isinstance(reading.skill, State) else [reading.skill]


def _without_purpose(words: english.Words) -> english.Words:
    """Without a closing "for my coffee"."""
    at = english.position(words, frozenset({"for"}), 2)
    return words if (english.JOINERS | {"minutes", "hours", "seconds"}) & {*words[at:]} else words[:at]
