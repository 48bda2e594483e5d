"""The robot profile of a job: what the robot is called and what it can do."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field, TypeAdapter

from saytree_behavior_lib.documents import Items
from saytree_construction.job_documents import Exported, JsonFile


@dataclass(frozen=True)
class Profile:
    id: str
    name: str
    tasks: tuple[str, ...]
    skills: tuple[str, ...]
    """As the file spells them, such as `paintWall`."""


def separated(value: Any) -> Any:
    return [item for item in re.split(r"[,;]", value) if item.strip()] if isinstance(value, str) else value


_Names = Annotated[Items[str], BeforeValidator(separated)]


class ProfileRecord(Exported):
    robot_id: str = Field("", alias="Robot_ID")
    id: str = Field("", alias="ID")
    name: str = Field("", alias="Name")
    task: _Names = Field((), validation_alias=AliasChoices("Task", "Tasks"))
    skill: _Names = Field(validation_alias=AliasChoices("Skill", "Skills"))


def read_profile(file: JsonFile) -> Profile:
    record = file.parse(TypeAdapter(ProfileRecord))
    return Profile(record.robot_id or record.id, record.name, record.task, record.skill)
