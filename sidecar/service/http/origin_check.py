"""Keeps web pages that the user visits away from our local servers."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def refusal(method: str, headers: Headers, hosts: Collection[str]) -> str | None:
    """Why a request may not be served. Programs send neither of the headers that browsers do."""
    host = headers.get("host", "").lower()
    # A page whose own name was made to resolve to this machine is same-origin, and only Host gives it away.
    if _name(host) not in hosts:
        return "The Host header names a host that this server does not answer for."
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    if method in ("GET", "HEAD") and headers.get("sec-fetch-dest") == "document":
        return None  # following a link, which changes nothing and shows the other site nothing
    if site is not None:
        foreign = site not in ("same-origin", "none")
    else:
        foreign = origin is not None and origin.lower().partition("://")[2] != host
    return "Requests from another site's pages are refused." if foreign else None


def _name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class OriginCheck:
    """ASGI middleware. `hosts` are the names, without ports, that it serves besides loopback's."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] = ()) -> None:
        self._app = app
        self._hosts = {*LOOPBACK, *(_name(host) or host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reason = scope["type"] == "http" and refusal(scope["method"], Headers(scope=scope), self._hosts)
        app = JSONResponse({"error": reason}, 403) if reason else self._app
        await app(scope, receive, send)
