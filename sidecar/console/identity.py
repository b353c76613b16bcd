"""Who is asking. A reviewer's name never comes from the request's body."""

import getpass
import hmac
import secrets
from collections.abc import Iterator
from hashlib import sha256
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple

from starlette.requests import Request

from sidecar.errors import ConfigError
from sidecar.events.wire import MAX_NAME
from sidecar.review.claims import SignOut
from sidecar.review.order import Selection
from sidecar.review.settings import ConsoleSettings
from sidecar.service.http.tokens import bearer, is_loopback, owner, token_in

COOKIE = "sidecar_session"
SESSION_SECONDS = 12 * 3600


class Reviewer(NamedTuple):
    """Someone who may use the console, and the tenants that they are limited to."""

    name: str
    tenants: list[str] | None = None
    session: str | None = None
    """A hash of the cookie, if that is how they are known. The caller checks that it was not signed out."""

    def selection(self, queue: str | None = None, tenant: str | None = None) -> Selection:
        allowed = Selection(self.tenants, queue or None)
        return Selection([tenant] if allowed.covers(tenant) else [], allowed.queue) if tenant else allowed


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container may run under a user id that has no name.
        return "local"


class Identities:
    """Knows a reviewer by a token, a session's cookie or a proxy's header."""

    def __init__(self, settings: ConsoleSettings, local_name: str | None = None) -> None:
        """`local_name` is everyone's name where nobody signs in."""
        self._settings = settings
        self._local = Reviewer(local_name or _login())
        self._tokens = dict(_tokens(settings))
        if len(set(self._tokens.values())) < len(self._tokens):
            raise ConfigError("console.reviewers: two reviewers have the same token.")
        self._open = not self._tokens and settings.proxy is None
        if self._open and not is_loopback(settings.host):
            raise ConfigError(
                f"console.host is {settings.host}, where others can reach it. "
                "Name console.reviewers with tokens, or a console.proxy that signs users in."
            )
        if self._open and not all(map(is_loopback, settings.allowed_hosts)):
            raise ConfigError(
                "console.allowed_hosts lets others reach the console through a proxy. "
                "Name console.reviewers with tokens, or a console.proxy that signs users in."
            )

    @property
    def uses_tokens(self) -> bool:
        return bool(self._tokens)

    def of(self, request: Request, now: float) -> Reviewer | None:
        if self._open:
            return self._local
        name = self.owner(bearer(request)) or self._from_proxy(request)
        cookie = "" if name else request.cookies.get(COOKIE, "")
        name = name or self._from_session(cookie, now)
        listed = self._settings.reviewers
        if name is None or (listed and name not in listed):
            return None
        return Reviewer(name, listed[name].tenants if listed else None, _hashed(cookie) if cookie else None)

    def owner(self, token: str) -> str | None:
        return owner(self._tokens, token)

    def session(self, name: str, until: int) -> str:
        """A cookie that any replica can check, that expires, and that dies with the token."""
        return self._signed(name, f"{until}.{secrets.token_hex(16)}")

    def sign_out(self, cookie: str, now: float) -> SignOut | None:
        """What tells every replica that the session has ended. None if it is none anyway."""
        if self._from_session(cookie, now) is None:
            return None
        return SignOut(session=_hashed(cookie), until=int(cookie.partition(".")[0]))

    def _signed(self, name: str, session: str) -> str:
        return f"{session}.{hmac.new(self._tokens[name], f'session {session}'.encode(), sha256).hexdigest()}"

    def _from_session(self, cookie: str, now: float) -> str | None:
        until = cookie.partition(".")[0]
        if not (until.isascii() and until.isdigit() and len(until) < 12 and int(until) > now):
            return None
        for name in self._tokens:
            if hmac.compare_digest(self._signed(name, cookie.rpartition(".")[0]).encode(), cookie.encode()):
                return name
        return None

    def _from_proxy(self, request: Request) -> str | None:
        proxy = self._settings.proxy
        if proxy is None or request.client is None:
            return None
        peer = ip_address(request.client.host)
        if isinstance(peer, IPv6Address):
            peer = peer.ipv4_mapped or peer
        # A proxy that appends its header, and does not replace the client's, has vouched for nothing.
        names = request.headers.getlist(proxy.header)
        if len(names) != 1 or not any(peer in network for network in proxy.addresses):
            return None
        name = names[0].encode("latin-1").decode(errors="replace").strip()
        return name if 0 < len(name) <= MAX_NAME else None


def _hashed(cookie: str) -> str:
    return sha256(cookie.encode()).hexdigest()


def _tokens(settings: ConsoleSettings) -> Iterator[tuple[str, bytes]]:
    for name, reviewer in settings.reviewers.items():
        if reviewer.token_env is not None:
            yield name, token_in(reviewer.token_env, f"console.reviewers.{name}")
