"""Limits on what may be sent."""

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BYTES = {"/api/buildings": 200 * 2**20, "/api/voice": 2 * 2**20}
MAX_OTHER_BYTES = 2**16


class BodyLimit:
    """Refuses a body that is declared too long before it is read, and any other as soon as it turns out to be."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        most = MAX_BYTES.get(scope["path"], MAX_OTHER_BYTES)
        declared, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0

        async def counted() -> Message:
            nonlocal received
            if declared <= most:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= most:
                    return message
            raise HTTPException(413, f"That is larger than the limit of {most / 2**20:g} MiB.")

        await self._app(scope, counted, send)
