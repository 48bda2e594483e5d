"""Routes for what the page sends to be worked on: a building model, or a recording."""

import re
import secrets
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Body, Request
from platformdirs import user_state_path

from saytree.console import errands
from saytree.console.apart import Apart
from saytree.console.station import Station
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_behavior_lib.extras import require_extra
from saytree_behavior_lib.names import spoken

MODELS_KEPT = 3
NAMES_HINTED = 30
ON_HARDWARE = "Before you approve, give Nav2 the map in {} and localise the robot on it."


def uploads(station: Station, scratch: Path, stack: ExitStack) -> APIRouter:
    router, models = APIRouter(prefix="/api"), dict[str, Path]()
    reader = stack.enter_context(closing(Apart("Reading the model")))
    listener = stack.enter_context(closing(Apart("Speech recognition")))

    @router.post("/buildings")
    async def add_building(request: Request, name: str = "model.ifc") -> dict[str, Any]:
        require_extra("bim", "Reading a building model")
        key = secrets.token_hex(8)
        path = scratch / key / _file_name(name)
        path.parent.mkdir()
        try:
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in request.stream():
                    await file.write(chunk)
            rooms = await reader.run(errands.rooms_in, path)
        except BaseException:
            shutil.rmtree(path.parent)
            raise
        models[key] = path
        for oldest in list(models)[:-MODELS_KEPT]:
            shutil.rmtree(models.pop(oldest).parent)
        return {"key": key, "rooms": rooms}

    @router.post("/buildings/{key}/job")
    async def start_job(
        key: str, rooms: Annotated[list[str], Body(min_length=1)], with_furniture: Annotated[bool, Body()] = True
    ) -> None:
        if key not in models:
            raise Refusal("That model is no longer here. Upload it again.")
        if station.phase.name != "ready":
            raise Refusal("The robot is at work. Stop it, or wait until it has finished.")
        jobs, options = user_state_path("saytree") / "jobs", station.options
        folder = next(each for n in count(1) if not (each := jobs / f"{models[key].stem}-{n}").exists())
        note = await reader.run(errands.make_job, models[key], rooms, folder, with_furniture=with_furniture)
        if options.is_simulated:
            station.open(replace(options, robot="husky", job=folder, world=None, library=None, faults=()), note)
        else:
            station.open(replace(options, job=folder, world=None), f"{note}\n{ON_HARDWARE.format(folder)}")

    @router.post("/voice")
    async def transcribe(request: Request) -> dict[str, str]:
        require_extra("voice", "Speech recognition")
        if len(recording := await request.body()) % 4:
            raise InputError("a recording is mono float32 at 16 kHz")
        names = ", ".join(map(spoken, islice(station.shift.mission.domain.world.entities, NAMES_HINTED)))
        return {"text": await listener.run(errands.transcribe, recording, f"{names}.")}

    return router


def _file_name(given: str) -> str:
    """Plain enough for any file system, and still like the one that the person chose."""
    return re.sub(r"[^\w.-]+", "_", given, flags=re.ASCII)[-80:].lstrip(".-") or "model.ifc"
