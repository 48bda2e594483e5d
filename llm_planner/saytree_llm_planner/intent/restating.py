"""The model's restatements of an instruction. A second is asked for only if the first fails the checks."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.conversation import BRING_HELP
from saytree_llm_planner.intent.prompt import INTENT_PROMPT
from saytree_llm_planner.intent.thesaurus import families_of
from saytree_llm_planner.intent.utterance import Utterance
from saytree_llm_planner.model import Model, ModelError, gbnf_text
from saytree_llm_planner.words import stem, stems, word_set

_LEAST_TOKENS = 32
_TOKENS_PER_WORD = 3
_WORDS_ADDED = 4
_STRUCTURE = word_set("ensure never to is not it")
_NEED = re.compile(r"i (am(?! at| in| going)|feel|(need|want|have) to)\b|(is|are) there (any|some)|do you have")
_ABOUT_FAILURE = frozenset(stems("fail failure recover recovery retry wrong error mistake slip again problem"))
_WITH_FAILURE = frozenset(stems("detect handle fix check notice try case task during drop miss fall happen keep work"))


class Restater:
    def __init__(self, model: Model) -> None:
        self._model = model
        model.prepare(INTENT_PROMPT)

    def restatements(self, utterance: Utterance, is_verb: Callable[[str], bool], *, can_serve: bool) -> Iterator[str]:
        free = self._restate(utterance)
        yield free
        written = english.words_in(free)
        if can_serve and _tells_of_a_need(utterance, written):
            # The robot cannot do what the model thought of, but it may have a thing that helps.
            yield BRING_HELP
        elif self._model.obeys_grammars and _departs(utterance, written):
            with suppress(ModelError):  # it may ramble, and then the first objection stands
                yield self._restate(utterance, _own_words_grammar(utterance, is_verb))

    def _restate(self, utterance: Utterance, grammar: str | None = None) -> str:
        max_tokens = _LEAST_TOKENS + _TOKENS_PER_WORD * len(utterance.words)
        return self._model.complete(INTENT_PROMPT, utterance.text, max_tokens=max_tokens, grammar=grammar)


def _tells_of_a_need(utterance: Utterance, written: english.Words) -> bool:
    """Whether the person asks for no action, and yet the model thought of one, or they tell how they feel."""
    asides = [clause for clause in utterance.clauses if not clause.is_remark and not _NEED.match(str(clause))]
    is_all_told = all({*clause.words} <= english.FUNCTION_WORDS | english.COURTESIES for clause in asides)
    is_taken_up = written[:1] not in ((), ("nothing",)) and written[0] != utterance.words[0]
    return (
        is_all_told
        and len(asides) < len(utterance.clauses)
        and (is_taken_up or bool(_NEED.match(" ".join(utterance.words))))
    )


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
    text = re.sub(r"(?i)(?<=\w)[.,;]? (and )?if [^.,;]* fails?,? (recover|retry|try again)\W*$", "", text)
    for boundary in re.finditer(r"[.,;!(]\s*|\s(?=(and|with|if|but)\s)", text):
        words = [word for word in english.words_in(text[boundary.end() :]) if word.isalnum()]
        content = {stem(word) for word in words if word not in english.FUNCTION_WORDS | english.COURTESIES}
        if english.ANY & {*words[:2]}:  # "and something to help me recover" is a thing
            continue
        if content and content <= _ABOUT_FAILURE | _WITH_FAILURE and _ABOUT_FAILURE & set(map(stem, words)):
            # "Don't retry" changes what is asked, so it stays to be answered.
            return text if english.NEGATIONS & set(words) else text[: boundary.start()] or text
    return text
