"""Records that wait for the rest of their traces."""

from collections import deque
from collections.abc import Hashable, Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class _Entry(NamedTuple, Generic[T]):
    due: float
    size: int
    item: T


class Waiting(Generic[T]):
    """Each partition has its own clock: its records' timestamps, and real time only while it is read to its end.

    So a backlog or a slow judge never ends a wait while the missing span lies unread.
    """

    def __init__(self, seconds: float, max_records: int, max_bytes: int) -> None:
        self._seconds, self._max_records, self._max_bytes = seconds, max_records, max_bytes
        self._clocks: dict[Hashable, float] = {}
        self._queues: dict[Hashable, deque[_Entry[T]]] = {}
        self._records = self._bytes = 0

    def saw(self, partition: Hashable, timestamp: float) -> None:
        self._clocks[partition] = max(self._clocks.get(partition, 0), timestamp)

    def idled(self, partition: Hashable, seconds: float) -> None:
        if partition in self._clocks:
            self._clocks[partition] += seconds

    def add(self, partition: Hashable, size: int, item: T) -> None:
        due = self._clocks.setdefault(partition, 0) + self._seconds
        self._queues.setdefault(partition, deque()).append(_Entry(due, size, item))
        self._records += 1
        self._bytes += size

    def due(self, partition: Hashable) -> Iterator[T]:
        queue = self._queues.get(partition)
        while queue and queue[0].due <= self._clocks[partition]:
            yield self._pop(queue)

    def overflow(self) -> Iterator[T]:
        """What must stop waiting early for the rest to fit: those with the least time left."""
        while self._records > self._max_records or self._bytes > self._max_bytes:
            left = {key: queue[0].due - self._clocks[key] for key, queue in self._queues.items() if queue}
            yield self._pop(self._queues[min(left, key=left.__getitem__)])

    def drop(self, partition: Hashable) -> None:
        queue = self._queues.pop(partition, None)
        while queue:
            self._pop(queue)
        self._clocks.pop(partition, None)

    def _pop(self, queue: deque[_Entry[T]]) -> T:
        entry = queue.popleft()
        self._records -= 1
        self._bytes -= entry.size
        return entry.item
