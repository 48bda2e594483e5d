"""A person may only tell of a need. If the robot cannot do what the model thought of, it may know another remedy."""

import re

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.judge import Judge
from saytree_llm_planner.intent.lexicon import Lexicon
from saytree_llm_planner.intent.skills import Skills
from saytree_llm_planner.intent.thesaurus import Family
from saytree_llm_planner.intent.utterance import Utterance

MOST_REMEDIES = 20
_NEED = re.compile(r"i (am(?! at| in| going)|feel|(need|want|have) to)\b|(is|are) there (any|some)|do you have")
_NO_REMEDY = {Family.GO, Family.TAKE, Family.FIND}


def tells_of_a_need(utterance: Utterance, restatement: str) -> bool:
    """Whether the person asks for no action, and yet the model thought of one, or they say how they feel."""
    asides = [clause for clause in utterance.clauses if not clause.is_remark and not _NEED.match(str(clause))]
    is_all_told = all({*clause.words} <= english.FUNCTION_WORDS | english.COURTESIES for clause in asides)
    is_taken_up = english.words_in(restatement)[:1] not in ((), ("nothing",), utterance.words[:1])
    has_need = is_taken_up or bool(_NEED.match(" ".join(utterance.words)))
    return is_all_told and len(asides) < len(utterance.clauses) and has_need


def remedy(need: str, skills: Skills, lexicon: Lexicon, judge: Judge, facts: Facts, *, can_serve: bool) -> str | None:
    """The command that the model thinks likeliest to help. Whether it does help is for the audit to say."""
    served = skills.of_family(Family.MOVE)[:1] if can_serve else []
    actions = [each for each in skills.actions if len(each.tags) == 1 and not each.families & _NO_REMEDY]
    commands: dict[str, tuple[str, str]] = {}
    for action in served + actions:
        for name in lexicon.in_order(lexicon.pool(action.tags[0])):
            if action in served:
                commands[spoken(name)] = f"bring {spoken(name)} to me", name
            elif (aim := action.literal([name])) and not facts.holds(aim.formula):
                commands[action.phrase([spoken(name)])] = action.phrase([spoken(name)]), name
    labels = list(commands)
    if len(labels) > MOST_REMEDIES:
        # A thing is found by its description, whose vector is kept, and not by each command for it.
        names = list(dict.fromkeys(name for _, name in commands.values()))
        ranks = {names[at]: rank for rank, at in enumerate(judge.shortlist(need, [*map(lexicon.description, names)]))}
        labels = sorted((each for each in labels if commands[each][1] in ranks), key=lambda e: ranks[commands[e][1]])
    labels = labels[:MOST_REMEDIES]
    return commands[labels[judge.best(f"{need}, something to help", labels)]][0] if labels else None
