"""From a statement to a command or a state with entities in its ports, or to the reason why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

from saytree_behavior_lib.errors import Refusal
from saytree_behavior_lib.formula import Formula, all_of, any_of, negate
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.instruction import as_data
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.conversation import Choices
from saytree_llm_planner.intent.english import Words, position, text_of
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import LONGEST_DESCRIPTION
from saytree_llm_planner.intent.matching import HINTED, Match, Matcher
from saytree_llm_planner.intent.referents import KNOWN, MOST_CHOICES, PARTLY_KNOWN, POINTED, UNFIT, UNKNOWN, Referents
from saytree_llm_planner.intent.rewording import Rewording
from saytree_llm_planner.intent.skills import Action, Skill, Skills, State
from saytree_llm_planner.intent.statements import Statement
from saytree_llm_planner.intent.thesaurus import CONTAINERS, Family, are_at_odds, families_of
from saytree_llm_planner.words import stem, stems, word_set

SURE_OF_ACTION = 0.55
SURE_OF_CONDITION = 0.75
WORTH_ASKING = 0.35
MOST_JUDGED = 3
_OF_HANDLING = frozenset({Family.MOVE, Family.TAKE, Family.GO})
_SURE_OF_OWN_ACTION = 0.45
"""Any deed is a little like putting or taking, and is seldom like a behavior of another kind."""
_BEYOND_DOUBT = 0.8
_TO_THE_SPEAKER = word_set("bring fetch get give hand pass serve")


@dataclass(frozen=True, slots=True)
class Reading:
    statement: Statement
    skill: Skill
    phrases: tuple[Words, ...]
    choices: tuple[Choices, ...]
    is_negated: bool = False

    @property
    def groups(self) -> list[list[tuple[str, ...]]]:
        """The alternatives, each a list of the arguments to carry it out with."""
        return [list(product(*chosen)) for chosen in islice(product(*self.choices), MOST_CHOICES)]

    @property
    def entities(self) -> set[str]:
        return {name for choices in self.choices for choice in choices for name in choice}

    @property
    def formula(self) -> Formula:
        groups = [[each.formula for args in group if (each := self.skill.literal(args))] for group in self.groups]
        if self.is_negated:  # "not on the bar and the shelf" means on neither
            return all_of(negate(each) for group in groups for each in group)
        return any_of(map(all_of, groups))


class Reader:
    def __init__(self, skills: Skills, referents: Referents, judge: Judge, claimed_verbs: set[str]) -> None:
        self._skills = skills
        self._referents = referents
        self._judge = judge
        self._matcher = Matcher(skills, referents)
        self._rewording = Rewording(skills, referents, self._matcher, claimed_verbs)

    def command(self, statement: Statement) -> Reading:
        sure = self.sure_command(statement)
        if sure and not self._may_name_an_action(sure):
            return self._linked_or_portless(statement, sure)
        matches = self._matcher.commands(statement.words)
        # What the model made of a mere remark is a guess, and no second guess is put on top of it.
        if not self._referents.utterance.clauses[statement.clause].is_remark:
            is_whole = any(match.fits and match.least_fit >= KNOWN for match in matches)
            loose = [] if is_whole else self._matcher.loosely(statement.words)
            by_skill = {match.skill: match for match in (*matches, *loose)}
            said = families_of(stem(statement.words[0]), statement.words)
            possible = [m for s, m in by_skill.items() if isinstance(s, Action) and not are_at_odds(said, s.families)]
            if match := self._judged(str(statement), possible, SURE_OF_ACTION):
                return self.linked(statement, match)
        if misfit := next((each for each in matches if each.evidence > HINTED and UNFIT in each.fits), None):
            return self.linked(statement, misfit)  # most likely a Refusal that names the thing
        raise self.unable(str(statement))

    def sure_command(self, statement: Statement) -> Match | None:
        return next((match for match in self._rewording.matches(statement) if match.is_sure), None)

    def state(self, statement: Statement, *, sure_of: float | None) -> Reading | None:
        """With `sure_of`, a state in words that the library does not use may be put to the model."""
        words = statement.words if self._referents.lexicon.knows("empty") else _spelt_out(statement.words)
        matches = self._matcher.states(words)
        sure = [match for match in matches if match.is_sure and match.rank[:3] == matches[0].rank[:3]]
        match = sure[0] if len({each.skill.positive for each in sure if isinstance(each.skill, State)}) == 1 else None
        if match is None and sure_of is not None:
            wish = text_of(tuple(word for word in statement.words if word != "not"))
            match = self._judged(f"make sure {wish}", [each for each in matches if each.phrases], sure_of)
        return self.linked(statement, match) if match else None

    def linked(self, statement: Statement, match: Match) -> Reading:
        referents, skill = self._referents, match.skill
        clause = referents.utterance.clauses[statement.clause]
        quantities = skill.contract.quantities if isinstance(skill, Action) else {}
        is_served = bool(referents.speakers) and any(
            not each or english.SPEAKER & {*each} for each in match.phrases[1:]
        )
        choices: list[Choices] = []
        for phrase, tag in zip(match.phrases, skill.tags, strict=True):
            if tag in quantities:
                choices.append(referents.amount(phrase, quantities[tag]))
            elif phrase:
                wants_one = is_served if isinstance(skill, Action) else "anything" in phrase
                choices.append(referents.resolve(phrase, tag, clause, wants_one=wants_one))
            else:
                choices.append(self._unspoken(statement, skill, tag, choices))
        things = [each for each, tag in zip(choices, skill.tags, strict=True) if tag not in quantities]
        referents.latest += reversed(things)
        return Reading(statement, skill, match.phrases, tuple(choices), match.is_negated)

    def unable(self, words: str) -> Refusal:
        return Refusal(f"I have no skill for {words!r}. {self._skills.listing()}")

    def _may_name_an_action(self, match: Match) -> bool:
        """In "take an inventory of rack C", the unknown thing is none."""
        words = sum(match.phrases[:1], ())
        at = position(words, frozenset({"of"}))
        nouns = [word for word in words[:at] if word not in english.FUNCTION_WORDS]
        is_unknown = nouns and not any(
            stem(word) in CONTAINERS or self._referents.lexicon.knows(word) for word in nouns
        )
        return bool(is_unknown) and at < len(words) and self._referents.fit(words[at + 1 :], None) >= POINTED

    def _linked_or_portless(self, statement: Statement, match: Match) -> Reading:
        """ "Go to your charging point" names no place, but may be a behavior of its own."""
        try:
            return self.linked(statement, match)
        except Refusal:
            is_drive = match.skill in self._skills.of_family(Family.GO) and match.least_fit <= UNKNOWN
            portless = [Match(action, (), (), HINTED) for action in self._skills.actions if not action.tags]
            if _is_ditransitive(statement) and (
                other := self._judged(str(statement), self._matcher.loosely(statement.words), SURE_OF_ACTION)
            ):
                return self.linked(statement, other)
            if is_drive and (other := self._judged(str(statement), portless, SURE_OF_CONDITION)):
                return self.linked(statement, other)
            raise

    def _unspoken(self, statement: Statement, skill: Skill, tag: str, earlier: Sequence[Choices]) -> Choices:
        """What goes in a port that the statement says nothing of."""
        referents, pool = self._referents, self._referents.lexicon.pool(tag)
        if isinstance(skill, Action) and Family.MOVE in skill.families:
            origins = {referents.conversation.origins.get(name, "") for choice in earlier[0] for name in choice}
            here = {name for name in referents.whereabouts if not referents.lexicon.tells_of("trash", [name])}
            is_released = Family.RELEASE in families_of(stem(statement.words[0]), statement.words)
            is_returned = "back" in statement.words and "the back" not in " ".join(referents.utterance.words)
            usual = [here & pool, origins] if is_released else [origins] if is_returned else []
            usual += [{*referents.speakers}] if statement.words[0] in _TO_THE_SPEAKER else []
            if place := next((each for each in usual if len(each) == 1 and each <= pool), None):
                return [tuple(place)]
        elif len(skill.tags) == 1 and (len(pool) == 1 or (referents.latest and referents.antecedent(tag))):
            return referents.antecedent(tag) or [tuple(pool)]  # "cap the tube before shaking"
        question = f"Which {spoken(tag)} do you mean, for {str(statement)!r}?"
        return referents.settle(question, (statement, tag), referents.lexicon.in_order(pool))

    def _judged(self, wish: str, matches: Sequence[Match], sure_of: float) -> Match | None:
        """The match that both judges take for the wish. If they are in doubt, the person is asked."""
        best = max((match.least_fit for match in matches if match.fits), default=0.0)
        enough = max(PARTLY_KNOWN, min(best, POINTED))
        possible = [m for m in matches if (m.least_fit >= enough if m.fits else m.evidence or best < PARTLY_KNOWN)]
        deeds = [_deed(match) for match in possible]
        told = [_with_tag(deed, match, wish.split()[0]) for deed, match in zip(deeds, possible, strict=True)]
        nearest = self._judge.shortlist(wish, deeds) if len(possible) > MOST_JUDGED else range(len(possible))
        scores: dict[int, float] = {}
        for at in sorted(nearest, key=lambda at: -possible[at].evidence)[:MOST_JUDGED]:
            scores[at] = self._judge.is_paraphrase(wish, told[at])
            scores[at] *= self._judge.is_wanted(wish, told[at]) if scores[at] > WORTH_ASKING else 0
            if scores[at] > _BEYOND_DOUBT:
                break
        chosen = max(scores, key=scores.__getitem__, default=None)
        if chosen is None or scores[chosen] < WORTH_ASKING:
            return None
        skill = possible[chosen].skill
        if sure_of == SURE_OF_ACTION and isinstance(skill, Action) and not skill.families & _OF_HANDLING:
            sure_of = _SURE_OF_OWN_ACTION
        is_meant = scores[chosen] > sure_of or self._referents.request.confirm(f"Do you mean: {deeds[chosen]}?")
        return possible[chosen] if is_meant else None


def _is_ditransitive(statement: Statement) -> bool:
    """ "Give the fern a drink" may be no delivery."""
    return statement.words[0] == "give" and not (english.PLACING | english.SPEAKER) & {*statement.words}


def deed_of(skill: Skill, things: Sequence[str]) -> str:
    """As the library puts it, but never "put it in you"."""
    is_served = isinstance(skill, Action) and Family.MOVE in skill.families and things[-1] == "you"
    return f"bring {things[0]} to you" if is_served else skill.phrase(things)


def with_article(words: Words) -> str:
    if english.SPEAKER & {*words[:1]}:
        return "you"
    is_bare = words[0] not in english.DETERMINERS | english.PRONOUNS and not words[0][0].isdigit()
    return "the " * is_bare + text_of(words)


def _spelt_out(words: Words) -> Words:
    """To say that the tray is empty is to tell of what is on it."""
    at = position(words, english.COPULAS)
    if words[-1] != "empty" or at == len(words):
        return words
    return ("anything", "is", *["not"] * ("not" not in words), "at", *words[:at])


def _with_tag(deed: str, match: Match, verb: str) -> str:
    """If the person's verb is in the tag, the judge should see it: to feed a plant is to fertilise it."""
    if isinstance(match.skill, Action) and match.phrases and stem(verb) in stems(match.skill.contract.tag)[1:]:
        return f"{deed} ({as_data(match.skill.contract.tag)[:LONGEST_DESCRIPTION]})"
    return deed


def _deed(match: Match) -> str:
    things, skill = [with_article(phrase or ("it",)) for phrase in match.phrases], match.skill
    if isinstance(skill, State) and skill.actions and len(skill.actions[0].tags) == len(things) == 1:
        return skill.actions[0].phrase(things)
    return deed_of(skill, things)
