"""The model's restatements of an instruction. A second is asked for only if the first fails the checks."""

import re
from collections.abc import Callable

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.prompt import INTENT_PROMPT
from saytree_llm_planner.intent.thesaurus import families_of
from saytree_llm_planner.intent.utterance import Utterance
from saytree_llm_planner.model import Model, ModelError, gbnf_text
from saytree_llm_planner.words import stem, stems, word_set

_LEAST_TOKENS = 32
_TOKENS_PER_WORD = 3
_WORDS_ADDED = 4
_STRUCTURE = word_set("ensure never to is not it")
_ABOUT_FAILURE = frozenset(stems("fail failure recover recovery retry wrong error mistake slip again problem"))
_WITH_FAILURE = frozenset(
    stems("detect handle fix check notice try case task during while do drop miss fall happen keep work")
)


def restate(model: Model, utterance: Utterance, grammar: str | None = None) -> str:
    max_tokens = _LEAST_TOKENS + _TOKENS_PER_WORD * len(utterance.words)
    return model.complete(INTENT_PROMPT, utterance.text, max_tokens=max_tokens, grammar=grammar)


def restate_closely(model: Model, utterance: Utterance, first: str, is_verb: Callable[[str], bool]) -> str | None:
    """A second try, in the person's words alone. There is none if the first kept to them."""
    if not (model.obeys_grammars and _departs(utterance, english.words_in(first))):
        return None
    try:
        return restate(model, utterance, _own_words_grammar(utterance, is_verb))
    except ModelError:  # it may ramble, and then the objection to the first stands
        return None


def _departs(utterance: Utterance, written: english.Words) -> bool:
    """Whether a faithful copy would have been any different."""
    asked = (word for clause in utterance.clauses if not clause.is_remark for word in clause.words)
    unimportant = (english.FUNCTION_WORDS | english.COURTESIES) - english.NEGATIONS - {"from", "or", "me"}
    said, restated = {*map(stem, utterance.words)}, {*map(stem, written)}
    changed = ({stem(word) for word in asked if word not in unimportant} - restated) | (
        restated - said - {"to", "noth"}
    )
    kin = {family for word in said for family in families_of(word, said)}
    kin &= {family for word in restated for family in families_of(word, restated)}
    return any(word.isalnum() and not families_of(word, said | restated) & kin for word in changed)


def _own_words_grammar(utterance: Utterance, is_verb: Callable[[str], bool]) -> str:
    """Only the person's words, so that a model that strayed cannot stray again."""
    said = set(re.findall(r"\w+(?:['-]\w+)?", utterance.text))
    verbs = set() if any(map(is_verb, said - {"go", "goes"})) else {"bring", "go"}
    words = sorted(said | {word.lower() for word in said} | _STRUCTURE | verbs)
    marks = '";" | ":" | "; else:"' if {"if", "unless"} & {*utterance.words} else '";"'
    words += ["if"] * ("unless" in utterance.words)
    root = f'root ::= (" " word ({marks})?){{1,{len(utterance.words) + _WORDS_ADDED}}} "\\n"'
    return f"{root}\nword ::= {' | '.join(map(gbnf_text, words))}"


def without_recovery_remarks(text: str) -> str:
    """Drop a closing "recover if it slips". Every tree recovers anyway, and a small model would invent steps for it."""
    text = re.sub(
        r"(?i)(?<=\w)[.,;]? (and )?if [^.,;]* fails?,?( (and|then|just|recover|retry|try again))+\W*$", "", text
    )
    for boundary in re.finditer(r"[.,;!(]\s*|\s(?=(and|with|if|but)\s)", text):
        words = [word for word in english.words_in(text[boundary.end() :]) if word.isalnum()]
        content = {stem(word) for word in words if word not in english.FUNCTION_WORDS | english.COURTESIES}
        if english.ANY & {*words[:2]}:  # "and something to help me recover" is a thing
            continue
        if content and content <= _ABOUT_FAILURE | _WITH_FAILURE and _ABOUT_FAILURE & set(map(stem, words)):
            # "Don't retry" changes what is asked, so it stays to be answered.
            return text if english.NEGATIONS & set(words) else text[: boundary.start()] or text
    return text
