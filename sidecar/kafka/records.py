"""Records on their way in and out."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

Headers = Sequence[tuple[str, bytes | None]]


class Partition(NamedTuple):
    """Equal to the Kafka client's `TopicPartition`."""

    topic: str
    partition: int


class Record(Protocol):
    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Headers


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
