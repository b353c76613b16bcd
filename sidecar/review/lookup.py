"""Where the latest verdicts lie on their topic, by event id and by verdict id.

A verdict takes 20 bytes in a block: a hash of each id, and its partition and offset. Blocks are state
records, so a console can answer a look-up without reading every verdict itself.
"""

import struct
from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

from pydantic_core import to_json
from xxhash import xxh3_64_digest, xxh32_digest

from sidecar.horizon import Horizon
from sidecar.review.view import Changelog, View

BLOCK = 256
"""Small, since the open block is written again at every commit."""
HORIZON = 100_000
"""A verdict is known as a repeat if its first copy is among this many before it."""

_PLACE = struct.Struct(">Q")
_OFFSET_BITS = 48


class Place(NamedTuple):
    """Where a verdict lies on the verdicts topic."""

    partition: int
    offset: int


class Index:
    """Writes the blocks."""

    def __init__(self, capacity: int, changelog: Changelog) -> None:
        self._changelog = changelog
        self._blocks_kept = -(-capacity // BLOCK) + 1
        db = changelog.view.db
        newest = db.execute("SELECT * FROM blocks ORDER BY number DESC LIMIT 1").fetchone()
        last = newest or (0, b"", b"", b"")
        self._number: int = last[0]
        self._events, self._verdicts, self._places = map(bytearray, last[1:])
        self._unsaved = False
        rows = db.execute(
            "SELECT verdicts FROM blocks WHERE number >= ? ORDER BY number",
            (self._number - HORIZON // BLOCK - 1,),
        )
        self._recent = Horizon(HORIZON)
        for (ids,) in rows:
            for start in range(0, len(ids), 8):
                self._recent.add(ids[start : start + 8])

    def add(self, event_id: str, verdict_id: str, partition: int, offset: int) -> bool:
        """False for a repeat."""
        verdict, event = xxh3_64_digest(verdict_id.encode()), xxh32_digest(event_id.encode())
        if not self._recent.add(verdict):
            return False
        if len(self._events) >= 4 * BLOCK:
            self._next_block()
        self._events += event
        self._verdicts += verdict
        self._places += _PLACE.pack(partition << _OFFSET_BITS | offset)
        self._unsaved = True
        return True

    def save(self) -> None:
        if self._unsaved:
            columns = {"events": self._events, "verdicts": self._verdicts, "places": self._places}
            block = {name: b64encode(column).decode() for name, column in columns.items()}
            self._changelog.put("block", str(self._number), to_json({"schema_version": 1, **block}))
            self._unsaved = False

    def _next_block(self) -> None:
        self.save()
        self._number += 1
        self._events, self._verdicts, self._places = bytearray(), bytearray(), bytearray()
        query = "SELECT number FROM blocks WHERE number <= ?"
        for (number,) in self._changelog.view.db.execute(
            query, (self._number - self._blocks_kept,)
        ).fetchall():
            self._changelog.put("block", str(number), None)


def places(view: View, wanted: str) -> Iterator[Place]:
    """Newest first. Hashes collide, so read each record and compare its ids."""
    needles = xxh32_digest(wanted.encode()), xxh3_64_digest(wanted.encode())
    for *columns, packed in view.db.execute(
        "SELECT events, verdicts, places FROM blocks ORDER BY number DESC"
    ):
        for needle, column in zip(needles, columns, strict=True):
            end = len(column)
            while (start := column.rfind(needle, 0, end)) >= 0:
                end = start + len(needle) - 1
                if start % len(needle) == 0:
                    (place,) = _PLACE.unpack_from(packed, start // len(needle) * _PLACE.size)
                    yield Place(*divmod(place, 1 << _OFFSET_BITS))


def indexed(view: View) -> int:
    """How many verdicts can be looked up."""
    return int(view.one("SELECT total(length(events)) FROM blocks")) // 4
