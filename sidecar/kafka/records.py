"""Records on their way in and out."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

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
    """The value of a record that is over `kafka.max_record_bytes`. It is empty: the record was never unpacked."""

    size: int
    reason: str

    @classmethod
    def of(cls, size: int, limit: int) -> Self:
        value = cls()
        value.size = size
        value.reason = f"The record has {size:,} bytes uncompressed, and kafka.max_record_bytes is {limit:,}."
        return value


def size_of(record: Record) -> int:
    """The bytes that it took to read the record."""
    value = record.value
    size = value.size if type(value) is TooLarge else len(value or b"") + len(record.key or b"")
    for name, value in record.headers:
        size += len(name) + len(value or b"")
    return size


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
