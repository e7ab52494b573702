"""Turns away requests that are not the user's own, or are too large, before anything reads them."""

import ipaddress
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sensownik.web import limits
from sensownik.web.limits import Refusal

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_OPEN = re.compile(r"/api/health|/static/[\w.-]+")
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = frozenset({"localhost"})
    any_address: bool = False
    """Whether a Host may be an IP address other than loopback. A hostile site can rebind only a name."""
    token: str | None = None

    def knows(self, host: str) -> bool:
        if not (found := _HOST.fullmatch(host)):
            return False
        try:
            return ipaddress.ip_address(found[1] or found[2]).is_loopback or self.any_address
        except ValueError:
            return found[2] in self.names


class Guard:
    def __init__(
        self, app: ASGIApp, access: Access, refuse: Callable[[Request, Exception], Response]
    ) -> None:
        self._app, self._access, self._refuse = app, access, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, received = Request(scope), 0
        most = limits.UPLOAD if scope["path"] in limits.UPLOADS else limits.BODY

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > most:
                raise HTTPException(413, str(_too_large(most)))  # FastAPI lets only these out of its parser
            return message

        async def marking(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            self._check_origin(request)
            answer: ASGIApp = self._check_token(request) or self._app
            if int(request.headers.get("content-length", 0)) > most:
                raise _too_large(most)
        except Refusal as refusal:
            answer = self._refuse(request, refusal)
        return await answer(scope, counting, marking)

    def _check_origin(self, request: Request) -> None:
        """Another site may link to a page, and do nothing else. Only browsers send an origin."""
        headers = request.headers
        if not self._access.knows(host := headers.get("host", "").lower()):
            raise Refusal("The server does not answer to this host name. Start it with --allow-host.", 400)
        origin = headers.get("origin")
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") or (
            origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        )
        if foreign and not (request.method == "GET" and headers.get("sec-fetch-dest") == "document"):
            raise Refusal("Another site may not send this request. Open the workbench itself.", 403)

    def _check_token(self, request: Request) -> Response | None:
        """A token in the address is moved to a cookie, so that it stays out of the history."""
        path: str = request.scope["path"]
        if (token := self._access.token) is None or _OPEN.fullmatch(path):
            return None

        def is_right(given: str) -> bool:
            return secrets.compare_digest(given.strip().encode(errors="replace"), token.encode())

        cookie = f"sensownik-{request.scope['server'][1]}"
        if request.method == "GET" and is_right(request.query_params.get("token", "")):
            query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            response = RedirectResponse("/" + path.lstrip("/\\") + "?" * bool(query) + query, 303)
            response.set_cookie(cookie, token, httponly=True, secure=request.scope["scheme"] == "https")
            return response
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if is_right(bearer if scheme.lower() == "bearer" else request.cookies.get(cookie, "")):
            return None
        raise Refusal("This server needs its token, which it printed when it started.", 401)


def _too_large(most: int) -> Refusal:
    return Refusal(f"This is past the limit of {most // limits.MB:,} MB. Send it in smaller parts.", 413)
