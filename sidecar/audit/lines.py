"""The stored form: a line of JSON for each record. Hashes are over its bytes, so none is ever re-encoded."""

import json
import re
from hashlib import sha256
from typing import Any, NamedTuple, Self

import orjson

from sidecar.audit.keys import PUBLIC_KEY, signed
from sidecar.errors import InputError

OPENING = b'{"v":1,"seq":'
GENESIS = b"0" * 64
KIND = "[a-z][a-z0-9_.-]{0,63}"
HANDOVER = b"key"
MAX_DATA = 32 * 1024
MAX_LINE = MAX_DATA + 1024
MAX_BATCH = 256
"""The most records that one signature closes."""

_START = re.compile(
    rf'{re.escape(OPENING.decode())}([1-9]\d{{0,17}}),"time":"[^"]*","kind":"({KIND})","data":'.encode()
)
_END = re.compile(
    rb',"prev":"([0-9a-f]{64})","tag":"([0-9a-f]{16})","hash":"([0-9a-f]{64})"'
    rb'(?:,"key":"(%b)","signature":"([0-9a-f]{128})")?}' % PUBLIC_KEY.encode()
)


def statement(seq: int, digest: str) -> bytes:
    """What a checkpoint signs."""
    return f"verdict-sidecar audit v1 {seq} {digest}".encode()


class Checkpoint(NamedTuple):
    """A signed statement that record `seq` has this hash, which depends on every record before it."""

    seq: int
    hash: str
    key: str
    signature: str

    def is_signed(self) -> bool:
        """By the key that it names, which says nothing of whose that is."""
        return signed(self.key, statement(self.seq, self.hash), self.signature)

    def to_json(self) -> str:
        return json.dumps({"v": 1, **self._asdict()}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Other fields are ignored, so a signed record or the role's log line will do too."""
        try:
            fields = json.loads(text)
            checkpoint = cls(int(fields["seq"]), *(str(fields[name]) for name in cls._fields[1:]))
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise InputError(
                "Not a checkpoint: one JSON object, as `sidecar audit checkpoint` prints."
            ) from None
        if not checkpoint.is_signed():
            raise InputError("The checkpoint is damaged: its signature does not fit.")
        return checkpoint


class Line(NamedTuple):
    """One record of the trail: its exact bytes, and the fields found in them."""

    text: bytes
    seq: int
    kind: bytes
    data_span: tuple[int, int]
    prev: bytes
    tag: bytes
    tagged: int
    """The length of the text that `tag` covers."""
    hash: bytes
    hashed: int
    checkpoint: Checkpoint | None

    def data(self) -> Any:
        """None unless it is JSON."""
        try:
            return orjson.loads(self.text[slice(*self.data_span)])
        except orjson.JSONDecodeError:
            return None

    def fits_its_hash(self) -> bool:
        return sha256(self.text[: self.hashed]).hexdigest().encode() == self.hash

    def is_signed(self) -> bool:
        return bool(self.checkpoint and self.fits_its_hash() and self.checkpoint.is_signed())

    def link(self) -> bytes:
        """The next record's `prev`. It takes in the signature, so that the last signature covers all others."""
        return sha256(self.text).hexdigest().encode() if self.checkpoint else self.hash

    def next_key(self) -> str | None:
        """The public key that must make the next signature."""
        if self.kind == HANDOVER:
            data = self.data()
            return str(data.get("next")) if isinstance(data, dict) else ""
        return self.checkpoint.key if self.checkpoint else None


def parse(text: bytes) -> Line | None:
    start = _START.match(text)
    end = start and _END.fullmatch(text, text.rfind(b',"prev":"'))
    if not (start and end) or len(text) > MAX_LINE:
        return None
    seq, (prev, tag, digest, key, signature) = int(start[1]), end.groups()
    checkpoint = Checkpoint(seq, digest.decode(), key.decode(), signature.decode()) if key else None
    span = start.end(), end.start()
    return Line(text, seq, start[2], span, prev, tag, end.end(1) + 1, digest, end.end(2) + 1, checkpoint)


def is_torn(text: bytes) -> bool:
    """Whether a write that was cut short could have left this. A power cut can leave zeros."""
    written = text.rstrip(b"\0")
    return written.startswith(OPENING) or OPENING.startswith(written)
