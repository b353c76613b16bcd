"""The one secret from which a trail's keys derive."""

import base64
import hmac
import re
import secrets
from itertools import pairwise

from sidecar.errors import ConfigError

_BYTES = 32
# 32 random bytes have about 30 different values, and fewer than 20 once in 10^10 draws.
_VARIETY = 20


def generate() -> str:
    return secrets.token_hex(_BYTES)


def read(text: str, name: str) -> bytes:
    """Anyone who holds a trail can try guesses against its public key, so only random bytes will do."""
    if not is_strong(text):
        raise ConfigError(
            f"The audit key {name} is weak: it must be {_BYTES} or more random bytes, in hex or base64. "
            "`sidecar audit keygen` makes one."
        )
    return _decoded(text)


def is_strong(text: str) -> bool:
    raw = _decoded(text)
    steps = {(after - before) % 256 for before, after in pairwise(raw)}
    return len(raw) >= _BYTES and min(len(set(raw)), len(steps)) >= _VARIETY and not raw.isascii()


def derive(secret: bytes, purpose: str) -> bytes:
    return hmac.digest(secret, purpose.encode(), "sha256")


def _decoded(text: str) -> bytes:
    text = "".join(text.split())
    try:
        if re.fullmatch("[0-9a-fA-F]+", text):
            return bytes.fromhex(text)
        # Joined words are base64 too. Random text has capitals that start no word, but for one in a million.
        if text.isupper() or not re.search("[A-Z](?![a-z]{2})", text):
            return b""
        bare = text.rstrip("=")
        return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars="-_", validate=True)
    except ValueError:
        return b""
