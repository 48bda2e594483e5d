"""What a supervisor says during a job, as edits. The model translates; code checks each number and each verb."""

import re
from collections.abc import Iterable, Sequence

from saytree_behavior_lib.errors import Question, Refusal
from saytree_llm_planner import words as english
from saytree_llm_planner.jobs import evidence
from saytree_llm_planner.jobs.amendment_prompts import EDIT_PROMPT, KIND_GRAMMAR, KIND_PROMPT, OBSTACLE, PLAN
from saytree_llm_planner.jobs.edits import Edit, Verb, edit_rules, is_change, parse_edits
from saytree_llm_planner.jobs.mending import mend, pointed
from saytree_llm_planner.model import Model
from saytree_llm_planner.spoken_numbers import stated
from saytree_llm_planner.words import tokens, word_set

_REPLY_TOKENS = 160
_ABLE_TO = (
    "I can skip, reorder or repeat walls, change strokes and speeds, keep away from people or places, "
    "keep to working hours, and answer questions about the work."
)
# A reason opens with one of these words, or is a closing remark with no number in it and no further wish.
_REASON = re.compile(
    r"\b(because|due to|since)\b[^.,;!?]*|, (the|it|they|there)\b(?!.*\b(too|also|well|should|must|needs?)\b)[^\d,;]*$",
    re.IGNORECASE,
)
_COLOURS = "red|orange|yellow|green|blue|purple|violet|pink|brown|black|white|gr[ae]y|beige|cream|colou?r"
_BEYOND_THE_ROBOT = re.compile(
    rf"\b(paint|make|use|do|give|want|with|in)\b[^,.;]*\b({_COLOURS}|ceiling)s?\b(?! (room|wall|door))", re.IGNORECASE
)
_REFERS_BACK = word_set("too also well same likewise instead and")
# What a mere report of an obstacle may lead to. Each only holds the robot back.
_CAUTIOUS = {Verb.SKIP, Verb.DO_LAST, Verb.SPEED, Verb.KEEP_AWAY, Verb.STAY_OUT}

Exchange = tuple[str, Sequence[Edit]]
"""What was said last, and what was made of it."""


class AmendmentReader:
    def __init__(self, model: Model, rooms: Iterable[str]) -> None:
        self._model = model
        self._room_words = frozenset(word for room in rooms for word in tokens(room) if word.isalnum())
        model.prepare(KIND_PROMPT)
        model.prepare(EDIT_PROMPT)

    def read(self, sentence: str, before: Exchange | None = None) -> tuple[Edit, ...]:
        """Raises a Refusal or a Question rather than guess."""
        request = _REASON.sub("", sentence)
        if _BEYOND_THE_ROBOT.search(request):
            raise Refusal(f"I paint walls only, with the one paint that I carry. {_ABLE_TO}")
        earlier = (before[0], "\n".join(map(str, before[1]))) if before and _leans_on_history(sentence) else ()
        context = " ".join([*earlier[:1], sentence])
        edits = self._translate(context, *earlier, sentence)
        if not is_change(edits):
            return edits
        if not evidence.is_plain(" ".join([*earlier[:1], request]), edits, self._room_words):
            kind = self._model.complete(KIND_PROMPT, context, max_tokens=_REPLY_TOKENS, grammar=KIND_GRAMMAR).lower()
            if not (kind.startswith(PLAN) or (kind.startswith(OBSTACLE) and {e.verb for e in edits} <= _CAUTIOUS)):
                raise Refusal(f"I found nothing that I can do in {sentence!r}. {_ABLE_TO}")
        for edit in edits:
            evidence.check_against_words(edit, context)
        evidence.check_nothing_dropped(request, edits)
        return edits

    def _translate(self, context: str, *turns: str) -> tuple[Edit, ...]:
        verbs = {Verb.ASK} if _only_asks(turns[-1]) else evidence.verbs_in(context)
        groups = evidence.groups_in(context) | ({"all"} if verbs & evidence.GIVEN_TO_ALL else set())
        rules = edit_rules(verbs, groups, self._room_words & set(tokens(context)), evidence.topics_in(turns[-1]))
        grammar = f'root ::= edit ("\\n" edit){{0,7}}\n{rules}'
        edits = parse_edits(self._model.complete(EDIT_PROMPT, *turns, max_tokens=_REPLY_TOKENS, grammar=grammar))
        edits = mend([pointed(edit, turns[-1]) for edit in edits], context)
        if not edits or (_only_asks(turns[-1]) and is_change(edits)):
            raise Question("I heard no change in that. What would you like?")
        return edits


def _only_asks(sentence: str) -> bool:
    """ "Why did you skip 3?" must never skip anything."""
    return all(map(evidence.is_question, re.findall(r"[^.?!;]*\w[^.?!;]*", sentence)))


def _leans_on_history(sentence: str) -> bool:
    """Earlier turns cost time and mislead a small model, so only a fragment or a reference back gets them."""
    words = [word for word in tokens(sentence) if word.isalnum()]
    has_own_verb = evidence.verbs_in(sentence) - {Verb.SKIP, Verb.SPEED} or re.search(
        evidence.SKIPPING, sentence.lower()
    )
    is_fragment = all(word in english.FILLER | {"location", "wall", "number"} or stated(word) for word in words)
    return not has_own_verb and (is_fragment or bool(_REFERS_BACK & {*words[:1], *words[-2:]}) or "same" in words)
