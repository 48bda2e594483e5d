"""The console's web server."""

import secrets
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from xstatic.pkg import d3

from saytree.console.board import Board
from saytree.console.guard import Guard, token_for
from saytree.console.robot.scene import Scene
from saytree.console.routes.history import history
from saytree.console.routes.limits import MAX_OTHER_BYTES, BodyLimit
from saytree.console.routes.operating import operating
from saytree.console.routes.scene import scene
from saytree.console.routes.uploads import uploads
from saytree.console.routes.zones import zones
from saytree.console.station import Station
from saytree.console.wording import sentence
from saytree.options import Options
from saytree_behavior_lib.errors import InputError, SaytreeError

STATIC = Path(__file__).parent / "static"
SWITCH_INTERVAL_S = 0.001
"""A Stop takes Python's lock several times on its way in, and by default waits 5 ms for each busy thread each time."""


@dataclass(frozen=True, slots=True)
class Console:
    station: Station
    host: str
    port: int
    made_token: str | None
    """The token, if the console made it up, so that nobody knows it yet."""

    @property
    def link(self) -> str:
        """What a person is to open."""
        return f"{self.url}?token={self.made_token}" if self.made_token else self.url

    @property
    def url(self) -> str:
        name = socket.gethostname() if self.host in ("", "0.0.0.0", "::") else self.host
        return f"http://[{name}]:{self.port}/" if ":" in name else f"http://{name}:{self.port}/"


@contextmanager
def serving(options: Options, host: str = "127.0.0.1", port: int = 0, token: str | None = None) -> Iterator[Console]:
    """Start the robot and serve the page, on threads. On the way out the robot is stopped first."""
    given, token = token, token_for(host, token, is_hardware=not (options.is_simulated or options.dry_run))
    with ExitStack() as stack:
        listening = stack.enter_context(_listen(host, port))
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="saytree-")))
        board, scene_path = Board(), f"/scene/{secrets.token_urlsafe(16)}"
        board.post(scene=scene_path)
        station = Station(options, board, stack.enter_context(closing(Scene(scratch / "viser"))))
        stack.callback(station.close)
        station.start()
        app = Guard(
            BodyLimit(_app(station, board, scratch, scene_path, errands := ExitStack())), host, token, scene_path
        )
        server = uvicorn.Server(
            uvicorn.Config(
                app,
                lifespan="off",
                log_level="warning",
                proxy_headers=False,
                ws_max_size=MAX_OTHER_BYTES,
                ws_per_message_deflate=False,
                timeout_graceful_shutdown=1,
            )
        )
        thread = Thread(target=server.run, args=([listening],), name="saytree console", daemon=True)
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        thread.start()
        try:
            yield Console(station, host, listening.getsockname()[1], None if given else token)
        finally:
            station.stop()
            errands.close()
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}; give another --port or --host") from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or small messages wait 40 ms for each other
    return listening


def _app(station: Station, board: Board, scratch: Path, scene_path: str, errands: ExitStack) -> FastAPI:
    app = FastAPI(openapi_url=None)
    routers = (operating(station, board), zones(station, board), history(station), uploads(station, scratch, errands))
    for router in (*routers, scene(scene_path, scratch / "viser")):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/d3", StaticFiles(directory=d3.BASE_DIR))

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.exception_handler(SaytreeError)
    async def refuse(request: Request, error: SaytreeError) -> JSONResponse:
        text = str(error) if isinstance(error, InputError) else sentence(str(error))
        return JSONResponse({"detail": text}, 400 if isinstance(error, InputError) else 409)

    @app.exception_handler(RequestValidationError)
    async def refuse_malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 400)

    return app
