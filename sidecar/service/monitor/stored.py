"""Finds a partition's streams on the state topic, also after either topic has been given more partitions."""

from dataclasses import dataclass, field

from sidecar.drift.partition_state import SNAPSHOT, Resume, Snapshot
from sidecar.event_loop import TimeSlice
from sidecar.kafka import topics
from sidecar.kafka.cluster import Cluster
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Partition, partition_of
from sidecar.telemetry.logs import log


@dataclass
class Stored:
    """What is stored for one partition of the signals topic, which has `partitions` in all."""

    partition: int
    partitions: int
    home: int
    """Its partition of the state topic."""
    resume: Resume = field(default_factory=Resume)
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    adopted: set[str] = field(default_factory=set)
    """Streams whose signals went to another partition until now."""

    def key(self, kind: str, stream: str = "") -> bytes:
        return f"{kind}/{self.partition}/{stream}".encode()

    def receives(self, stream: str) -> bool:
        return partition_of(stream.encode(), self.partitions) == self.partition


async def read_stored(cluster: Cluster, partition: Partition) -> Stored:
    """The whole state topic is read only if the usual place has nothing for this number of partitions."""
    name = cluster.name(topics.MONITOR_STATE)
    async with Reader(cluster, [name, partition.topic], "latest") as reader:
        homes = [each for each in reader.partitions if each.topic == name]
        partitions = len(reader.partitions) - len(homes)
    stored = Stored(partition.partition, partitions, partition.partition % len(homes))
    await _read(cluster, stored, [Partition(name, stored.home)], adopting=False)
    if stored.resume.partitions != partitions:
        await _read(cluster, stored, homes, adopting=True)
    return stored


async def _read(cluster: Cluster, stored: Stored, homes: list[Partition], adopting: bool) -> None:
    values: dict[bytes, bytes | None] = {}
    own, resume = stored.key("stream"), stored.key("resume")
    async with Reader(cluster, [homes[0].topic], dict.fromkeys(homes, 0)) as reader:
        async for records in reader.until():
            for record in records:
                key = record.key or b""
                if key.startswith((own, resume)):
                    values[key], stored.home = record.value, record.partition
                elif adopting and key.startswith(b"stream/") and stored.receives(_name(key)):
                    values[key] = record.value
    time_slice = TimeSlice()
    while values:
        key, value = values.popitem()
        try:
            if value and key == resume:
                stored.resume = Resume.model_validate_json(value)
            elif value:
                _note(stored, SNAPSHOT.validate_json(value), adopted=not key.startswith(own))
        except ValueError:
            log.error("a stream's stored state is unreadable, so it learns its normal again")
        await time_slice.give_way()


def _note(stored: Stored, snapshot: Snapshot, adopted: bool) -> None:
    """Of two copies of a stream, the one that has seen more events is kept."""
    name = snapshot.stream.name
    if name in stored.snapshots and stored.snapshots[name].stream.position >= snapshot.stream.position:
        return
    stored.snapshots[name] = snapshot
    if adopted:
        snapshot.offset = -1
        stored.adopted.add(name)


def _name(key: bytes) -> str:
    return key.split(b"/", 2)[-1].decode(errors="replace")
