"""Extends a hash chain. Each batch ends in a signature, so a trail never has an unsigned tail."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

import orjson

from sidecar.audit.keys import Key, Keys
from sidecar.audit.lines import (
    GENESIS,
    HANDOVER,
    MAX_BATCH,
    MAX_DATA,
    MAX_LINE,
    OPENING,
    Checkpoint,
    Line,
    statement,
)
from sidecar.errors import SidecarError

Entry = tuple[bytes, bytes]
"""A record's kind, and its data as JSON."""

_RECORD = OPENING + b'%d,"time":%b,"kind":"%b","data":%b,"prev":"%b"'


class AuditError(SidecarError):
    """The trail cannot be extended."""


class Head(NamedTuple):
    """The signed end of a trail: all that is needed to continue it."""

    checkpoint: Checkpoint
    link: bytes
    key: Key
    """The key that signs next."""


def head_of(line: Line | None, keys: Keys) -> Head:
    """A signature vouches for all before it, so we build only on what one of our own keys has signed."""
    if not (line and line.checkpoint and line.is_signed()):
        raise AuditError("The audit trail does not end in a signed record. `sidecar audit verify` says more.")
    if not (keys.find(line.checkpoint.key) and (key := keys.find(line.next_key()))):
        raise AuditError(
            f"The audit trail is signed by another key, {line.checkpoint.key}. To change keys, give the old "
            "one too, in the key's variable with _PREVIOUS added."
        )
    return Head(line.checkpoint, line.link(), key)


class HashChain:
    """Turns entries into lines that each hold the hash of the line before, in signed batches."""

    def __init__(self, keys: Keys, head: Head | None = None) -> None:
        self.keys = keys
        self.head = head

    def extend(self, entries: Sequence[Entry], now: datetime, room: int = 2**18) -> Iterator[bytes]:
        """Batches of lines, each of at most `room` bytes or else of one line."""
        time, key = orjson.dumps(now, option=orjson.OPT_UTC_Z), self.keys.current
        while self.head and (self.head.checkpoint.key, self.head.key.public) != (key.public, key.public):
            # The old key signs the handover, and then the new one does, so that either is enough from here on.
            yield self._batch([(HANDOVER, orjson.dumps({"next": key.public}))], time, self.head.key)
        first = used = 0
        for number, (_, data) in enumerate(entries):
            used += (size := len(data) + MAX_LINE - MAX_DATA)
            if number > first and (used > room or number - first == MAX_BATCH):
                yield self._batch(entries[first:number], time, key)
                first, used = number, size
        if entries:
            yield self._batch(entries[first:], time, key)

    def _batch(self, entries: Sequence[Entry], time: bytes, key: Key) -> bytes:
        seq, link = (self.head.checkpoint.seq, self.head.link) if self.head else (0, GENESIS)
        lines, tag = [], key.tag
        for kind, data in entries:
            seq += 1
            record = _RECORD % (seq, time, kind, data, link)
            record = b'%b,"tag":"%b"' % (record, tag(record))
            link = sha256(record).hexdigest().encode()
            lines.append(b'%b,"hash":"%b"}' % (record, link))
        digest = link.decode()
        checkpoint = Checkpoint(seq, digest, key.public, key.sign(statement(seq, digest)))
        lines[-1] = lines[-1][:-1] + f',"key":"{key.public}","signature":"{checkpoint.signature}"}}'.encode()
        self.head = Head(checkpoint, sha256(lines[-1]).hexdigest().encode(), self.keys.current)
        return b"\n".join(lines)
