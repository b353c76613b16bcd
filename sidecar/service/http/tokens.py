"""Bearer tokens, which our servers need wherever others can reach them."""

import hmac
import os
from collections.abc import Mapping
from ipaddress import ip_address

from starlette.requests import Request

from sidecar.errors import ConfigError

MIN_TOKEN = 16


def token_in(variable: str, place: str) -> bytes:
    """`place` is the key of the config that names the variable."""
    token = os.environ.get(variable, "").strip()
    if len(token) < MIN_TOKEN:
        raise ConfigError(f"{place}: set {variable} to a token of at least {MIN_TOKEN} characters.")
    return token.encode()


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def owner(tokens: Mapping[str, bytes], token: str) -> str | None:
    given = token.strip().encode()
    return next((name for name, known in tokens.items() if hmac.compare_digest(known, given)), None)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
