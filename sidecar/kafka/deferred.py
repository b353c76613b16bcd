"""Work that a role has put off. Its record stays on its topic, and a log says where, so that reading can go on.

The commit stays at the first record with deferred work, and its metadata says where to find the rest in the log.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sidecar.kafka.records import Outgoing, Partition

_PART_BITS = 24
_PAGE_BITS = _PART_BITS + 12
_MOST_IN_A_NOTE = 1000


def place_of(offset: int, part: int = 0) -> int:
    """One number for a piece of work in a partition. `part` tells apart the pieces of one record."""
    return offset << _PART_BITS | part


def offset_and_part(place: int) -> tuple[int, int]:
    return divmod(place, 1 << _PART_BITS)


class Deferral(NamedTuple):
    """One piece of deferred work: where it is, its bytes, and the queue that it waits in."""

    place: int
    size: int
    queue: str


class Deferred:
    """The places of one partition's deferred work. They are kept in pages, so that the first is quick to find."""

    def __init__(self) -> None:
        self._pages: dict[int, set[int]] = {}
        self._noted: dict[int, int] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def __contains__(self, place: int) -> bool:
        return place in self._pages.get(place >> _PAGE_BITS, ())

    @property
    def first_offset(self) -> int:
        return offset_and_part(min(self._pages[min(self._pages)]))[0]

    @property
    def since(self) -> int:
        """The time of a note in the log, such that no older one has anything that is still deferred."""
        return min(self._noted.values())

    def add(self, place: int, noted: int) -> None:
        page = place >> _PAGE_BITS
        places = self._pages.setdefault(page, set())
        self._count += place not in places
        places.add(place)
        self._noted[page] = min(noted, self._noted.get(page, noted))

    def remove(self, place: int) -> None:
        if place in self:
            page = place >> _PAGE_BITS
            self._count -= 1
            self._pages[page].remove(place)
            if not self._pages[page]:
                del self._pages[page], self._noted[page]


class Log(NamedTuple):
    """One partition's notes on the log's topic. Notes only add and remove, so a late one can lose nothing."""

    topic: str
    group: str
    partition: Partition
    topic_id: str

    @property
    def key(self) -> bytes:
        return "{}/{}/{}".format(self.group, *self.partition).encode()

    def deferred(self, deferrals: Sequence[Deferral], now: int) -> Iterator[Outgoing]:
        """`now` is in milliseconds."""
        for start in range(0, len(deferrals), _MOST_IN_A_NOTE):
            queues = defaultdict(list)
            for place, size, queue in deferrals[start : start + _MOST_IN_A_NOTE]:
                queues[queue].append((*offset_and_part(place), size))
            yield self._note(time=now, deferred=queues)

    def finished(self, places: Sequence[int]) -> Iterator[Outgoing]:
        for start in range(0, len(places), _MOST_IN_A_NOTE):
            yield self._note(finished=list(map(offset_and_part, places[start : start + _MOST_IN_A_NOTE])))

    def _note(self, **fields: Any) -> Outgoing:
        note = {"v": 1, "topic": self.topic_id, **fields}
        return Outgoing(self.topic, self.key, json.dumps(note, separators=(",", ":")).encode())


class Recovery:
    """Works out from a partition's notes, read in order, what was still deferred at a commit."""

    def __init__(self, topic_id: str, since: int) -> None:
        self.whole = False
        """Whether the log reaches back as far as the commit says that it must."""
        self._topic_id, self._since = topic_id, since
        self._left: dict[int, tuple[Deferral, int]] = {}

    def read(self, value: bytes) -> None:
        try:
            note = json.loads(value)
            if note["v"] != 1 or note["topic"] != self._topic_id:
                return
            for queue, entries in note.get("deferred", {}).items():
                for offset, part, size in entries:
                    place = place_of(offset, part)
                    self._left[place] = Deferral(place, int(size), queue), int(note["time"])
            for offset, part in note.get("finished", ()):
                self._left.pop(place_of(offset, part), None)
            self.whole = self.whole or note.get("time") == self._since
        except (ValueError, TypeError, KeyError, AttributeError):
            pass  # Not one of ours.

    def left(self) -> Iterable[tuple[Deferral, int]]:
        """In the order of deferring, each with the time of its note."""
        return self._left.values()
