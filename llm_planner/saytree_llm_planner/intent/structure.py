"""Whether the conditions, alternatives and negations of a restatement are those that were spoken."""

from collections.abc import Sequence

from saytree_behavior_lib.errors import Question
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.alignment import statements_of
from saytree_llm_planner.intent.statements import Line, Statement
from saytree_llm_planner.intent.thesaurus import OPPOSITES
from saytree_llm_planner.intent.utterance import Clause, Utterance
from saytree_llm_planner.words import word_set

_ALTERNATIVES = word_set("or otherwise else alternatively if")
_CONDITIONAL = word_set("if unless case provided whether otherwise else long should when")
_FORBIDDING = word_set("leave away alone clear")
_OF_STATES = word_set("keep leave let want need should")
_EXCEPTING = english.EXCEPTING | word_set("leave free non")


def unclear(what: str) -> Question:
    return Question(f"I did not understand {what}. Please say it another way.")


def check_structure(utterance: Utterance, lines: Sequence[Line]) -> None:
    if not lines:
        return
    clauses, statements = utterance.clauses, statements_of(lines)
    tested = {statement.clause for line in lines for options in line.condition for statement in options}
    if tested and not _CONDITIONAL & {*utterance.words}:
        raise Question("Should I make that so, or only check whether it is? Please say it with 'first' or with 'if'.")
    for at, clause in enumerate(clauses):
        if clause.is_condition and at not in tested:
            raise unclear(f"the condition {str(clause)!r}")
        homed = [statement for statement in statements if statement.clause == at]
        if homed and not clause.is_remark and not _is_negated_alike(clause, homed, clauses):
            raise unclear(f"what to do and what not to do in {str(clause)!r}")
    has_choice = any(len(options) > 1 for line in lines for options in (*line.condition, line.options))
    has_choice |= any("or" in each.words and not each.is_negative for each in statements)
    is_lost = any(map(_offers_choice, clauses)) and not has_choice and not any(line.is_else for line in lines)
    if is_lost or (has_choice and not _ALTERNATIVES & {*utterance.words}):
        raise unclear("which things are alternatives")


def _is_negated_alike(clause: Clause, homed: Sequence[Statement], clauses: Sequence[Clause]) -> bool:
    is_written = any(each.is_negative for each in homed)
    written = {word for statement in homed for word in statement.words}
    if any(word[2:] in written and word not in written for word in clause.words if word.startswith("un")):
        is_written = not is_written  # "unlocked" has become "not locked"
    elif clause.is_negative and not is_written and _OF_STATES & {*clause.words}:
        # "Don't leave it on" has become "ensure it is off".
        opposites = {each for word in clause.words for each in OPPOSITES.get(word, ())} or {"off"}
        is_written = bool(opposites & written - {*clause.words})
    if clause.is_negative != ("unless" in clause.opener):
        return is_written
    # The model may bring an exception in from another clause, or put "stay away" as "never".
    has_ground = _FORBIDDING & {*clause.words} or any(c.is_negative or _EXCEPTING & {*c.words} for c in clauses)
    return not is_written or bool(has_ground and not clause.is_condition)


def _offers_choice(clause: Clause) -> bool:
    return "or" in (*clause.opener, *clause.words) and not (clause.is_negative or clause.is_remark or clause.corrects)
