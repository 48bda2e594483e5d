"""The shape of each record of a journal. A record is checked against it before anything is made of it."""

from functools import cache
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field, FiniteFloat, TypeAdapter

from saytree.result import Status
from saytree_behavior_lib.errors import unknown

_Pair = Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=2, max_length=2)]
_Bytes = Annotated[str, Field(pattern=r"^[\x00-\xff]*$")]
_Length = Annotated[float, Field(gt=-1e9, lt=1e9)]
_Corner = Annotated[list[_Length], Field(min_length=2, max_length=2)]
_Stance = Annotated[list[_Length], Field(min_length=3, max_length=3)]


class _Words(TypedDict):
    id: int
    text: str
    after: str | None


class _Site(TypedDict):
    locations: Annotated[dict[str, _Stance], Field(min_length=1)]
    walls: list[list[_Corner]]


class _Joined(TypedDict):
    xml: _Bytes
    is_first: bool


class _Answer(TypedDict):
    said: str
    status: Status
    message: str
    diff: list[str]


class _Record(TypedDict):
    time: str
    robot_s: FiniteFloat
    model_calls: int
    plan_s: FiniteFloat
    learnt: NotRequired[list[str]]
    forgotten: NotRequired[list[str]]


class _Run(_Record):
    options: dict[str, Any]
    site: _Site | None
    heard: list[_Words]


class _Plan(_Record):
    read_back: list[str]
    cause: str
    approved_by: str
    is_job: bool
    continues: bool
    xml: _Bytes
    goal: str | None
    task: dict[str, Any] | None
    instruction: NotRequired[str | None]
    answers: NotRequired[int | None]
    joined: NotRequired[_Joined | None]


class _Step(_Record):
    event: Literal["started", "succeeded", "failed", "halted", "waiting"]
    behavior: str
    args: list[str]
    ports: dict[str, str | FiniteFloat]
    speed: FiniteFloat
    recovery: bool
    task_left: NotRequired[dict[str, Any]]
    position: NotRequired[list[_Pair] | dict[str, Any]]
    node: NotRequired[_Pair]


class _Heard(_Record, _Words):
    pass


class _Reply(_Record):
    reply: _Answer
    answers: int
    edits: list[str]


class _Agenda(_Record):
    agenda: dict[str, Any]
    answers: int | None


class _Debug(_Record):
    node: str
    outcome: str


class _Pause(_Record):
    paused: bool


class _Finished(_Record):
    status: Status
    message: str
    truth: dict[str, Any] | None


_SHAPES: dict[str, Any] = {
    "run": _Run,
    "plan": _Plan,
    "step": _Step,
    "heard": _Heard,
    "reply": _Reply,
    "agenda": _Agenda,
    "debug": _Debug,
    "pause": _Pause,
    "finished": _Finished,
}


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(_SHAPES[kind])


def check_record(record: dict[str, Any]) -> None:
    """Raises ValueError, of which pydantic's errors are a kind."""
    if not isinstance(kind := record.get("type"), str) or kind not in _SHAPES:
        raise ValueError(unknown("type", str(kind)[:40], _SHAPES))
    _adapter(kind).validate_python(record, strict=True)
