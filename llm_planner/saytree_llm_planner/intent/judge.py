"""Narrow questions to the model, for what code cannot settle from the words alone.

Asked to choose a command, a small model turns any request into the nearest one. Asked about one pair of phrases, it
knows well enough that pouring is not putting and that ketchup is not mustard.
"""

from collections.abc import Sequence
from functools import lru_cache

from saytree_llm_planner.intent import judge_prompts as prompts
from saytree_llm_planner.model import Model

_NAME_TOKENS = 64
_ANSWERS_KEPT = 256
_IN_DOUBT = (0.5, 0.85)
_OF_SOME_HELP = 0.3


class Judge:
    """Each answer is how likely the model is to say yes."""

    def __init__(self, model: Model) -> None:
        self._model = model
        for prompt in prompts.EVERY_ONE:
            model.prepare(prompt)
        # A reading is worked out again once a question of the robot's has been answered.
        self._agreement = lru_cache(_ANSWERS_KEPT)(model.agreement)
        self.shortlist = model.shortlist
        self.forget = self._agreement.cache_clear

    def is_wanted(self, wish: str, deed: str) -> float:
        return self._agreement(prompts.ACTION_PROMPT, prompts.of_action(wish, deed))

    def is_paraphrase(self, order: str, other: str) -> float:
        return self._agreement(prompts.PARAPHRASE_PROMPT, f"{order} | {other}")

    def helps(self, trouble: str, deed: str) -> float:
        return self._agreement(prompts.HELP_PROMPT, f"{trouble} | {deed}")

    def serves(self, need: str, name: str, description: str) -> float:
        """Where the first judge is in doubt, a second may veto: a plate is nothing to eat."""
        sureness = self.is_wanted(need, f"bring the {name} to you")
        is_doubted = _IN_DOUBT[0] < sureness < _IN_DOUBT[1]
        return (
            _IN_DOUBT[0]
            if is_doubted and self.helps(need.lower(), f"bring the {description}") < _OF_SOME_HELP
            else sureness
        )

    def is_meant(self, phrase: str, thing: str) -> float:
        return self._agreement(prompts.THING_PROMPT, prompts.of_thing(phrase, thing))

    def is_request(self, clause: str) -> float:
        return self._agreement(prompts.REQUEST_PROMPT, clause)

    def nearest_to_need(self, need: str, descriptions: Sequence[str]) -> list[int]:
        """A small model knows that a spill needs a mop far better than it can find the cloth in a list.

        The first is nearest to what it thought of, and the next to the words of the need.
        """
        guess = self._model.complete(prompts.GUESS_PROMPT, need, max_tokens=_NAME_TOKENS)
        by_guess, by_need = (self.shortlist(text, descriptions) for text in (guess, need))
        return list(dict.fromkeys([*by_guess[:1], *by_need[:1], *by_guess]))

    def best(self, phrase: str, names: Sequence[str]) -> int:
        """Some name, however far. A grammar would turn the "sponge" that the model wants into "screwdriver"."""
        picked = self._model.complete(
            prompts.CHOICE_PROMPT, prompts.of_choice(phrase, sorted(names)), max_tokens=_NAME_TOKENS
        )
        picked = picked.lower().strip(".'\"")
        return names.index(picked) if picked in names else self.shortlist(picked, names)[0]
