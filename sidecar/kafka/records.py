"""Records on their way in and out."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self
from zlib import crc32

Headers = Sequence[tuple[str, bytes | None]]


class Partition(NamedTuple):
    """Equal to the Kafka client's `TopicPartition`."""

    topic: str
    partition: int


class Record(Protocol):
    """A record as it was read. Its `timestamp` is in milliseconds."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Headers


class TooLarge(bytes):
    """The value of a record that was too large to unpack.

    It holds nothing, but `len` gives the record's size, so that any limit on size refuses it.
    """

    _size: int

    @classmethod
    def of(cls, size: int) -> Self:
        value = cls()
        value._size = size
        return value

    def __len__(self) -> int:
        return self._size


def size_of(record: Record) -> int:
    """The bytes that it took to read the record."""
    size = len(record.value or b"") + len(record.key or b"")
    for name, value in record.headers:
        size += len(name) + len(value or b"")
    return size


def partition_of(key: bytes | None, partitions: int) -> int:
    return crc32(key) % partitions if key else 0


class Outgoing(NamedTuple):
    """Keys are spread by CRC-32, as librdkafka does. A record with no key goes to partition 0."""

    topic: str
    key: bytes | None
    value: bytes | None
    headers: Headers = ()
    partition: int | None = None

    def size(self) -> int:
        _, key, value, headers, _ = self
        size = len(key or b"") + len(value or b"")
        for name, value in headers:
            size += len(name.encode()) + len(value or b"") + 10
        return size
