"""Routes for no-go zones. A drawn one is an amendment like any other, except that the model has nothing to read."""

from itertools import count
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import Field

from saytree.console.board import Board
from saytree.console.station import Station
from saytree_behavior_lib.errors import Refusal
from saytree_llm_planner.jobs.edits import Edit, Verb

Metres = Annotated[float, Field(ge=-1e5, le=1e5)]
Corners = Annotated[list[tuple[Metres, Metres]], Body(embed=True, min_length=3, max_length=50)]


def zones(station: Station, board: Board) -> APIRouter:
    router, names = APIRouter(prefix="/api/zones"), map("zone {}".format, count(1))

    def in_force() -> list[str]:
        if station.shift.mission.job is None:
            raise Refusal("No-go zones belong to a job, and none is open.")
        return list((board.get("work") or {}).get("zones", ()))

    @router.post("")
    def add(corners: Corners) -> None:
        taken, outline = in_force(), ", ".join(f"{x:.2f} {y:.2f}" for x, y in corners)
        name = next(name for name in names if name not in taken)
        station.say(f"Stay out of {name}", edits=(Edit(Verb.STAY_OUT, (name,), outline),))

    @router.post("/remove")
    def remove(name: Annotated[str, Body(embed=True)]) -> None:
        if name not in in_force():
            raise Refusal(f"There is no zone {name!r} that can be lifted here.")
        station.say(f"You may enter {name} again", edits=(Edit(Verb.ALLOW_IN, (name,)),))

    return router
