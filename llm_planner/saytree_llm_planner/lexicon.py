"""The words by which a world's entities can be named."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.world import World
from saytree_llm_planner.instruction import as_data
from saytree_llm_planner.words import FILLER, stem, stems, tokens

_NOUNS_TOO = {"can", "back", "well"}


class Lexicon:
    def __init__(self, world: World) -> None:
        self.world = world
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._by_word: defaultdict[str, set[str]] = defaultdict(set)
        self._name_words: defaultdict[str, set[str]] = defaultdict(set)
        self._words_of: defaultdict[str, set[str]] = defaultdict(set)
        for name, entity in world.entities.items():
            for phrase in (spoken(name), *entity.aka):
                for key in _keys(tokens(phrase)):
                    self._by_name[key].append(name)
                for word in stems(phrase):
                    self._name_words[word].add(name)
            for word in tokens(" ".join([spoken(name), *entity.aka, *map(spoken, entity.tags)])) + [
                word for word in tokens(entity.about) if word not in FILLER - _NOUNS_TOO
            ]:
                self._by_word[stem(word)].add(name)
                self._words_of[name].add(stem(word))

    def named(self, words: Sequence[str]) -> list[str]:
        """The entities of which these words are the whole name or another name: "soft drink", "the first table"."""
        return next((list(dict.fromkeys(self._by_name[key])) for key in _keys(words) if key in self._by_name), [])

    def described(self, word: str) -> set[str]:
        """The entities with this word in a name, a tag or their description."""
        return self._by_word.get(stem(word), set())

    def partly_named(self, word: str) -> set[str]:
        return self._name_words.get(stem(word), set())

    def words_of(self, names: Iterable[str]) -> set[str]:
        return {word for name in names for word in self._words_of[name]}

    def description(self, name: str) -> str:
        entity = self.world.entities[name]
        details = as_data(", ".join(filter(None, [*entity.aka, entity.about])))
        return f"{spoken(name)} ({details})" if details else spoken(name)


def _keys(words: Sequence[str]) -> list[str]:
    """From the strictest comparison to the loosest: letter for letter, then stems with numbers last."""
    stemmed = sorted(map(stem, words), key=str.isdecimal)
    return ["".join(words), f"~{''.join(stemmed)}"]
