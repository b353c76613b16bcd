"""Reads topics outside any group: to restore state, to follow along, or to read a range again."""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from datetime import datetime
from typing import Literal, Self

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from sidecar.kafka.cluster import BrokerError, Cluster, describe
from sidecar.kafka.internals import KafkaConsumer
from sidecar.kafka.records import Partition, Record

Place = Literal["earliest", "latest"] | datetime | Mapping[Partition, int]
"""A mapping names the partitions to read, as well as the offsets."""

SEEKING_MS = 1
# To read through this many records is quicker than another fetch.
_NEAR = 1000


class Reader:
    """Sees committed records only. It reads the partitions that the topics have when it is entered."""

    def __init__(
        self, cluster: Cluster, topics: Iterable[str], start: Place = "earliest", wait_ms: int = 200
    ) -> None:
        """A fetch that finds nothing holds up the connection for `wait_ms`, so set it low to seek about."""
        self._topics = list(topics)
        self._start = start
        self._client = KafkaConsumer(
            cluster.settings.largest_record,
            **cluster.arguments,
            auto_offset_reset="earliest",
            fetch_max_wait_ms=wait_ms,
        )
        self.partitions: list[Partition] = []
        self._fetching = False

    async def __aenter__(self) -> Self:
        try:
            await self._client.start()
            await self._assign()
        except BaseException as error:
            await self.__aexit__(type(error), error, None)
            raise
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        await self._client.close()
        if isinstance(error, KafkaError):
            raise BrokerError(f"Cannot read {', '.join(self._topics)}: {describe(error)}.") from None

    async def offsets(self, place: Place) -> dict[Partition, int]:
        """`latest` lies past open transactions, since what another writer committed may lie behind them."""
        if isinstance(place, Mapping):
            return dict(place)
        partitions = [TopicPartition(*partition) for partition in self.partitions]
        if place == "earliest":
            return dict(await self._client.beginning_offsets(partitions))
        ends = await self._client.log_ends(partitions)
        if isinstance(place, datetime):
            ends |= await self._client.first_since(partitions, place.timestamp())
        return ends

    async def positions(self) -> dict[Partition, int]:
        return {
            partition: await self._client.position(TopicPartition(*partition))
            for partition in self.partitions
        }

    def seek(self, offsets: Mapping[Partition, int]) -> None:
        """An offset that retention has removed means the earliest."""
        for partition, offset in offsets.items():
            self._client.seek(TopicPartition(*partition), offset)

    async def topic_ids(self) -> dict[str, str]:
        return await self._client.topic_ids(self._topics)

    async def poll(self, seconds: float = 0.5, most: int = 2000) -> list[Record]:
        """The next records, in order within each partition; none if `seconds` pass first."""
        self._fetch()
        batches = await self._client.take(seconds=seconds, most=most)
        return [record for records in batches.values() for record in records]

    async def one(self, partition: Partition, offset: int) -> Record | None:
        """The record at that place, unless retention has removed it."""
        return (await self.these(partition, [offset])).get(offset) if partition in self.partitions else None

    async def these(self, partition: Partition, offsets: Collection[int]) -> dict[int, Record]:
        """Those of the records that are still there, by offset. The other partitions are paused."""
        client, wanted, found = self._client, TopicPartition(*partition), dict[int, Record]()
        client.pause(*(TopicPartition(*other) for other in self.partitions if other != partition))
        client.resume(wanted)
        self._fetching, passed = False, 0
        for offset in sorted(offsets):
            if offset < passed:
                continue  # It is found, or else it is gone, and a fetch for each such one would take long.
            position = await client.position(wanted)
            if not position <= offset <= position + _NEAR:
                client.seek(wanted, position := offset)
            while position <= offset:
                batches = await client.take(wanted, seconds=0.5, most=offset - position + 1)
                found |= {each.offset: each for each in batches.get(wanted, ()) if each.offset in offsets}
                before, position = position, await client.position(wanted)
                if position <= before and offset >= (await client.log_ends([wanted]))[wanted]:
                    return found
            passed = position
        return found

    async def until(self, end: Place = "latest") -> AsyncIterator[list[Record]]:
        """Batches of the records before `end`. Reading can go on from there."""
        ends = await self.offsets(end)
        if isinstance(end, Mapping):
            # A topic that was cut back or made anew may never reach them.
            ends = {
                each: min(last, ends.get(each, 0)) for each, last in (await self.offsets("latest")).items()
            }
        while behind := [
            partition
            for partition, position in (await self.positions()).items()
            if position < ends.get(partition, 0)
        ]:
            self._fetch()
            wanted = [TopicPartition(*partition) for partition in behind]
            batches = await self._client.take(*wanted, seconds=0.05, most=2000)
            for partition, records in batches.items():
                if records[-1].offset >= ends[partition]:
                    self._client.seek(partition, ends[partition])
                yield [record for record in records if record.offset < ends[partition]]

    def _fetch(self) -> None:
        """Not before records are wanted: a question about offsets waits behind a fetch on the same connection."""
        if not self._fetching:
            self._fetching = True
            self._client.resume(*self._client.assignment())

    async def _assign(self) -> None:
        if isinstance(self._start, Mapping):
            self.partitions = list(self._start)
        else:
            for topic, numbers in (await self._client.existing_partitions(self._topics)).items():
                if not numbers:
                    raise BrokerError(f"The topic {topic} does not exist, or the broker's ACLs hide it.")
                self.partitions += [Partition(topic, number) for number in numbers]
        self._client.assign([TopicPartition(*partition) for partition in self.partitions])
        self._client.hold(self._client.assignment())
        self.seek(await self.offsets(self._start))
