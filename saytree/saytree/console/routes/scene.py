"""Routes for the 3D view: viser's page, in a sandbox, and a one-way relay of its messages."""

import asyncio
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Request, WebSocket, WebSocketDisconnect
from fastapi.responses import HTMLResponse
from websockets import ConnectionClosed, Subprotocol
from websockets.asyncio.client import ClientConnection, unix_connect

# viser's page unpacks its own scripts, and takes the address of its server from the query.
_POLICY = (
    "sandbox allow-scripts; default-src 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "connect-src blob: data: ws://{host} wss://{host}; frame-ancestors 'self'"
)


def scene(path: str, socket_path: Path) -> APIRouter:
    router = APIRouter()
    own, theirs = files("saytree.console") / "static/sandbox", files("viser") / "client/build/index.html"
    script, style = ((own / name).read_text("utf-8") for name in ("frame.js", "frame.css"))
    page = theirs.read_text("utf-8").replace("<head>", f"<head><script>{script}</script><style>{style}</style>", 1)

    @router.get(path)
    async def client(request: Request) -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY.format(host=request.url.netloc)})

    @router.websocket(path)
    async def relay(socket: WebSocket) -> None:
        """Nothing goes back, so no viewer can ask viser for anything, such as a public link."""
        offered = [*map(Subprotocol, socket.scope["subprotocols"])] or None
        async with unix_connect(str(socket_path), subprotocols=offered, max_size=None, compression=None) as viser:
            await socket.accept(viser.subprotocol)
            sending = asyncio.create_task(_send_on(viser, socket))
            try:
                while (await socket.receive())["type"] != "websocket.disconnect":
                    pass
            finally:
                sending.cancel()

    return router


async def _send_on(viser: ClientConnection, socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        with suppress(ConnectionClosed):
            while True:
                await socket.send_bytes(await viser.recv(decode=False))
        await socket.close()
