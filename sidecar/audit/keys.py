"""Signing and hashing under a trail's key, and checking with its public key."""

import hmac
import re
from hashlib import blake2b
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from sidecar.audit.secret import derive
from sidecar.errors import InputError

_PREFIX = "ed25519:"
PUBLIC_KEY = _PREFIX + "[0-9a-f]{64}"


class Key:
    """A trail's secret, which signs checkpoints and makes keyed hashes of content."""

    def __init__(self, secret: bytes) -> None:
        self._signing = Ed25519PrivateKey.from_private_bytes(derive(secret, "signing"))
        self._content = derive(secret, "content")
        self._text = blake2b(key=derive(secret, "text"), digest_size=16)
        self._tag = blake2b(key=derive(secret, "tag"), digest_size=8)
        self.public = _PREFIX + self._signing.public_key().public_bytes_raw().hex()

    def sign(self, message: bytes) -> str:
        return self._signing.sign(message).hex()

    def content_hash(self, digest: bytes) -> str:
        """`Verdict.content_hash`, from `AgentOutput.digest`."""
        return hmac.digest(self._content, digest, "sha256").hex()

    def text_hash(self, text: bytes) -> str:
        """Stands for text that the trail must not hold. Without the key, guesses cannot be tried."""
        state = self._text.copy()
        state.update(text)
        return state.hexdigest()

    def tag(self, record: bytes) -> bytes:
        state = self._tag.copy()
        state.update(record)
        return state.hexdigest().encode()


class Keys(NamedTuple):
    """The key in use, and during a change of key the one before it."""

    current: Key
    previous: Key | None = None

    def find(self, public: str | None) -> Key | None:
        return next((key for key in self if key and key.public == public), None)


def read_public(text: str) -> str:
    if not re.fullmatch(PUBLIC_KEY, public := text.strip().lower()):
        raise InputError(
            f"A public key is `{_PREFIX}` and 64 hex digits, as `sidecar audit public-key` prints."
        )
    return public


def signed(public: str, message: bytes, signature: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public.removeprefix(_PREFIX)))
        key.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True
