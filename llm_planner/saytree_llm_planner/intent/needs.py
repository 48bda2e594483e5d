"""A person may only tell of a need. If the robot cannot do what the model thought of, it may know another remedy."""

import re
from collections.abc import Iterator
from itertools import pairwise

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.skills import Skills
from saytree_llm_planner.intent.thesaurus import Family
from saytree_llm_planner.intent.utterance import Utterance

MOST_REMEDIES = 16
_NEED = re.compile(r"i (am(?! at| in| going)|feel|(need|want|have) to)\b|(is|are) there (any|some)|do you have")
_NO_REMEDY = {Family.GO, Family.TAKE, Family.FIND}


def tells_of_a_need(utterance: Utterance, restatement: str) -> bool:
    """Whether the person asks for no action, and yet the model thought of one, or they say how they feel."""
    asides = {at: each for at, each in enumerate(utterance.clauses) if not (each.is_remark or _NEED.match(str(each)))}
    padding = english.FUNCTION_WORDS | english.COURTESIES
    is_all_told = all(
        {*clause.words} <= padding or (at == 0 and utterance.is_aside(at)) for at, clause in asides.items()
    )
    is_taken_up = english.words_in(restatement)[:1] not in ((), ("nothing",), utterance.words[:1])
    has_need = is_taken_up or bool(_NEED.match(" ".join(utterance.words)))
    return is_all_told and len(asides) < len(utterance.clauses) and has_need


def remedies(
    need: str, skills: Skills, lexicon: Lexicon, judge: Judge, facts: Facts, *, can_serve: bool
) -> Iterator[str]:
    """The commands that are likeliest to help. Whether one does is for the audit to say."""
    commands: dict[str, dict[str, str]] = {}
    for action in skills.of_family(Family.MOVE)[:1] if can_serve else ():
        commands = {name: {spoken(name): f"bring {spoken(name)} to me"} for name in lexicon.pool(action.tags[0])}
    served = {*commands}
    nouns = (word for before, word in pairwise(("", *english.words_in(need))) if before != "to")
    named = {name for word in nouns if word not in english.FUNCTION_WORDS for name in lexicon.singled_out(word)}
    at_hand: dict[str, str] = {}
    for action in (each for each in skills.actions if len(each.tags) == 1 and not each.families & _NO_REMEDY):
        pool = lexicon.pool(action.tags[0])
        for name in lexicon.in_order(pool & named or pool):
            if (aim := action.literal([name])) and not facts.holds(aim.formula):
                command = action.phrase([spoken(name)])
                (at_hand if name in named else commands.setdefault(name, {}))[command] = command
    wanted = f"{need}, something to help"

    def best_of(offered: dict[str, str]) -> Iterator[str]:
        if labels := list(offered):
            yield offered[labels[judge.best(wanted, labels) if labels[1:] else 0]]

    yield from best_of(at_hand)  # what is wrong with a thing is most often mended on that thing
    if names := lexicon.in_order(commands):
        # A guess such as "mop" may be the verb of a command, and no thing.
        told = [
            f"{lexicon.description(name)}: {', '.join(commands[name])}"
            if name not in served
            else lexicon.description(name)
            for name in names
        ]
        first, *others = (names[at] for at in judge.nearest_to_need(wanted, told))
        for among in ([first], others[:1], others[1:MOST_REMEDIES]):
            yield from best_of({label: command for name in among for label, command in commands[name].items()})


def tells_of_surroundings(utterance: Utterance, restatement: str) -> bool:
    """To "it is cold in here" the model would bring something, where the robot may have a heater."""
    is_impersonal = any(clause.words[:2] == ("it", "is") for clause in utterance.clauses)
    return is_impersonal and restatement.startswith("bring") and tells_of_a_need(utterance, restatement)
