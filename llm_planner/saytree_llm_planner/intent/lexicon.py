"""The words by which a world's entities can be named."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.world import Entity, World
from saytree_llm_planner.instruction import as_data
from saytree_llm_planner.intent import english
from saytree_llm_planner.intent.thesaurus import CONTAINERS, synonyms
from saytree_llm_planner.words import stem, stems, tokens

LONGEST_DESCRIPTION = 120
_LACKING = re.compile(r"\b(?:no|non|not|without|zero)[ -](\w+)|\b(\w+)(?:[ -]free|(?<=\w{4})less)\b")
_THE_SPEAKER = ("me", "here", "us", "user", "operator", "requester", "you", "person", "human", "customer")


class Lexicon:
    def __init__(self, world: World) -> None:
        self.world = world
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._by_word: defaultdict[str, set[str]] = defaultdict(set)
        self._by_participle: defaultdict[str, set[str]] = defaultdict(set)
        """What is "expired" is not all that "expires"."""
        self._by_tag: defaultdict[str, set[str]] = defaultdict(set)
        self._lacking: defaultdict[str, set[str]] = defaultdict(set)
        self._name_words: defaultdict[str, set[str]] = defaultdict(set)
        self._words_of: defaultdict[str, set[str]] = defaultdict(set)
        self._order = {name: at for at, name in enumerate(world.entities)}
        self._pools: dict[str | None, frozenset[str]] = {None: frozenset(world.entities)}
        for name, entity in world.entities.items():
            self._index(name, entity)
        self.speakers = next(filter(None, (self.named([word]) for word in _THE_SPEAKER)), [])
        """Where "me" and "here" are, if the world says."""

    def pool(self, tag: str | None) -> frozenset[str]:
        if tag not in self._pools:
            self._pools[tag] = frozenset(self.world.tagged(tag or ""))
        return self._pools[tag]

    def in_order(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=self._order.__getitem__)

    def named(self, words: Sequence[str]) -> list[str]:
        """The entities of which these words are the whole name or another name: "soft drink", "the first table"."""
        return next((list(dict.fromkeys(self._by_name[key])) for key in _keys(words) if key in self._by_name), [])

    def described(self, word: str) -> set[str]:
        """The entities with this word, or one that means the same, in a name, a tag or their description."""
        fitting = set[str]().union(*(self._by_word.get(_root(each), ()) for each in synonyms(stem(word))))
        return self._by_participle.get(word, fitting) & fitting

    def knows(self, word: str) -> bool:
        return any(_root(each) in self._by_word for each in synonyms(stem(word)))

    def of_kind(self, word: str) -> set[str]:
        return self._by_tag.get(_root(stem(word)), set())

    def lacking(self, word: str) -> set[str]:
        """The entities that are said to be without it: "sugar-free", "no sugar"."""
        return self._lacking.get(_root(stem(word)), set())

    def partly_named(self, word: str) -> set[str]:
        return self._name_words.get(stem(word), set())

    def respelt(self, word: str) -> str | None:
        """The one word of a name that is a letter away."""
        near = process.extract(stem(word), [*self._name_words], scorer=OSA.distance, score_cutoff=1, limit=2)
        return near[0][0] if len(near) == 1 and word[4:] and word.isalpha() else None

    def singled_out(self, word: str) -> set[str]:
        """The entity that this word is the name of, or the only one that it describes."""
        fitting = self.described(word)
        return {*self.named([word])} or (fitting if len(fitting) == 1 else set())

    def tells_of(self, word: str, names: Iterable[str]) -> bool:
        roots = {_root(each) for each in synonyms(stem(word))}
        return any(roots & self._words_of[name] for name in names if name in self._words_of)

    def is_called(self, name: str, words: Sequence[str], tag: str | None) -> bool:
        """Whether some word says what the entity is. One that only qualifies it does not: "apple" of apple juice.

        The `tag` of the port goes without saying: where only doors can be locked, "the gym" is the gym door.
        """
        if tag and name.endswith(f"_{tag}"):
            return True
        entity = self.world.entities[name]
        phrases = [
            [each for each in stems(text) if each.isalpha() and each[1:]] for text in (spoken(name), *entity.aka)
        ]
        nouns = {phrase[-1] for phrase in phrases if phrase} | {*stems(" ".join(map(spoken, entity.tags)))}
        about = english.words_in(entity.about)
        nouns |= {*map(stem, about[: english.position(about, english.PREPOSITIONS | english.JOINERS)][-1:])}
        said = {each for word in words for each in synonyms(stem(word))}
        return bool(nouns & (said | CONTAINERS)) or any(not word.isalpha() for word in said)

    def siblings(self, name: str) -> list[str]:
        """The entities of its narrowest kind that has others too."""
        kinds = [self.world.tagged(tag) for tag in self.world.entities[name].tags]
        nouns = [self.in_order(self.partly_named(word)) for word in tokens(spoken(name))[-1:] if word.isalpha()]
        return min((kind for kind in nouns + kinds if len(kind) > 1), key=len, default=[name])

    def description(self, name: str, *, with_kinds: bool = True) -> str:
        """Its widest tag is taken for the type of a port, which says nothing."""
        entity = self.world.entities[name]
        widest = max(len(self.world.tagged(tag)) for tag in entity.tags)
        kinds = [spoken(tag) for tag in entity.tags if with_kinds and len(self.world.tagged(tag)) < widest]
        details = as_data(", ".join(filter(None, [*entity.aka, *kinds, entity.about])))[:LONGEST_DESCRIPTION]
        return f"{spoken(name)} ({details})" if details else spoken(name)

    def _index(self, name: str, entity: Entity) -> None:
        for phrase in (spoken(name), *entity.aka):
            for key in _keys([word for word in tokens(phrase) if word.isalnum()]):
                self._by_name[key].append(name)
            for word in stems(phrase):
                self._name_words[word].add(name)
        for tag in entity.tags:
            self._by_tag[_root(stem(tag))].add(name)
        names = " , ".join([spoken(name), *entity.aka, *map(spoken, entity.tags)]).lower()
        about = entity.about.lower()
        for found in _LACKING.finditer(f"{names} , {about}"):
            self._lacking[_root(stem(found[1] or found[2]))].add(name)
        for word in tokens(f"{names} {about}"):
            if word.endswith("ed"):
                self._by_participle[word].add(name)
        described = [word for word in tokens(about) if word not in english.FUNCTION_WORDS]
        for root in {_root(stem(word)) for word in (*tokens(names), *described) if word.isalnum()}:
            self._words_of[name].add(root)
            if name not in self._lacking.get(root, ()):
                self._by_word[root].add(name)


@lru_cache(maxsize=65_536)
def _root(word_stem: str) -> str:
    """Looser than a stem, so that "sugary" tells of sugar."""
    return re.sub(r"(?<=\w{4})[iey]$", "", word_stem)


def _keys(words: Sequence[str]) -> list[str]:
    """From the strictest comparison to the loosest: letter for letter, then stems with numbers last."""
    stemmed = sorted(map(stem, words), key=str.isdecimal)
    return ["".join(words), f"~{''.join(stemmed)}"]
