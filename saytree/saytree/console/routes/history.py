"""Routes for earlier runs."""

from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from saytree.console.report import report
from saytree.console.station import Station
from saytree.console.timeline import timeline
from saytree.runs.history import read_history


def history(station: Station) -> APIRouter:
    router, runs = APIRouter(prefix="/api/runs"), station.runs

    @router.get("")
    def newest() -> list[dict[str, Any]]:
        return station.history()

    @router.get("/{name}")
    def moments(name: str) -> JSONResponse:
        """Encoded on this thread. FastAPI would do that on the one that takes a Stop."""
        return JSONResponse(timeline(read_history(runs.find(name))))

    @router.get("/{name}/report")
    def download(name: str) -> Response:
        saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''saytree-{quote(name)}.html"}
        return Response(report(read_history(runs.find(name))), headers=saved_as, media_type="text/html")

    @router.post("/{name}/resume")
    def resume(name: str) -> None:
        station.resume(runs.find(name))

    return router
