"""Who may reach the console. It moves a robot, so a page from anywhere else must get nothing, not even a picture."""

import hashlib
import secrets
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from saytree_behavior_lib.errors import InputError

SIGN_IN = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>saytree console</title><link rel="stylesheet" href="/static/css/base.css"><form class="sign-in" action="/">
<h1>saytree console</h1><label for="token">Token</label>
<input id="token" name="token" type="password" required autofocus>
<p>{}Open the address that the console printed when it started, or enter its token.</p>
<button class="primary">Sign in</button></form></html>"""

_WRONG_TOKEN = "<strong role=alert>That is not its token.</strong>"
_OPEN_TO_ALL = "/static/css/base.css"
_POLICY = b"default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
_FOR_TEST_TOOLS = b"; script-src 'self' 'unsafe-eval'"
"""The page evaluates no strings, but Playwright's waits do. Only a console without a token, so no robot, allows it."""
_HEADERS = {
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
    b"cache-control": b"no-cache",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def token_for(host: str, token: str | None, *, is_hardware: bool) -> str | None:
    """The given one, else a new one for a real robot, since every user of the computer can reach loopback."""
    if token is not None and not token.strip():
        raise InputError("the token is empty")
    if token is None and not is_loopback(host):
        raise InputError(f"listening on {host} would let the network move the robot; give a --token too")
    return secrets.token_urlsafe(24) if token is None and is_hardware else token


class Guard:
    """`scene_path` is unguessable, and is its own permit: the 3D view's sandbox has neither an origin nor cookies."""

    def __init__(self, app: ASGIApp, host: str, token: str | None, scene_path: str) -> None:
        self._app = app
        self._host = host.lower()
        self._token_digest = token and _digest(token)
        self._scene_path = scene_path
        self._headers = _HEADERS | {b"content-security-policy": _POLICY if token else _POLICY + _FOR_TEST_TOOLS}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*(self._headers | dict(message["headers"])).items()]
            await send(message)

        await (self._objection(HTTPConnection(scope)) or self._app)(scope, receive, send_with_headers)

    def _objection(self, request: HTTPConnection) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own_name(host):
            return PlainTextResponse("This console does not answer to that host name.", 403)
        is_scene = secrets.compare_digest(_digest(path.rstrip("/")), _digest(self._scene_path))
        if is_scene and origin in (None, "null"):
            return None
        is_link = path == "/" and headers.get("sec-fetch-dest") == "document"
        is_own_site = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if origin not in (None, f"http://{host}", f"https://{host}") or not (is_own_site or is_link):
            return PlainTextResponse("This console answers only its own page.", 403)
        return self._lack_of_token(request) if self._token_digest and path != _OPEN_TO_ALL else None

    def _is_own_name(self, host: str) -> bool:
        """Any other name may be a stranger's, pointed at this machine. The port is free, so that tunnels work."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if not self._token_digest or is_loopback(name):
            return is_loopback(name)
        machine = socket.gethostname().lower()
        return _is_address(name) or name in (self._host, machine, f"{machine}.local")

    def _lack_of_token(self, request: HTTPConnection) -> Response | None:
        assert self._token_digest
        cookie, is_page = f"saytree_{request.url.port}", request.scope["path"] == "/"
        if is_page and secrets.compare_digest(_digest(request.query_params.get("token", "")), self._token_digest):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self._token_digest, httponly=True)
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        shown = (_digest(bearer), request.cookies.get(cookie, ""))
        if any(secrets.compare_digest(each.encode(), self._token_digest.encode()) for each in shown):
            return None
        if is_page:
            return HTMLResponse(SIGN_IN.format(_WRONG_TOKEN * ("token" in request.query_params)), 401)
        return PlainTextResponse("This console needs its token.", 401)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
