"""A world: the things that can be named, and the facts that hold at the start."""

from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from saytree_behavior_lib.building import Building, StanceTuple
from saytree_behavior_lib.documents import Items, Many, Schema, YamlFile, by_name
from saytree_behavior_lib.errors import InputError, Refusal, unknown
from saytree_behavior_lib.formula_parser import rejoined
from saytree_behavior_lib.geometry import Body, Site
from saytree_behavior_lib.names import Name, Tag, by_folded_name, fold

MAX_ENTITIES = 20_000
MAX_FACTS = 100_000


class Entity(Schema):
    """A thing or a place. Its tags are the port types that it fits, its kinds and its properties."""

    tags: Many[Tag] = Field(alias="is", min_length=1)
    aka: Many[str] = ()
    """Other names for it."""
    about: str = ""
    """A description, whose words can also name it."""
    position: str = ""
    """How people say that something is there, if not "on the …": `in the bin`."""
    body: Body | None = None
    site: Site | None = None
    stance: StanceTuple | None = None
    """Where the robot stands when it is at this location."""


class WorldFile(Schema):
    version: Literal["1"] = "1"
    entities: Annotated[dict[Name, Entity], by_name(MAX_ENTITIES)]
    facts: Annotated[Items[str], Field(max_length=MAX_FACTS), BeforeValidator(rejoined)] = ()
    """What is true at the start, such as `at(cup, tray)`. All else is false."""
    building: Building | None = None


class World:
    """The entities by name and by tag. `Domain` checks `facts` against a library."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        """With `content`, `path` only names the world in messages."""
        self.file = YamlFile(path, content)
        document = self.file.parse(WorldFile)
        self.entities = document.entities
        self.facts = document.facts
        self.building = document.building
        self.no_go = self.building.no_go if self.building else {}
        self._names = by_folded_name(self.entities)
        self._tagged: dict[str, list[str]] = defaultdict(list)
        for name, entity in self.entities.items():
            for tag in entity.tags:
                self._tagged[tag].append(name)
        if not self.entities:
            raise InputError("a world needs at least one entity", self.file.where("entities"))

    def tagged(self, tag: str) -> list[str]:
        return self._tagged.get(tag, [])

    def find(self, word: str) -> str | None:
        """The entity with this name, in any letter case."""
        return word if word in self.entities else self._names.get(fold(word))

    def resolve(self, word: str, tag: str, where: str = "", also: Container[str] = ()) -> str:
        """The entity that `word` names, which must be a `tag`, or have a tag that will `also` do."""
        name = self.find(word)
        tags = self.entities[name].tags if name else ()
        if name is None or not (tag in tags or any(other in also for other in tags)):
            raise Refusal(unknown(tag, word, self.tagged(tag)), where)
        return name
