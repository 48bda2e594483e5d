"""The robot profile of a job: what the robot is called and what it can do."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field, TypeAdapter

from saytree_construction.job_documents import Exported, JsonFile


@dataclass(frozen=True)
class Profile:
    id: str
    name: str
    tasks: tuple[str, ...]
    skills: tuple[str, ...]
    """As the file spells them, such as `paintWall`."""


def _listed(value: Any) -> Any:
    return [item for item in re.split(r"[,;]", value) if item.strip()] if isinstance(value, str) else value


_Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class _ProfileRecord(Exported):
    robot_id: str = Field("", validation_alias=AliasChoices("robot_id", "robotid", "id"))
    name: str = ""
    task: _Names = Field((), validation_alias=AliasChoices("task", "tasks"))
    skill: _Names = Field(validation_alias=AliasChoices("skill", "skills"))


def read_profile(file: JsonFile) -> Profile:
    record = file.parse(TypeAdapter(_ProfileRecord))
    return Profile(record.robot_id, record.name, record.task, record.skill)
